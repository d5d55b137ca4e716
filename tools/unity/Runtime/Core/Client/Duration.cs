using System;

namespace Tickhold
{
    /// <summary>A session counts time in whole nanoseconds, so that its arithmetic is that of the other SDKs.</summary>
    internal static class Duration
    {
        public const long Microsecond = 1000, Millisecond = 1000 * Microsecond, Second = 1000 * Millisecond;

        public static long FromSeconds(double seconds) => (long)Math.Round(seconds * Second);

        public static double ToSeconds(long duration) => (double)duration / Second;
    }
}
