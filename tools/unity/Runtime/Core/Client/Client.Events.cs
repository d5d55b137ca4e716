using System;
using System.Collections.Generic;

namespace Tickhold
{
    // Events, commands, the roster and the result.
    public sealed partial class Client
    {
        // How long events may be missing from the run before the client asks for them. Some that were sent before a
        // Welcome can overtake it.
        const double GapPatience = 2;

        readonly List<Listener> listeners = new List<Listener>();
        readonly Dictionary<int, byte[]> gathered = new Dictionary<int, byte[]>();
        uint[] eventWords, commandWords;
        uint nextEvent;
        bool gap;
        double gapAt;

        abstract class Listener : IBound
        {
            // An event that the server has dropped is of no kind, and just never comes.
            public int Kind = -1;

            public abstract void Bind(Declaration game, Match match);

            public abstract void Deliver(uint[] words, Span<byte> blobs, in EventInfo info);
        }

        sealed class Listener<T> : Listener where T : struct, IRecord
        {
            public Action<T, EventInfo> Handler;
            public Hooks Hooks;
            Record record;
            int[] places;

            public override void Bind(Declaration game, Match match)
            {
                Shape shape = default(T).Shape;
                int kind = IndexOf(game.Events, shape.Name);
                Kind = -1;
                if (kind >= 0) (places, record, Kind) = (shape.Bind(game.Events[kind]), game.Events[kind], kind);
            }

            public override void Deliver(uint[] words, Span<byte> blobs, in EventInfo info)
            {
                T value = default;
                Copier.Read(ref value, places, words, record, blobs);
                Hooks.Raise(Handler, value, info);
            }
        }

        /// <summary>Calls the handler once for each event of a type, in order, as it arrives.</summary>
        public void On<T>(Action<T, EventInfo> handler) where T : struct, IRecord =>
            listeners.Add(Add(new Listener<T> { Handler = handler, Hooks = Hooks }));

        /// <summary>Sends a command. It arrives at most once, since it is lost if the link is.</summary>
        /// <returns>False if the client is not playing, or its link is backed up.</returns>
        /// <exception cref="ArgumentException">The game has no such command, or its text or bytes are too long.</exception>
        public bool Command<T>(T command) where T : struct, IRecord
        {
            if (Status != Status.Playing) return false;
            int kind = IndexOf(game.Commands, command.Shape.Name);
            if (kind < 0) throw new ArgumentException($"{Match.Game} has no command {command.Shape.Name}");
            Record record = game.Commands[kind];
            if (!Pair(command.Shape, record, out int[] places)) return false;
            commandWords ??= new uint[Record.MaxWords];
            Span<uint> words = commandWords.AsSpan(0, record.Words.Length);
            words.Clear();
            gathered.Clear();
            Copier.Write(ref command, places, words, gathered);
            bits.Reset();
            bits.Put((ulong)kind, 8);
            bits.Words(record, default, words);
            bits.Align();
            foreach (Field f in record.Blobs)
            {
                if (!gathered.TryGetValue(f.Word, out byte[] blob)) continue;
                if (blob.Length > f.Max)
                {
                    throw new ArgumentException($"{record.Name}.{f.Name} has {blob.Length} bytes; {f.Max} fit");
                }
                foreach (byte b in blob) bits.Put(b, 8);
            }
            Span<byte> message = builder.Command(bits.Bytes);
            if (message.Length <= Connection.MaxReliableUp) return connection.Send(true, message);
            throw new ArgumentException($"{record.Name} takes {message.Length} bytes; {Connection.MaxReliableUp} fit");
        }

        static int IndexOf(Record[] records, string name)
        {
            int i = records.Length - 1;
            while (i >= 0 && records[i].Name != name) i--;
            return i;
        }

        bool TakeEvents(Span<byte> message)
        {
            var run = new EventRun(message);
            if (!run.Bad && (int)(run.Upcoming - nextEvent) > 0)
            {
                if (!gap) (gap, gapAt) = (true, now);
                return true;
            }
            while (Failure == null && run.Next(game.Events, eventWords))
            {
                if (run.Upcoming - 1 != nextEvent) continue;
                var info = new EventInfo { Number = nextEvent++, Epoch = epoch, Tick = run.Tick };
                gap = false;
                stats.Events++;
                for (int i = 0; i < listeners.Count; i++)
                {
                    if (listeners[i].Kind == run.Kind) listeners[i].Deliver(eventWords, run.Blobs, info);
                }
            }
            return !run.Bad;
        }

        void TakeNews(Kind kind, Span<byte> message)
        {
            try
            {
                Span<byte> data = new FlatReader(message).Bytes(0);
                if (kind == Kind.Roster)
                {
                    Match.Roster = Json.Parse(data);
                    Hooks.Raise(RosterChanged, Match.Roster);
                }
                else if (Result == null)
                {
                    Result = Json.Parse(Lz4.Unpack(data));
                    Hooks.Raise(Ended, Result);
                }
            }
            catch (FormatException e)
            {
                if (kind == Kind.Roster) Resync(Step.Bundle);
                else Fail(Reason.Misbehaved, $"the match's result cannot be read: {e.Message}");
            }
        }
    }
}
