using Tickhold;
using Tickhold.Games;

static class Plain
{
    static void Run()
    {
var lobby = new Lobby("http://127.0.0.1:7700");
LobbyCall search = lobby.Queue(new Search { Game = "domination", Name = "Ada" }); // no login under --dev
while (!search.Poll()) System.Threading.Thread.Sleep(16);

using var client = new Client(search.Seat ?? throw new System.Exception(search.Error));
var state = new Domination.State(client);
while (client.Status != Status.Closed)
{
    client.SetInput(new Domination.Input { Move = new Vec2(1000, 0) });
    client.Poll();
    foreach (var player in state.Players) System.Console.WriteLine(player.Pos);
    System.Threading.Thread.Sleep(16);
}
    }
}
