using System;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Tickhold
{
    /// <summary>Finds the addresses of a host, also for an IPv4 literal on a network that has only IPv6 and NAT64.</summary>
    internal static class Resolver
    {
        // The class library hands a literal back without asking anyone. So the resolver is asked for this name, whose
        // IPv4 address is known, and its answer shows how the network wraps one (RFC 7050).
        const string KnownName = "ipv4only.arpa";
        static readonly byte[] knownAddress = { 192, 0, 0, 170 };

        // The bytes of an IPv6 address that hold the IPv4 one, for each length of prefix (RFC 6052).
        static readonly int[][] layouts =
        {
            new[] { 12, 13, 14, 15 }, new[] { 9, 10, 11, 12 }, new[] { 7, 9, 10, 11 },
            new[] { 6, 7, 9, 10 }, new[] { 5, 6, 7, 9 }, new[] { 4, 5, 6, 7 },
        };

        public static Task<IPAddress[]> Resolve(string host) => Resolve(host, Dns.GetHostAddressesAsync, HasRoute);

        public static async Task<IPAddress[]> Resolve(
            string host, Func<string, Task<IPAddress[]>> lookUp, Func<IPAddress, bool> hasRoute)
        {
            if (!IPAddress.TryParse(host, out IPAddress literal)) return await lookUp(host).ConfigureAwait(false);
            if (literal.AddressFamily != AddressFamily.InterNetwork || hasRoute(literal)) return new[] { literal };
            IPAddress[] samples = await lookUp(KnownName).ConfigureAwait(false);
            return samples.Select(sample => Wrap(literal, sample)).Where(a => a != null).Append(literal).ToArray();
        }

        static IPAddress Wrap(IPAddress literal, IPAddress sample)
        {
            if (sample.AddressFamily != AddressFamily.InterNetworkV6) return null;
            byte[] bytes = sample.GetAddressBytes();
            int[] places = Array.Find(layouts, layout => layout.Select(at => bytes[at]).SequenceEqual(knownAddress));
            if (places == null) return null;
            byte[] inner = literal.GetAddressBytes();
            for (int i = 0; i < places.Length; i++) bytes[places[i]] = inner[i];
            return new IPAddress(bytes);
        }

        // Connecting a datagram socket looks the route up, and sends nothing.
        static bool HasRoute(IPAddress address)
        {
            const int AnyPort = 9;
            try
            {
                using var socket = new Socket(address.AddressFamily, SocketType.Dgram, ProtocolType.Udp);
                socket.Connect(address, AnyPort);
                return true;
            }
            catch (SocketException)
            {
                return false;
            }
        }
    }
}
