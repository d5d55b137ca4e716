using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickhold
{
    /// <summary>
    /// The search for a connection. Carriers race, and only the winner sends a Join and so takes the seat.
    /// </summary>
    internal sealed class Dialler : IDialler
    {
        // In seconds. A carrier has HeadStart before the next joins it. For the first Eager, dialling never rests for
        // over QuickRetry. Later rounds last RoundLength for each carrier, with rests that grow to LongestRest.
        const double HeadStart = 1, FirstPatience = 15, Eager = 10, QuickRetry = 0.2, RoundLength = 2, LongestRest = 4;
        const double AskEvery = 1, AskPatience = 3;

        public readonly Traffic Traffic = new Traffic();
        public Seat Seat;
        /// <summary>What the lobby last said of a match that is on hold, or null.</summary>
        public string Parked;

        readonly INetwork network;
        readonly Carrier[] carriers;
        readonly double patience;
        readonly List<Connection> attempts = new List<Connection>();
        readonly Random chance = new Random();
        // A round starts with the carrier first, and has started so many. Failures count since began.
        int first, started, failures;
        double next, askAt = AskEvery, askedAt, parkedAt;
        Failure cause;
        LobbyCall asking;
        // Revoked keys void a seat's ticket and its rejoin token, but not a guest's credential.
        bool revoked;
        bool joined;
        // When the client last reached the server.
        double began;

        public Dialler(Seat seat, ClientOptions options)
        {
            (Seat, network, patience) = (seat, options.Network ?? new SystemNetwork(), options.Patience);
            carriers = options.Carriers.Where(c => seat.Address(c) != null).ToArray();
            if (carriers.Length == 0)
            {
                throw new ArgumentException($"the server offers none of the carriers {string.Join(", ", options.Carriers)}");
            }
            if (seat.HasLobby) _ = new Lobby(seat.Server, network);
        }

        public Failure Final { get; private set; }

        public void Joined() => joined = true;

        public void Reached(long now)
        {
            began = Duration.ToSeconds(now);
            failures = 0;
        }

        public void Slept(long duration) => began += Duration.ToSeconds(duration);

        public void TryAnotherFirst() => first++;

        public void Lost(Failure why, long at)
        {
            double now = Duration.ToSeconds(at);
            failures++;
            next = failures > 1 ? now + Rest(now) : now;
            askAt = now + AskEvery;
            Judge(why, now);
        }

        void Judge(Failure why, double now)
        {
            cause = why;
            switch (why.Reason)
            {
                case Reason.TimedOut or Reason.Restarting:
                case Reason.ServerFull or Reason.RateLimited when joined:
                    break;
                case Reason.Moved or Reason.NoRoom or Reason.TicketExpired when Seat.HasLobby:
                case Reason.BadTicket when Seat.HasLobby && !string.IsNullOrEmpty(Seat.Credential):
                    if (failures <= 1) askAt = now;
                    break;
                default:
                    Final = why;
                    break;
            }
        }

        // Chance keeps the clients of a restarted server from coming all at once.
        double Rest(double now) =>
            Math.Clamp((now - began - Eager) / 4, QuickRetry, LongestRest) * (1 + chance.NextDouble()) / 2;

        public Connection Dial(long at)
        {
            double now = Duration.ToSeconds(at);
            HearLobby(now);
            if (Final != null) return null;
            if (now >= next && started < carriers.Length) Start(now);
            else if (now - began > Eager && now - next > RoundLength - HeadStart) EndRound(now);
            Connection won = Race(now);
            if (won != null || Final != null) return won;
            if (asking == null && now >= askAt && Seat.HasLobby)
            {
                var lobby = new Lobby(Seat.Server, network);
                if (revoked) lobby.Credential = Seat.Credential;
                else lobby.Token = Seat.Json["rejoin"].Text;
                asking = lobby.Rejoin();
                askedAt = now;
            }
            if (attempts.Count == 0 && started == carriers.Length) EndRound(now);
            double limit = joined ? patience : Math.Min(patience, FirstPatience);
            if (now - Math.Max(began, parkedAt) <= limit) return null;
            string tried = $"no connection over {string.Join(" or ", carriers)} in {limit} s";
            Final = new Failure(cause?.Reason ?? Reason.TimedOut, cause == null ? tried : $"{tried}: {cause.Detail}");
            return null;
        }

        void Start(double now)
        {
            Connection attempt = Open(carriers[(first + started++) % carriers.Length]);
            if (attempt == null) return;
            attempt.Traffic = Traffic;
            attempts.Add(attempt);
            next = now + HeadStart;
        }

        Connection Open(Carrier carrier)
        {
            string address = Seat.Address(carrier);
            if (address == null) return null;
            if (carrier == Carrier.WebSocket) return new WebSocketConnection(network.OpenWebSocket(address), Seat);
            int colon = address.LastIndexOf(':');
            if (colon < 0 || !ushort.TryParse(address.Substring(colon + 1), out ushort port))
            {
                cause = new Failure(Reason.TimedOut, $"the endpoint \"{address}\" is not host:port");
                return null;
            }
            IDatagramSocket socket = network.OpenUdp(address.Substring(0, colon).Trim('[', ']'), port);
            return socket == null ? null : new UdpConnection(socket, Seat, carrier);
        }

        Connection Race(double now)
        {
            for (int i = 0; i < attempts.Count && Final == null; i++)
            {
                Connection attempt = attempts[i];
                attempt.Poll(now, Connection.Deaf);
                attempt.Flush(now);
                if (attempt.Ended == null && !attempt.Connected) continue;
                attempts.RemoveAt(i--);
                if (attempt.Ended == null)
                {
                    Stop();
                    Parked = null;
                    first = Array.IndexOf(carriers, attempt.Carrier);
                    return attempt;
                }
                attempt.Close();
                Judge(attempt.Ended, now);
                next = Math.Min(next, now);
            }
            return null;
        }

        void EndRound(double now)
        {
            HangUp();
            failures++;
            next = now + Rest(now);
        }

        void HangUp()
        {
            foreach (Connection attempt in attempts) attempt.Close();
            attempts.Clear();
            started = 0;
        }

        public void Stop()
        {
            HangUp();
            asking?.Dispose();
            asking = null;
        }

        void HearLobby(double now)
        {
            if (asking == null || !asking.Poll() && now - askedAt < AskPatience) return;
            using LobbyCall answer = asking;
            (asking, askAt) = (null, now + Rest(now));
            // A room that is on its way to another server gets there in a moment, and only the lobby will know.
            if (cause?.Reason is not (Reason.Moved or Reason.NoRoom)) askAt += AskEvery;
            if (answer.ErrorCode == "unauthorized" && !revoked && !string.IsNullOrEmpty(Seat.Credential))
            {
                revoked = true;
                askAt = now;
                return;
            }
            if (answer.ErrorCode == "parked")
            {
                Parked = answer.Error;
                parkedAt = now;
            }
            if (answer.ErrorCode == "no_match") Final = new Failure(Reason.NoRoom, answer.Error);
            if (answer.ErrorCode is "unauthorized" or "forbidden" or "banned")
            {
                Final = new Failure(Reason.BadTicket, answer.Error);
            }
            if (answer.Seat == null) return;
            if (revoked && !answer.Seat.IsSamePlace(Seat))
            {
                Final = new Failure(Reason.BadTicket, "the seat's tokens are void, and the guest now has another seat");
                return;
            }
            revoked = false;
            answer.Seat.Credential = Seat.Credential;
            // A handshake that may be nearly over is not given up for a ticket that is merely newer.
            bool voided = cause?.Reason is Reason.TicketExpired or Reason.BadTicket;
            if (voided || carriers.Any(c => answer.Seat.Address(c) != Seat.Address(c)))
            {
                HangUp();
                (next, cause) = (now, null);
            }
            Seat = answer.Seat;
        }
    }
}
