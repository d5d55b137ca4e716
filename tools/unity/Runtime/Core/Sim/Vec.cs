using System;

namespace Tickhold
{
    /// <summary>The integer arithmetic of the Go package sim, bit for bit. Divisions round toward zero.</summary>
    public static class Fixed
    {
        /// <summary>The square root, rounded down. It is 0 for a negative number.</summary>
        public static long Sqrt(long n)
        {
            if (n <= 0) return 0;
            // The float is only a first guess, so its rounding cannot show.
            ulong root = (ulong)Math.Sqrt(n);
            while (root * root > (ulong)n) root--;
            while ((root + 1) * (root + 1) <= (ulong)n) root++;
            return (long)root;
        }

        /// <summary>So many thousandths of a value: sim.Milli's Of.</summary>
        public static int Of(int thousandths, int value) => (int)((long)value * thousandths / 1000);

        /// <summary>The nearest number of ticks, and at least 1 for any time above 0: sim.Millis's Ticks.</summary>
        public static int Ticks(int milliseconds, int rate) =>
            milliseconds <= 0 ? 0 : (int)Math.Max(1, ((long)milliseconds * rate + 500) / 1000);

        /// <summary>Makes a vector so long that rounding its length up costs less than 0.1%.</summary>
        internal const int Magnify = 1 << 10;

        /// <summary>Whether stretching a vector came over 1% short, given its squared length before and after.</summary>
        internal static bool FallsShort(long before, long after, int length)
        {
            long want = (long)length * length;
            // 1 - 0.99² is 199/10,000. The product is taken apart so that it cannot overflow.
            return before < want && want - after > want / 10_000 * 199 + want % 10_000 * 199 / 10_000;
        }
    }

    /// <summary>A place or a direction, in millimetres: sim.Vec2.</summary>
    public struct Vec2
    {
        /// <summary>The parts.</summary>
        public int X, Y;

        /// <summary>Makes one from its parts.</summary>
        public Vec2(int x, int y) => (X, Y) = (x, y);

        /// <summary>Reads one of a map's.</summary>
        public Vec2(Json json) => (X, Y) = (json["x"].Int, json["y"].Int);

        /// <summary>Whether both parts are 0.</summary>
        public readonly bool IsZero => (X | Y) == 0;

        /// <summary>The length, rounded down.</summary>
        public readonly int Len => (int)Fixed.Sqrt(Dot(this));

        /// <summary>The sum.</summary>
        public static Vec2 operator +(Vec2 a, Vec2 b) => new Vec2(a.X + b.X, a.Y + b.Y);

        /// <summary>The difference.</summary>
        public static Vec2 operator -(Vec2 a, Vec2 b) => new Vec2(a.X - b.X, a.Y - b.Y);

        /// <summary>This × num / den.</summary>
        public readonly Vec2 Scale(long num, long den) => new Vec2((int)(X * num / den), (int)(Y * num / den));

        /// <summary>The dot product.</summary>
        public readonly long Dot(Vec2 b) => (long)X * b.X + (long)Y * b.Y;

        /// <summary>Whether b is at most r away.</summary>
        public readonly bool Within(Vec2 b, int r) => (this - b).Dot(this - b) <= (long)r * r;

        /// <summary>The same direction with a given length, or up to 1% or 3 mm less. Zero stays zero.</summary>
        public readonly Vec2 WithLen(int length)
        {
            if (IsZero) return this;
            Vec2 resized = Resize(length);
            bool coarse = Fixed.FallsShort(Dot(this), resized.Dot(resized), length);
            return coarse ? Scale(Fixed.Magnify, 1).Resize(length) : resized;
        }

        readonly Vec2 Resize(int length) => Scale(length, Fixed.Sqrt(Dot(this) - 1) + 1);

        /// <summary>This, shortened to at most a given length.</summary>
        public readonly Vec2 Limit(int length) => Within(default, length) ? this : WithLen(length);

        /// <summary>This with each part kept from -most to most.</summary>
        public readonly Vec2 Clamp(int most) => new Vec2(Math.Clamp(X, -most, most), Math.Clamp(Y, -most, most));

        /// <summary>The place at most one step toward b.</summary>
        public readonly Vec2 Toward(Vec2 b, int step) => this + (b - this).Limit(step);

        /// <inheritdoc/>
        public override readonly string ToString() => $"({X}, {Y})";
    }

    /// <summary>A Vec2 with height: sim.Vec3.</summary>
    public struct Vec3
    {
        /// <summary>The parts.</summary>
        public int X, Y, Z;

        /// <summary>Makes one from its parts.</summary>
        public Vec3(int x, int y, int z) => (X, Y, Z) = (x, y, z);

        /// <summary>The length, rounded down.</summary>
        public readonly int Len => (int)Fixed.Sqrt(Dot(this));

        /// <summary>The sum.</summary>
        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        /// <summary>The difference.</summary>
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>This × num / den.</summary>
        public readonly Vec3 Scale(long num, long den) =>
            new Vec3((int)(X * num / den), (int)(Y * num / den), (int)(Z * num / den));

        /// <summary>The dot product.</summary>
        public readonly long Dot(Vec3 b) => (long)X * b.X + (long)Y * b.Y + (long)Z * b.Z;

        /// <summary>The same direction with a given length, or up to 1% or 3 mm less. Zero stays zero.</summary>
        public readonly Vec3 WithLen(int length)
        {
            if ((X | Y | Z) == 0) return this;
            Vec3 resized = Resize(length);
            bool coarse = Fixed.FallsShort(Dot(this), resized.Dot(resized), length);
            return coarse ? Scale(Fixed.Magnify, 1).Resize(length) : resized;
        }

        readonly Vec3 Resize(int length) => Scale(length, Fixed.Sqrt(Dot(this) - 1) + 1);

        /// <summary>This, shortened to at most a given length.</summary>
        public readonly Vec3 Limit(int length) => Dot(this) <= (long)length * length ? this : WithLen(length);

        /// <inheritdoc/>
        public override readonly string ToString() => $"({X}, {Y}, {Z})";
    }
}
