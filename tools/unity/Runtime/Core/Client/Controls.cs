using System;

namespace Tickhold
{
    /// <summary>
    /// What the player has asked for and no input has carried yet. Every input that it gives is one call of Set, whole,
    /// or the hold fields of the latest: never a blend of two calls.
    /// </summary>
    internal sealed class Controls
    {
        // Bounds the inputs with an action that wait for a tick, and so how many ticks late one can be played.
        const int MaxActions = 4;

        readonly Record record;
        // The latest call, and its hold fields. If changed is set, those last changed at pressed.
        readonly uint[] latest, held;
        // The first waiting of these go out one a tick, each with its hold fields as they were then.
        readonly (uint[] Words, long Pressed)[] actions = new (uint[], long)[MaxActions];
        long pressed;
        bool changed;
        int waiting;

        public Controls(Record record)
        {
            this.record = record;
            latest = new uint[record.Words.Length];
            held = new uint[latest.Length];
            for (int i = 0; i < MaxActions; i++) actions[i].Words = new uint[latest.Length];
        }

        /// <summary>The input that Take would give now.</summary>
        public uint[] Next => waiting > 0 ? actions[0].Words : held;

        /// <summary>Takes one call, whose words are in range. It is true if a waiting action was pushed out.</summary>
        public bool Set(uint[] words, long at)
        {
            bool moved = false, acts = false, differs = false, sameFields = true;
            uint[] newest = actions[waiting > 0 ? waiting - 1 : 0].Words;
            for (int i = 0; i < words.Length; i++)
            {
                uint w = words[i];
                if (record.Words[i].Hold)
                {
                    moved |= w != latest[i];
                    held[i] = w;
                    continue;
                }
                acts |= w != 0;
                differs |= w != 0 && w != latest[i];
                sameFields &= (w != 0) == (latest[i] != 0) && (w != 0) == (newest[i] != 0);
            }
            words.CopyTo(latest, 0);
            // A key that stays down over many calls is one action for each tick.
            if (!acts || waiting > 0 && !differs)
            {
                if (moved) pressed = at;
                changed |= moved;
                return false;
            }
            // A drag gives new values with each call, and only the newest is wanted.
            bool drags = waiting > 0 && sameFields;
            bool dropped = !drags && waiting == MaxActions;
            if (!drags && !dropped) waiting++;
            words.CopyTo(actions[waiting - 1].Words, 0);
            actions[waiting - 1].Pressed = at;
            changed = false;
            return dropped;
        }

        /// <summary>Copies the next input out, and gives when it was pressed: now, for one with nothing new.</summary>
        public long Take(Span<uint> words, long now)
        {
            Next.CopyTo(words);
            if (waiting > 0)
            {
                var first = actions[0];
                for (int i = 1; i < MaxActions; i++) actions[i - 1] = actions[i];
                actions[MaxActions - 1] = first;
                waiting--;
                return first.Pressed;
            }
            if (!changed) return now;
            changed = false;
            return pressed;
        }

        /// <summary>Forgets the actions. The keys that are held stay held.</summary>
        public void Release()
        {
            waiting = 0;
            changed = false;
        }
    }
}
