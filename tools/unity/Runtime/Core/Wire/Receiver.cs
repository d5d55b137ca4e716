using System;
using System.Collections.Generic;

namespace Tickhold
{
    internal enum Outcome { Applied, Stale, NoBaseline, Mismatch }

    /// <summary>Turns frames into views. A frame that is not applied leaves it as it was.</summary>
    internal sealed class Receiver
    {
        const int MaxPasses = 2;

        readonly ViewPool pool;
        readonly List<View> views;
        readonly View merged;
        readonly bool[] removed;
        readonly uint span;

        public Receiver(ViewPool pool, int tickRate)
        {
            this.pool = pool;
            span = 3 * (uint)tickRate;
            (views, merged, removed) = (new List<View>((int)span + 2), new View(pool.Game), new bool[pool.Game.Slots]);
        }

        /// <summary>The newest that is known of each row, or null.</summary>
        public View Shown { get; private set; }

        public void Reset()
        {
            pool.ReturnFirst(views, views.Count);
            Shown = null;
        }

        public Outcome Apply(in Frame f, bool force)
        {
            if (Shown != null && (int)(f.Tick - Shown.Tick) <= 0) return Outcome.Stale;
            int old = 0;
            View baseline = null;
            if (f.Age > 0)
            {
                while (old < views.Count && views[old].Tick != f.Tick - f.Age) old++;
                if (old == views.Count) return Outcome.NoBaseline;
                baseline = views[old];
            }
            View next = pool.CopyOf(baseline);
            next.Tick = f.Tick;
            var bits = new BitReader(f.Data);
            bool partial = bits.Take(1) == 1;
            if (!Decode(ref bits, next, baseline, partial) || !force && next.Hash() != f.Hash)
            {
                pool.Return(next);
                return Outcome.Mismatch;
            }
            Shown = partial ? Merge(next) : next;
            views.Add(next);
            while (f.Tick - views[old].Tick > span) old++;
            pool.ReturnFirst(views, old);
            return Outcome.Applied;
        }

        bool Decode(ref BitReader bits, View next, View baseline, bool partial)
        {
            if (partial) Array.Clear(removed, 0, removed.Length);
            else AdvanceAll(next);
            for (int pass = 0; pass < MaxPasses; pass++)
            {
                foreach (TableLayout t in next.Game.Tables) DecodeTable(ref bits, t, next, baseline);
                if (bits.Take(1) == 0) return !bits.Bad;
            }
            return false;
        }

        static void AdvanceAll(View v)
        {
            foreach (TableLayout t in v.Game.Tables)
            {
                for (int slot = 0, i = t.First; slot < v.End(t); slot++, i++)
                {
                    if (v.Live[i]) Advance(t, v.Row(t, slot), v.Tick - v.Source[i]);
                    v.Source[i] = v.Tick;
                }
            }
        }

        static void Advance(TableLayout t, Span<uint> row, uint ticks)
        {
            foreach (int w in t.Row.Lerps) row[w] += row[w + 1] * ticks;
        }

        void DecodeTable(ref BitReader bits, TableLayout t, View next, View baseline)
        {
            for (int slot = -1; bits.Next(ref slot, t.Max);)
            {
                int i = t.First + slot;
                Span<uint> row = next.Put(t, slot, next.Tick);
                if (bits.Take(1) == 1)
                {
                    bits.Bad |= baseline == null || !baseline.Live[i];
                    if (bits.Bad) return;
                    baseline.Row(t, slot).CopyTo(row);
                    Advance(t, row, next.Tick - baseline.Source[i]);
                    Steer(ref bits, t, row);
                    bits.Words(t.Row, row, 1);
                }
                else if (bits.Take(1) == 1)
                {
                    row.Clear();
                    row[Header.Id] = (uint)(slot + 1) << 16 | bits.Number(0) & 0xffff;
                    bits.Words(t.Row, row, 1);
                }
                else
                {
                    (next.Live[i], removed[i]) = (false, true);
                }
            }
        }

        static void Steer(ref BitReader bits, TableLayout t, Span<uint> row)
        {
            foreach (int w in t.Row.Lerps)
            {
                if (bits.Take(1) == 0) continue;
                uint turn = bits.Signed(3);
                if (turn != 0) row[w] += turn * bits.Number(1);
                row[w + 1] += turn;
                row[w] += bits.Signed(2);
            }
        }

        View Merge(View next)
        {
            if (Shown != merged) merged.CopyFrom(Shown);
            merged.Tick = next.Tick;
            foreach (TableLayout t in next.Game.Tables)
            {
                for (int slot = 0, i = t.First; slot < Math.Max(next.End(t), merged.End(t)); slot++, i++)
                {
                    if (!next.Live[i])
                    {
                        merged.Live[i] &= !removed[i] && next.Tick - merged.Source[i] <= span;
                    }
                    else if (!merged.Live[i] || (int)(next.Source[i] - merged.Source[i]) >= 0)
                    {
                        next.Row(t, slot).CopyTo(merged.Put(t, slot, next.Source[i]));
                    }
                }
            }
            return merged;
        }
    }
}
