using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Security.Cryptography;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Tickhold
{
    /// <summary>Opens a WebSocket that sends each message at once. Cancelling closes it, open or not.</summary>
    internal static class WebSocketOpener
    {
        const int MaxReply = 16 << 10;
        // What RFC 6455 has a server add to the key.
        const string KeySuffix = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
        // An address has so long to itself before the next is tried beside it.
        static readonly TimeSpan headStart = TimeSpan.FromMilliseconds(250);

        public static async Task<WebSocket> Open(string url, CancellationToken cancel)
        {
            // Mono and IL2CPP call themselves version 4. Their ClientWebSocket leaves Nagle's algorithm on and hides its
            // socket. That of .NET turns it off, and knows the system's proxy.
            if (Environment.Version.Major == 4) return await Upgrade(new Uri(url), cancel).ConfigureAwait(false);
            var socket = new ClientWebSocket();
            cancel.Register(socket.Dispose);
            await socket.ConnectAsync(new Uri(url), cancel).ConfigureAwait(false);
            return socket;
        }

        static async Task<WebSocket> Upgrade(Uri url, CancellationToken cancel)
        {
            Stream stream = new NetworkStream(await Connect(url, cancel).ConfigureAwait(false), true);
            if (url.Scheme == "wss")
            {
                var secure = new SslStream(stream);
                await secure.AuthenticateAsClientAsync(url.IdnHost).ConfigureAwait(false);
                stream = secure;
            }
            string key = Convert.ToBase64String(Guid.NewGuid().ToByteArray());
            string host = url.HostNameType == UriHostNameType.Dns ? url.IdnHost : url.Host;
            if (!url.IsDefaultPort) host += $":{url.Port}";
            byte[] request = Encoding.ASCII.GetBytes(
                $"GET {url.PathAndQuery} HTTP/1.1\r\nHost: {host}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
                $"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}\r\n\r\n");
            await stream.WriteAsync(request, 0, request.Length, cancel).ConfigureAwait(false);
            string[] reply = await ReadReply(stream, cancel).ConfigureAwait(false);
            if (!Accepts(reply, key)) throw new IOException($"the server refused the WebSocket: {reply[0]}");
            WebSocket socket = WebSocket.CreateFromStream(stream, false, null, WebSocket.DefaultKeepAliveInterval);
            cancel.Register(socket.Dispose);
            return socket;
        }

        static async Task<Socket> Connect(Uri url, CancellationToken cancel)
        {
            IPAddress[] addresses = await Resolver.Resolve(url.IdnHost.Trim('[', ']')).ConfigureAwait(false);
            using var race = CancellationTokenSource.CreateLinkedTokenSource(cancel);
            var attempts = new List<Task<Socket>>();
            Exception failure = new IOException($"{url.Host} has no address");
            for (int next = 0; next < addresses.Length || attempts.Count > 0; next++)
            {
                cancel.ThrowIfCancellationRequested();
                if (next < addresses.Length) attempts.Add(Connect(addresses[next], url.Port, race.Token));
                Task turn = Task.Delay(next + 1 < addresses.Length ? headStart : Timeout.InfiniteTimeSpan, race.Token);
                Task first = await Task.WhenAny(attempts.Append(turn)).ConfigureAwait(false);
                if (first is not Task<Socket> ended) continue;
                attempts.Remove(ended);
                if (ended.IsFaulted)
                {
                    failure = ended.Exception.GetBaseException();
                    continue;
                }
                race.Cancel();
                foreach (Task<Socket> loser in attempts) _ = loser.ContinueWith(Discard, TaskScheduler.Default);
                cancel.Register(ended.Result.Dispose);
                return ended.Result;
            }
            throw failure;
        }

        static void Discard(Task<Socket> attempt)
        {
            if (attempt.Exception == null) attempt.Result.Dispose();
        }

        static async Task<Socket> Connect(IPAddress address, int port, CancellationToken cancel)
        {
            var socket = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
            try
            {
                using (cancel.Register(socket.Dispose)) await socket.ConnectAsync(address, port).ConfigureAwait(false);
                return socket;
            }
            catch
            {
                socket.Dispose();
                throw;
            }
        }

        // It reads a byte at a time, since the server's first message may follow in the same packet.
        static async Task<string[]> ReadReply(Stream stream, CancellationToken cancel)
        {
            var reply = new byte[MaxReply];
            for (int length = 0; length < MaxReply;)
            {
                if (await stream.ReadAsync(reply, length, 1, cancel).ConfigureAwait(false) == 0) break;
                length++;
                if (length < 4 || Encoding.ASCII.GetString(reply, length - 4, 4) != "\r\n\r\n") continue;
                return Encoding.ASCII.GetString(reply, 0, length).Split(new[] { "\r\n" }, StringSplitOptions.None);
            }
            throw new IOException("the server's answer to the WebSocket is not HTTP");
        }

        static bool Accepts(string[] reply, string key)
        {
            const string Header = "Sec-WebSocket-Accept:";
            using var hash = SHA1.Create();
            string proof = Convert.ToBase64String(hash.ComputeHash(Encoding.ASCII.GetBytes(key + KeySuffix)));
            string given = Array.Find(reply, line => line.StartsWith(Header, StringComparison.OrdinalIgnoreCase));
            return reply[0].StartsWith("HTTP/1.1 101", StringComparison.Ordinal) &&
                given?.Substring(Header.Length).Trim() == proof;
        }
    }
}
