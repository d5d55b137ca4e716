using System;
using System.Collections.Generic;
using System.Diagnostics;

namespace Tickhold
{
    /// <summary>
    /// One seat's end of a match. It connects, keeps its clock with the server's, sends inputs, predicts, interpolates,
    /// and gets back in by itself. One thread owns it. It does all its work, and runs every callback, inside Poll.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        // The seconds that a link may bring nothing, and that a Join may go unanswered.
        const double Silence = 1, WelcomePatience = 5;

        internal readonly Hooks Hooks = new Hooks();

        readonly Clock clock = new Clock();
        readonly FlatWriter builder = new FlatWriter();
        readonly BitWriter bits = new BitWriter();
        readonly List<IBound> bound = new List<IBound>();
        readonly List<ITable> tables = new List<ITable>();
        readonly Dialler dialler;
        readonly MessageHandler receive;
        readonly double margin;
        Connection connection;
        Prediction prediction;
        Stats stats;
        // Times count from the first Poll.
        double origin = double.NaN, now, heard;
        bool polling, loading, leaving, disposed;

        /// <summary>Makes a client for a seat. It connects in the calls of Poll that follow.</summary>
        /// <exception cref="ArgumentException">The seat has no endpoint for any of the carriers.</exception>
        public Client(Seat seat, ClientOptions options = null)
        {
            options ??= new ClientOptions();
            (dialler, receive, margin, loading) = (new Dialler(seat, options), Receive, options.Margin, options.Loading);
            epoch = (uint)seat.Json["epoch"].Long;
            (arrived.Newest, nextEvent) = ((uint)seat.Json["tick"].Long, (uint)seat.Json["next_event"].Long);
            dialler.Joined = epoch != 0;
        }

        /// <summary>
        /// The status changed. The second value says why a link was lost or the client closed, or is null.
        /// </summary>
        public event Action<Status, Failure> StatusChanged;

        /// <summary>The view is aligned with the server's, after the first join and after each recovery.</summary>
        public event Action<Recovery> Synced;

        /// <summary>Players came or went. This is the new Match.Roster.</summary>
        public event Action<Json> RosterChanged;

        /// <summary>The match ended. This is its Result.</summary>
        public event Action<Json> Ended;

        /// <summary>How the connection stands.</summary>
        public Status Status { get; private set; }

        /// <summary>Set while the client is Syncing because it must wait out the spectators' delay.</summary>
        public Wait? Waiting => Status == Status.Syncing ? join.Wait : null;

        /// <summary>The lobby's word while the match is on hold, or null. The client waits as long as that lasts.</summary>
        public string Parked => dialler.Parked;

        /// <summary>Why the client closed, or null. It mends what can be mended, so this is final.</summary>
        public Failure Failure { get; private set; }

        /// <summary>What the server says of the room, or null before it has.</summary>
        public Match Match { get; private set; }

        /// <summary>The match's winner, reason, seats and report, or null before its end.</summary>
        public Json Result { get; private set; }

        /// <summary>The tick of the newest frame.</summary>
        public uint Tick => arrived.Newest;

        /// <summary>The room's phase in the newest frame.</summary>
        public Phase Phase => phase != null && Newest != null && Newest.Live[0]
            ? (Phase)phase.Value(Newest.Row(game.Tables[0], 0))
            : Phase.Init;

        /// <summary>The network figures so far.</summary>
        public Stats Stats
        {
            get
            {
                Stats s = stats;
                Traffic t = dialler.Traffic;
                (s.Rtt, s.Jitter, s.Loss) = (clock.Rtt, clock.Jitter, arrived.Loss);
                (s.InputLead, s.DrawDelay) = (clock.Server - clock.Send, clock.Draw - clock.Arrival);
                (s.BytesIn, s.BytesOut, s.Resends) = (t.BytesIn, t.BytesOut, t.Resends);
                (s.PacketsIn, s.PacketsOut) = (t.PacketsIn, t.PacketsOut);
                return s;
            }
        }

        internal View Newest => frames?.Shown;

        /// <summary>Follows the table of that name. The generated State does this for each.</summary>
        public Table<T> Table<T>(string name) where T : struct, IRow
        {
            var table = new Table<T>(this, name);
            tables.Add(Add(table));
            return table;
        }

        /// <summary>Turns prediction on. The function is given each map, and returns the game's Move for it.</summary>
        public void Predict<TRow, TInput>(Func<Json, Move<TRow, TInput>> rules)
            where TRow : struct, IRecord where TInput : struct, IRecord
        {
            bound.Remove(prediction);
            prediction = Add(new Prediction<TRow, TInput>(rules, Hooks));
        }

        T Add<T>(T part) where T : IBound
        {
            bound.Add(part);
            if (game != null) Bind(part);
            return part;
        }

        void Bind(IBound part)
        {
            try { part.Bind(game, Match); }
            catch (MisfitException e) { Fail(Reason.Misfit, $"{Match.Game}, rules {Match.Rules}: {e.Message}"); }
        }

        /// <summary>Poll, at the time of the system's steady clock.</summary>
        public void Poll() => Poll((double)Stopwatch.GetTimestamp() / Stopwatch.Frequency);

        /// <summary>
        /// Takes what has arrived, sends what is due, brings the tables up to date and runs the callbacks. Call it once
        /// for each drawn frame. It never blocks, and throws only what a callback threw, once its own work is done.
        /// </summary>
        /// <param name="seconds">The time on any steady clock that is never scaled or paused.</param>
        public void Poll(double seconds)
        {
            if (polling) throw new InvalidOperationException("a callback may not call Poll");
            if (Status == Status.Closed) return;
            if (double.IsNaN(origin)) origin = seconds;
            double elapsed = Math.Max(seconds - origin - now, 0);
            (now, polling) = (now + elapsed, true);
            try
            {
                if (Failure == null && elapsed > Silence) Wake(elapsed);
                if (Failure == null && connection == null) Redial();
                if (Failure == null && connection != null) Converse(elapsed);
                if (Failure == null) Draw();
            }
            finally
            {
                polling = false;
            }
            Settle();
        }

        void Settle()
        {
            if (Failure != null)
            {
                HangUp();
                dialler.Stop();
                // If the server's goodbye was lost, the client came back to find its seat gone.
                if (leaving && Failure.Reason is Reason.Kicked or Reason.NoRoom) Failure = new Failure(Reason.Left, "");
                Enter(Status.Closed, Failure);
            }
            for (int i = 0; disposed && i < tables.Count; i++) tables[i].Show(null);
            Hooks.Rethrow();
        }

        void Redial()
        {
            connection = dialler.Poll(now);
            Failure ??= dialler.Final;
            if (connection == null) return;
            (stats.Carrier, join.Fresh) = (connection.Carrier, true);
            Ask(Step.Bundle);
        }

        void Converse(double elapsed)
        {
            connection.Poll(now, receive);
            if (Failure != null) return;
            if (Status == Status.Playing && gap && now - gapAt > GapPatience) Resync(Step.Bundle);
            if (Status == Status.Playing)
            {
                clock.Slew(elapsed, Lossy);
                Speak(elapsed);
            }
            connection.Flush(now);
            if (connection.Ended != null)
            {
                Lose(connection.Ended);
            }
            else if (Status == Status.Playing && now - heard > Silence)
            {
                Lose(new Failure(Reason.TimedOut, "nothing arrived for a second"));
            }
            else if (Status == Status.Syncing && now - Math.Max(join.Asked, join.Told) > WelcomePatience)
            {
                dialler.TryAnotherFirst();
                Lose(new Failure(Reason.TimedOut, "the server sent no welcome"));
            }
        }

        // What waits in the socket of a program that was suspended is stale, but may end with the server's reason.
        void Wake(double slept)
        {
            dialler.Began += slept;
            if (connection == null) return;
            connection.Poll(now, Dialler.Deaf);
            Lose(connection.Ended ?? new Failure(Reason.TimedOut, "the client was not polled for over a second"));
        }

        void Receive(Span<byte> message)
        {
            if (Failure != null || message.IsEmpty) return;
            heard = now;
            var kind = (Kind)message[0];
            if (kind == Kind.Welcome && Status == Status.Syncing) Welcomed(message);
            else if (kind == Kind.Wait && Status == Status.Syncing) TakeWait(message);
            // The server sends again whatever the next Welcome does not cover.
            else if (Status != Status.Playing) return;
            else if (kind == Kind.Frame) TakeFrame(message);
            else if (kind == Kind.Resync || kind == Kind.Events && !TakeEvents(message)) Resync(Step.Bundle);
            else if (kind == Kind.Roster || kind == Kind.Result) TakeNews(kind, message);
        }

        void Draw()
        {
            bool resting = arrived.Still || Phase >= Phase.End;
            View drawn = screen?.Draw(clock.Drawn(now), clock.Base, resting ? 0 : Clock.MaxExtrapolation);
            if (drawn == null) return;
            if (!resting) prediction?.Draw(drawn, inputs, clock, now);
            for (int i = 0; i < tables.Count; i++) tables[i].Show(drawn);
        }

        void Lose(Failure cause)
        {
            HangUp();
            if (Status == Status.Playing) dialler.Played(now);
            dialler.Lost(cause, now);
            Failure ??= dialler.Final;
            if (Failure == null) Enter(join.Played ? Status.Reconnecting : Status.Connecting, cause);
        }

        void HangUp()
        {
            connection?.Close();
            connection = null;
        }

        void Enter(Status next, Failure cause = null)
        {
            if (Status == next) return;
            if (Status == Status.Playing) join.Lost = heard;
            Hooks.Raise(StatusChanged, Status = next, cause);
        }

        void Fail(Reason reason, string detail) => Failure ??= new Failure(reason, detail);

        /// <summary>Ends the wait that ClientOptions.Loading began.</summary>
        public void Ready() => loading = false;

        /// <summary>Gives the seat up for good, as soon as the server can be told. Keep polling until it closes.</summary>
        public void Leave()
        {
            leaving = true;
            if (Status == Status.Playing) connection.Send(true, builder.Leave());
        }

        /// <summary>Drops the link of an app that is about to be suspended. The next Poll starts to get back in.</summary>
        public void Suspend()
        {
            if (polling) throw new InvalidOperationException("a callback may not call Suspend");
            if (connection != null) Lose(new Failure(Reason.TimedOut, "the app was suspended"));
            Settle();
        }

        /// <summary>
        /// The seat as JSON, for Seat.Load after the app has restarted. Keep it where only the player reads.
        /// </summary>
        public string Save() => dialler.Seat.Save(epoch, arrived.Newest, nextEvent);

        /// <summary>
        /// Closes the client and despawns every row. The seat is kept: see Leave. From a callback, this happens as that
        /// Poll ends.
        /// </summary>
        public void Dispose()
        {
            Fail(Reason.Left, "");
            disposed = true;
            if (!polling) Settle();
        }
    }
}
