using System;

namespace Tickhold
{
    // Frames in play, and what they say of the link.
    public sealed partial class Client
    {
        // So many wrong hashes in a row will not heal by themselves. Loss is averaged over about LossWindow frames.
        const int MaxMismatches = 10, LossWindow = 64;
        // A frame that repeats the newest tick after StillAfter is no network's duplicate: the room stands still. A link
        // counts as lossy for LossMemory after a loss.
        const double StillAfter = 0.2, LossMemory = 5;

        // What the frames since the latest Welcome have been like.
        struct Arrivals
        {
            public uint Newest;
            // Frames were lost until shortly before LossyUntil, and inputs before EchoUntil. A missing frame alone
            // starts no echoes, since a server that is late skips frames, and twice the packets would not help it.
            public double At, Loss, LossyUntil, EchoUntil;
            public ushort Frames, Mismatches;
            public int Failures;
            // Live is set by the first frame after the bundle, and Still while the room is paused or over.
            public bool Live, Still;
        }

        Arrivals arrived;

        bool Lossy => now < arrived.LossyUntil;

        Outcome Apply(Span<byte> message, bool force, out Frame f)
        {
            Outcome outcome = Frame.TryRead(message, arrived.Newest, out f) ? frames.Apply(f, force) : Outcome.Mismatch;
            if (outcome == Outcome.Mismatch) stats.Mismatches++;
            return outcome;
        }

        void TakeFrame(Span<byte> message)
        {
            arrived.Frames++;
            switch (Apply(message, false, out Frame f))
            {
                case Outcome.Applied:
                    Time(f.Tick);
                    Confirm(f);
                    Show();
                    break;
                case Outcome.Stale:
                    arrived.Still |= f.Tick == arrived.Newest && now - arrived.At >= StillAfter;
                    break;
                case Outcome.Mismatch:
                    arrived.Mismatches++;
                    arrived.Failures++;
                    if (arrived.Failures == MaxMismatches) Resync(Step.Full);
                    break;
            }
        }

        void Time(uint tick)
        {
            ref Arrivals a = ref arrived;
            if (a.Live && !a.Still)
            {
                int missed = (int)(tick - a.Newest) / Match.SendEvery - 1;
                if (missed > 0) a.LossyUntil = now + LossMemory;
                if (missed > 0 && now < a.EchoUntil) a.EchoUntil = a.LossyUntil;
                for (int i = Math.Min(missed, LossWindow); i > 0; i--) a.Loss += (1 - a.Loss) / LossWindow;
                a.Loss -= a.Loss / LossWindow;
                clock.FrameArrived(tick, now);
            }
            else
            {
                clock.Anchor(tick, now);
                inputs.Anchored = inputs.Next;
            }
            (a.Newest, a.At, a.Failures, a.Live, a.Still) = (tick, now, 0, true, false);
            stats.Frames++;
        }

        void Confirm(in Frame f)
        {
            if (f.Acked && inputs.WasSent(f.InputAck) && (int)(f.InputAck - inputs.Acked) > 0)
            {
                inputs.Acked = f.InputAck;
                if ((int)(f.InputAck - inputs.Anchored) >= 0) clock.InputArrived(f, inputs.StampOf(f.InputAck).Sent, now);
            }
            for (uint tick = inputs.After(inputs.Judged); tick != inputs.Next && (int)(tick - f.Tick) <= 0; tick++)
            {
                inputs.Judged = tick;
                bool late = (int)(tick - inputs.Acked) > 0 || tick == f.InputAck && f.Lead < 0;
                if (!late || !inputs.WasSent(tick)) continue;
                stats.LateInputs++;
                if (inputs.StampOf(tick).Timely) arrived.EchoUntil = now + LossMemory;
            }
            if (Idle || Plays) return;
            // The server has lost so much time that it would drop the inputs, so no word on them can steer the clock.
            inputs.Anchored = inputs.Next;
            clock.Guess(margin);
        }

        void Show()
        {
            screen.Add(Newest, clock.Drawn(now), clock.Base);
            if (prediction != null && prediction.Reconcile(Newest, Match.Seat, inputs, now)) stats.Corrections++;
        }
    }
}
