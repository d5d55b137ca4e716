using System;
using System.Collections.Generic;

namespace Tickhold
{
    internal struct InputHead
    {
        public uint First, Ack, NextEvent;
        public long AckDelay;
        public ushort Frames, Mismatches;
        public bool Loading;
    }

    internal ref struct Frame
    {
        public uint Hash, Tick, Age, InputAck;
        public bool Acked;
        public long Lead;
        public Span<byte> Data;

        /// <summary>Only half of the tick travels, so it is taken to be the one nearest to near.</summary>
        public static bool TryRead(Span<byte> message, uint near, out Frame f)
        {
            var r = new FlatReader(message);
            uint tick = near + (uint)(short)(r.Head(4, 2) - near);
            short ack = (short)r.Head(8, 2);
            f = new Frame
            {
                Hash = r.Head(0, 4), Tick = tick, Age = r.Head(6, 2), Acked = ack != short.MinValue,
                InputAck = tick + (uint)ack, Lead = (short)r.Head(10, 2) * FlatWriter.TimeUnit, Data = r.Bytes(1),
            };
            return !r.Bad;
        }
    }

    /// <summary>Takes the events of one message apart.</summary>
    internal ref struct EventRun
    {
        Span<byte> rest;
        public bool Bad;
        /// <summary>The number of the event that Next gives next, and the tick and kind of the one it gave.</summary>
        public uint Upcoming, Tick;
        public int Kind;
        public Span<byte> Blobs;

        public EventRun(Span<byte> message)
        {
            this = default;
            var r = new FlatReader(message);
            Upcoming = r.Head(0, 4);
            Tick = r.Head(4, 4);
            rest = r.Bytes(1);
            Bad = r.Bad;
        }

        public bool Next(Record[] records, uint[] words)
        {
            if (Bad || rest.IsEmpty) return false;
            int n = Varint.Read(rest, out ulong ticks);
            Bad = n <= 0 || n == rest.Length || rest[n] >= records.Length;
            if (Bad) return false;
            Kind = rest[n];
            Record record = records[Kind];
            Span<uint> row = words.AsSpan(0, record.Words.Length);
            row.Clear();
            var bits = new BitReader(rest.Slice(n + 1));
            bits.Words(record, row, 0);
            rest = rest.Slice(n + 1 + bits.BytesRead);
            long size = 0;
            foreach (Field f in record.Blobs)
            {
                Bad |= row[f.Word] > f.Max;
                size += row[f.Word];
            }
            Bad |= bits.Bad || size > rest.Length;
            if (Bad) return false;
            Blobs = rest.Slice(0, (int)size);
            rest = rest.Slice((int)size);
            Upcoming++;
            Tick += (uint)ticks;
            return true;
        }
    }

    internal sealed class Welcome
    {
        const int MaxTickRate = 1000;

        public string Room, Game, Rules, Map;
        public int Version, Seat, Seats, TickRate, SendEvery;
        public uint Epoch, Tick, RestoredTick, NextEvent, MissedEvents;
        public byte[] DeclarationHash, Declaration, ContentHash, Content, Roster, Bundle;

        /// <exception cref="FormatException">The message is malformed.</exception>
        public Welcome(Span<byte> message)
        {
            var r = new FlatReader(message);
            Version = (int)r.Scalar(0, 2);
            (Room, Game, Rules, Map) = (r.Text(1), r.Text(2), r.Text(3), r.Text(4));
            (Seat, Seats) = ((short)r.Scalar(5, 2), (int)r.Scalar(6, 2));
            (TickRate, SendEvery) = ((int)r.Scalar(7, 2), (int)r.Scalar(8, 2));
            (Epoch, Tick, RestoredTick) = (r.Scalar(9, 4), r.Scalar(10, 4), r.Scalar(11, 4));
            (NextEvent, MissedEvents) = (r.Scalar(12, 4), r.Scalar(13, 4));
            (DeclarationHash, Declaration) = (r.Bytes(15).ToArray(), r.Bytes(16).ToArray());
            (ContentHash, Content) = (r.Bytes(17).ToArray(), r.Bytes(18).ToArray());
            (Roster, Bundle) = (r.Bytes(19).ToArray(), r.Bytes(20).ToArray());
            if (r.Bad || TickRate == 0 || TickRate > MaxTickRate || SendEvery == 0)
            {
                throw new FormatException("the welcome is malformed");
            }
        }

        public List<byte[]> OpenBundle()
        {
            var messages = new List<byte[]>();
            for (Span<byte> rest = Lz4.Unpack(Bundle); !rest.IsEmpty;)
            {
                int size = Lz4.Length(rest);
                if (size < 1 || size > rest.Length - 4) throw new FormatException("the bundle is malformed");
                messages.Add(rest.Slice(4, size).ToArray());
                rest = rest.Slice(4 + size);
            }
            return messages;
        }
    }
}
