using System;
using static Tickhold.Duration;

namespace Tickhold
{
    // Tells a weak link from a slow device.
    internal sealed partial class Session
    {
        // A device that on average leaves more than this between polls is slow: under 20 frames a second.
        const long SlowPace = 50 * Millisecond;
        // A link is weak beyond any of these.
        const double WeakLoss = 0.08;
        const long WeakRtt = 250 * Millisecond, WeakJitter = 40 * Millisecond, WeakSilence = 400 * Millisecond;

        // How long the caller keeps the client waiting: on average, and at worst of late.
        long usualPace, worstPace;

        bool Slow => usualPace > SlowPace;

        // A busy device notices arrivals late, so what its own pace can explain is not held against the link.
        bool Weak
        {
            get
            {
                if (Status == Status.Closed || arrived.Over) return false;
                if (Status != Status.Playing) return join.Played;
                // A spectator's round trip is only that of its Join, so it does not count.
                if (Match.Seat >= 0 && clock.Rtt > WeakRtt + 2 * worstPace) return true;
                return arrived.Loss > WeakLoss || clock.Jitter > WeakJitter + worstPace ||
                    now - heard > WeakSilence + clock.FrameEvery + worstPace;
            }
        }

        void TakePace(long elapsed)
        {
            long late = punctual ? Math.Clamp(now - wanted, 0, elapsed) : elapsed;
            usualPace += (late - usualPace) / 8;
            worstPace = Math.Max(late, worstPace - elapsed / 8);
        }
    }
}
