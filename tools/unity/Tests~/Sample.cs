using System;
using System.Linq;
using Tickhold.Games;
using UnityEngine;
using static Tickhold.Tests.Check;

namespace Tickhold.Tests
{
    /// <summary>The Unity layer and the sample, on the stand-ins, against the real server.</summary>
    static class Sample
    {
        [Test]
        static void JoinsMovesACapsulePausesAndResumes()
        {
            var host = new GameObject("Game").AddComponent<DominationSample>().GetComponent<TickholdClient>();
            Domination.State state = null;
            host.Server = Server.Shared.Value.Url;
            host.Created += client => state = new Domination.State(client);
            void Run(Func<bool> done, string what) => Until(() =>
            {
                foreach (string message in new[] { "Update", "LateUpdate", "OnGUI" }) StandIn.Send(message);
                Equal(null, host.Error, "the error");
                return done();
            }, () => what);

            PlayerPrefs.SetString($"Tickhold.Guest {host.Server} ", "unknown");
            StandIn.Send("Start");
            Until(() =>
            {
                StandIn.Send("LateUpdate");
                return host.GuestGone;
            }, () => "a guest that the server does not know is reported");
            StandIn.Clicked = "Your guest account is gone. Make a new one";
            Run(() => host.Client?.Phase == Phase.Active, "the match starts");
            That(state.Players.TryGetOwn(out var me), "the player has a row");
            Event.current = new Event { type = EventType.KeyDown, keyCode = KeyCode.D };
            Run(() => state.Players.TryGetNewest(me.ID, out var sent) && sent.Pos.X > me.Pos.X + 1000,
                "the key moves the player");
            var capsules = StandIn.Objects.Where(o => o.name == "Capsule").Select(o => o.transform.position.ToGround())
                .ToList();
            Equal(state.Players.Count, capsules.Count, "the capsules");
            foreach (var p in state.Players) That(capsules.Contains(p.Pos), "a capsule stands where its row is drawn");

            StandIn.Send("OnApplicationPause", true);
            Equal(Status.Reconnecting, host.Client.Status, "the status of a paused app");
            Run(() => host.Client.Stats.Reconnects > 0 && StandIn.Shown.StartsWith("Playing over"), "it plays again");
            string account = Json.Parse(host.Client.Save())["account"].Text;
            StandIn.Send("OnDestroy");
            That(host.Client == null && StandIn.Objects.All(o => o.name != "Capsule"),
                "the client and its objects are gone");

            host = new GameObject("Next run").AddComponent<TickholdClient>();
            host.Server = Server.Shared.Value.Url;
            host.Join(new Search { Game = "domination" });
            Until(() =>
            {
                StandIn.Send("LateUpdate");
                return host.Client != null;
            }, () => "the next run gets a seat: " + host.Error);
            Equal(account, Json.Parse(host.Client.Save())["account"].Text, "the next run's account");
            host.Close();
        }
    }
}
