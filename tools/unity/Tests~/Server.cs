using System;
using System.Diagnostics;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using static Tickhold.Tests.Check;

namespace Tickhold.Tests
{
    /// <summary>The real server, as a process on loopback with a data folder of its own.</summary>
    sealed class Server : IDisposable
    {
        public const string LoginSecret = "c41e09a7f3b85d26e7901fbc4a3d8e52";
        const string AdminKey = "9f2c71d04be8a6535c1e7fa2d09b4c68";

        public static readonly Lazy<Server> Shared = new Lazy<Server>(() => new Server());

        readonly string data = Path.Combine(Path.GetTempPath(), "tickhold-" + Guid.NewGuid());
        readonly int http = FreePort(SocketType.Stream, ProtocolType.Tcp),
            udp = FreePort(SocketType.Dgram, ProtocolType.Udp);
        readonly int admin = FreePort(SocketType.Stream, ProtocolType.Tcp);
        readonly bool dev;
        Process process;

        public Server(bool dev = true)
        {
            this.dev = dev;
            Start();
        }

        public string Url => $"http://127.0.0.1:{http}";

        public static int FreePort(SocketType type, ProtocolType protocol)
        {
            using var socket = new Socket(AddressFamily.InterNetwork, type, protocol);
            socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
            return ((IPEndPoint)socket.LocalEndPoint).Port;
        }

        public static LobbyCall Finish(LobbyCall call)
        {
            Until(call.Poll, () => "an answer from the lobby");
            return call;
        }

        public static LobbyCall Succeed(LobbyCall call)
        {
            Equal(null, Finish(call).Error, "the lobby's error");
            return call;
        }

        /// <summary>A server on a loaded machine takes no rooms for a while.</summary>
        public static LobbyCall Insist(Func<LobbyCall> make)
        {
            LobbyCall call = null;
            Until(() =>
            {
                if (call != null) Thread.Sleep(1000);
                return !Finish(call = make()).Busy;
            }, () => call.Error);
            return call;
        }

        public void Start(bool journals = true)
        {
            string flags = $"serve --shards 1 --data \"{data}\" --http 127.0.0.1:{http} --udp 127.0.0.1:{udp} --quic=";
            flags += dev ? " --dev --admin=" : $" --admin 127.0.0.1:{admin}";
            var start =
                new ProcessStartInfo(Program.Peer, flags) { UseShellExecute = false, RedirectStandardOutput = true };
            start.Environment["TICKHOLD_LOG_LEVEL"] = "error";
            start.Environment["TICKHOLD_JOURNAL_ENABLED"] = journals ? "true" : "false";
            if (!dev)
            {
                start.Environment["TICKHOLD_ADMIN_KEY"] = AdminKey;
                start.Environment["TICKHOLD_LOGIN_GUESTS"] = "true";
                start.Environment["TICKHOLD_LOGIN_SECRET"] = LoginSecret;
                start.Environment["TICKHOLD_LOGIN_ISSUER"] = "studio";
                start.Environment["TICKHOLD_LOGIN_AUDIENCE"] = "game";
            }
            process = Process.Start(start);
            process.BeginOutputReadLine();
            Until(() => process.HasExited || Finish(new Lobby(Url).Games()).Error == null, () => "the server starts");
            That(!process.HasExited, "the server runs");
        }

        public void RevokeKeys() =>
            Succeed(new Lobby($"http://127.0.0.1:{admin}") { Token = AdminKey }.Call("POST", "/api/keys/rotate?revoke=true"));

        public void Crash()
        {
            process.Kill();
            process.WaitForExit();
        }

        public void Terminate()
        {
            Process.Start("sh", $"-c \"kill -TERM {process.Id}\"").WaitForExit();
            process.WaitForExit();
        }

        /// <summary>Opens a room with one player, and bots.</summary>
        public Seat Open(string game, string settings = null)
        {
            settings ??= game == "domination" ? "match: {countdown: 0s}" : game == "moba" ? "start: {countdown: 0s}" :
                "orbs: 12";
            string room = Json.Object(
                ("game", game), ("settings", settings), ("bots", Json.Parse("true")), ("listed", Json.Parse("true")),
                ("roster", Json.Parse("[{}]")));
            return new Seat(Url,
                Succeed(Insist(() => new Lobby(Url).Call("POST", "/studio/rooms", room))).Reply["seats"][0]);
        }

        public void Dispose()
        {
            if (!process.HasExited) Crash();
            Directory.Delete(data, true);
        }
    }
}
