using System;
using static Tickhold.Duration;

namespace Tickhold
{
    // Frames in play, and what they say of the link.
    internal sealed partial class Session
    {
        // So many wrong hashes in a row will not heal by themselves. Loss is averaged over about LossWindow frames.
        const int MaxMismatches = 10, LossWindow = 64;
        // A frame that repeats the newest tick after StillAfter is no network's duplicate: the room stands still. A link
        // counts as lossy for LossMemory after a loss.
        const long StillAfter = 200 * Millisecond, LossMemory = 5 * Second;

        // What the frames since the latest Welcome have been like.
        struct Arrivals
        {
            public uint Newest;
            // Frames were lost until shortly before LossyUntil, and inputs before EchoUntil. A missing frame alone
            // starts no echoes, since a server that is late skips frames, and twice the packets would not help it.
            public long At, LossyUntil, EchoUntil;
            public double Loss;
            public ushort Frames, Mismatches;
            public int Failures;
            // Live is set by the first frame after the bundle, Still while the room is paused, and Over once the match
            // has ended, when frames become rare.
            public bool Live, Still, Over;
        }

        Arrivals arrived;

        bool Lossy => now < arrived.LossyUntil;

        Outcome Apply(Span<byte> message, bool force, out Frame f)
        {
            Outcome outcome = Frame.TryRead(message, arrived.Newest, out f) ? frames.Apply(f, force) : Outcome.Mismatch;
            if (outcome == Outcome.Mismatch) stats.Mismatches++;
            return outcome;
        }

        void TakeFrame(Span<byte> message, long at)
        {
            arrived.Frames++;
            switch (Apply(message, false, out Frame f))
            {
                case Outcome.Applied:
                    Time(f.Tick, at);
                    Confirm(f, at);
                    Show();
                    break;
                case Outcome.Stale:
                    arrived.Still |= f.Tick == arrived.Newest && at - arrived.At >= StillAfter;
                    break;
                case Outcome.Mismatch:
                    arrived.Mismatches++;
                    arrived.Failures++;
                    if (arrived.Failures == MaxMismatches) Resync(Step.Full);
                    break;
            }
        }

        void Time(uint tick, long at)
        {
            ref Arrivals a = ref arrived;
            a.Over = Phase >= Phase.End;
            if (a.Live && !a.Still && !a.Over)
            {
                int missed = (int)(tick - a.Newest) / Match.SendEvery - 1;
                if (missed > 0) a.LossyUntil = at + LossMemory;
                if (missed > 0 && at < a.EchoUntil) a.EchoUntil = a.LossyUntil;
                for (int i = Math.Min(missed, LossWindow); i > 0; i--) a.Loss += (1 - a.Loss) / LossWindow;
                a.Loss -= a.Loss / LossWindow;
                clock.FrameArrived(tick, at);
            }
            else
            {
                clock.Anchor(tick, at);
                Inputs.Anchored = Inputs.Next;
            }
            a.Newest = tick;
            a.At = at;
            a.Failures = 0;
            a.Live = true;
            a.Still = false;
            stats.Frames++;
        }

        void Confirm(in Frame f, long at)
        {
            if (f.Acked && Inputs.WasSent(f.InputAck) && (int)(f.InputAck - Inputs.Acked) > 0)
            {
                Inputs.Acked = f.InputAck;
                if ((int)(f.InputAck - Inputs.Anchored) >= 0) clock.InputArrived(f, Inputs.StampOf(f.InputAck).Sent, at);
            }
            for (uint tick = Inputs.After(Inputs.Judged); tick != Inputs.Next && (int)(tick - f.Tick) <= 0; tick++)
            {
                Inputs.Judged = tick;
                bool late = (int)(tick - Inputs.Acked) > 0 || tick == f.InputAck && f.Lead < 0;
                if (!late || !Inputs.WasSent(tick)) continue;
                stats.LateInputs++;
                if (Inputs.StampOf(tick).Timely) arrived.EchoUntil = at + LossMemory;
            }
            if (Idle || Plays) return;
            // The server has lost so much time that it would drop the inputs, so no word on them can steer the clock.
            Inputs.Anchored = Inputs.Next;
            clock.Guess(margin);
        }

        void Show()
        {
            screen.Add(Newest, clock.Ticks(now - clock.Draw), clock.Base);
            if (Prediction != null && Prediction.Reconcile(Newest, Match.Seat, Inputs, now)) stats.Corrections++;
        }
    }
}
