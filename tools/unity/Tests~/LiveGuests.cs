using System;
using System.Security.Cryptography;
using System.Text;
using static Tickhold.Tests.Check;

namespace Tickhold.Tests
{
    /// <summary>A guest's account, on a real server without --dev.</summary>
    static class LiveGuests
    {
        static string Account(Lobby lobby) => Server.Succeed(lobby.Call("GET", "/me")).Reply["id"].Text;

        static string StudioToken(string account)
        {
            static string Part(byte[] data) => Convert.ToBase64String(data).TrimEnd('=').Replace('+', '-').Replace('/', '_');
            int expires = (int)DateTimeOffset.UtcNow.AddHours(1).ToUnixTimeSeconds();
            string claims = Json.Object(("sub", account), ("iss", "studio"), ("aud", "game"), ("exp", expires));
            string signed = Part(Encoding.UTF8.GetBytes("{\"alg\":\"HS256\"}")) + "." + Part(Encoding.UTF8.GetBytes(claims));
            using var hmac = new HMACSHA256(Encoding.UTF8.GetBytes(Server.LoginSecret));
            return signed + "." + Part(hmac.ComputeHash(Encoding.UTF8.GetBytes(signed)));
        }

        [Test]
        static void OutlivesAnOutageAndRevokedKeysAndIsLinked()
        {
            using var server = new Server(dev: false);
            string kept = null;
            Lobby StartApp()
            {
                var started = new Lobby(server.Url) { Credential = kept };
                started.CredentialChanged += credential => kept = credential;
                return started;
            }
            Lobby lobby = StartApp();
            string guest = Server.Succeed(lobby.Resume("Ada")).Reply["account"].Text;
            server.Terminate();
            LobbyCall down = Server.Finish(StartApp().Resume());
            That(down.Error != null && !down.GuestGone, "an outage is not the guest's end");
            server.Start();
            server.RevokeKeys();
            LobbyCall beside = lobby.Call("GET", "/me");
            Equal(guest, Account(lobby), "the account after the keys were revoked");
            Equal(guest, Server.Succeed(beside).Reply["id"].Text, "the account of a call beside it");
            Equal(guest, Account(StartApp()), "the account at the next start");
            Equal(guest, Server.Succeed(StartApp().Guest("Bob")).Reply["account"].Text, "the account that Guest gives");

            Lobby before = StartApp();
            Server.Succeed(lobby.Login(StudioToken("ada")));
            server.RevokeKeys();
            Equal("unauthorized", Server.Finish(lobby.Call("GET", "/me")).ErrorCode, "the studio's void session");
            LobbyCall forged = Server.Finish(lobby.Link("forged"));
            That(forged.Error != null && !forged.GuestGone && kept != null, "a forged token leaves the guest");
            Server.Succeed(lobby.Link(StudioToken("ada")));
            Equal("ada", Account(lobby), "the account after the link");
            Equal(null, kept, "the credential after the link");
            That(Server.Finish(before.Queue(new Search())).GuestGone, "the linked guest is gone");
            Server.Succeed(before.Games());
        }

        [Test]
        static void KeepsItsSearchAndItsSeatThroughRevokedKeys()
        {
            using var server = new Server(dev: false);
            var lobby = new Lobby(server.Url);
            Server.Succeed(lobby.Resume());
            using LobbyCall hosting = lobby.Private(new Search { Game = "domination" });
            Until(() => hosting.Poll() || hosting.Reply["code"].Exists, () => "a code");
            server.RevokeKeys();
            Server.Succeed(Server.Insist(() => lobby.Start(hosting.Reply["code"].Text)));
            Seat seat = Server.Succeed(hosting).Seat;
            server.RevokeKeys();
            using var p = new Player(seat);
            p.Play(5);
            That(!p.Client.Save().Contains(seat.Json["ticket"].Text), "the void ticket was replaced");
            That(!p.Client.Save().Contains(lobby.Credential), "a saved seat holds no credential");
        }

        [Test]
        static void CarriesAKeptTokenOver()
        {
            // Only --dev still makes guests that have no credential.
            var old = new Lobby(Server.Shared.Value.Url);
            Server.Succeed(old.Call("POST", "/match/private"));
            var lobby = new Lobby(old.Url) { Token = old.Token };
            Server.Succeed(lobby.Resume());
            Equal(Account(old), Account(new Lobby(old.Url) { Credential = lobby.Credential }), "the account");
        }
    }
}
