using System.Collections.Generic;
using System.Linq;
using static System.Math;

namespace Tickhold
{
    /// <summary>A rectangle along the axes, whose edges are outside it: sim.Box.</summary>
    public readonly struct Box
    {
        /// <summary>The corners.</summary>
        public readonly Vec2 Min, Max;

        /// <summary>Makes one from its corners.</summary>
        public Box(Vec2 min, Vec2 max) => (Min, Max) = (min, max);

        /// <summary>Reads one of a map's.</summary>
        public Box(Json json) => (Min, Max) = (new Vec2(json["min"]), new Vec2(json["max"]));

        /// <summary>This with each edge moved out by r.</summary>
        public Box Grow(int r) => new Box(Min - new Vec2(r, r), Max + new Vec2(r, r));
    }

    /// <summary>Tests of segments, as in the Go package sim.</summary>
    public static class Geometry
    {
        /// <summary>Whether a segment comes within radius of centre, and how far along, out of Walls.Whole.</summary>
        public static bool Sweep(Vec2 from, Vec2 to, Vec2 centre, int radius, out int fraction)
        {
            Vec2 path = to - from, rel = centre - from;
            long path2 = path.Dot(path), dot = path.Dot(rel), rel2 = rel.Dot(rel), r2 = (long)radius * radius;
            fraction = rel2 <= r2 ? 0 : Walls.Whole;
            if (rel2 <= r2 || dot <= 0) return rel2 <= r2;
            // A short path is stretched, or rounding its length would skew the rest.
            long stretch = path2 < 1 << 24 ? 1 << 8 : 1;
            (path2, dot) = (path2 * stretch * stretch, dot * stretch);
            // dot² / path2 would pass 64 bits, so it is taken apart around the rounded length.
            long length = Fixed.Sqrt(path2), along = dot / length,
                along2 = along * along + 2 * along * (dot % length) / length;
            along2 -= along2 / length * (path2 - length * length) / length;
            long aside2 = Max(rel2 - along2, 0), reached = (along - Fixed.Sqrt(r2 - aside2)) * stretch;
            if (aside2 > r2 || reached > length) return false;
            fraction = (int)(Max(reached, 0) * Walls.Whole / length);
            return true;
        }
    }

    /// <summary>A field from the origin to a size, with boxes that block: sim.Walls. A body is a square.</summary>
    public sealed class Walls
    {
        /// <summary>The length of a segment, in the fractions that Cast gives.</summary>
        public const int Whole = 1 << 16;

        readonly Vec2 size;
        readonly Box[] boxes;

        /// <summary>Makes a field.</summary>
        public Walls(Vec2 size, IEnumerable<Box> boxes) => (this.size, this.boxes) = (size, boxes.ToArray());

        /// <summary>Moves a body along X and then along Y, each as far as the boxes and the field's edge allow.</summary>
        public Vec2 Slide(Vec2 from, Vec2 by, int radius)
        {
            int x = Min(Max(from.X + by.X, radius), size.X - radius),
                y = Min(Max(from.Y + by.Y, radius), size.Y - radius);
            foreach (Box box in boxes)
            {
                Box b = box.Grow(radius);
                if (from.Y > b.Min.Y && from.Y < b.Max.Y) x = Stop(from.X, x, b.Min.X, b.Max.X);
            }
            foreach (Box box in boxes)
            {
                Box b = box.Grow(radius);
                if (x > b.Min.X && x < b.Max.X) y = Stop(from.Y, y, b.Min.Y, b.Max.Y);
            }
            return new Vec2(x, y);
        }

        // A body that starts inside may leave.
        static int Stop(int from, int to, int low, int high) =>
            from <= low ? Min(to, low) : from >= high ? Max(to, high) : to;

        /// <summary>
        /// Whether a body meets a box along a segment, and how far along. A radius of 0 is a line of sight.
        /// </summary>
        public bool Cast(Vec2 from, Vec2 to, int radius, out int fraction)
        {
            fraction = Whole;
            foreach (Box box in boxes)
            {
                Box b = box.Grow(radius);
                var (enterX, leaveX) = Slab(from.X, to.X, b.Min.X, b.Max.X);
                var (enterY, leaveY) = Slab(from.Y, to.Y, b.Min.Y, b.Max.Y);
                long enter = Max(enterX, enterY), leave = Min(leaveX, leaveY);
                if (enter < leave || enter == leave && Pierced(b, from, to)) fraction = Min(fraction, (int)enter);
            }
            return fraction < Whole;
        }

        // Whether a long segment is inside a box between two fractions. On a short one no box fits between them.
        static bool Pierced(Box b, Vec2 from, Vec2 to)
        {
            Vec2 path = to - from;
            if (Max(Abs(path.X), Abs(path.Y)) <= Whole) return false;
            if (!Overlaps(from.X, to.X, b.Min.X, b.Max.X) || !Overlaps(from.Y, to.Y, b.Min.Y, b.Max.Y)) return false;
            bool left = false, right = false;
            for (int corner = 0; corner < 4; corner++)
            {
                Vec2 rel = new Vec2(corner < 2 ? b.Min.X : b.Max.X, corner % 2 == 0 ? b.Min.Y : b.Max.Y) - from;
                long side = (long)path.X * rel.Y - (long)path.Y * rel.X;
                left |= side > 0;
                right |= side < 0;
            }
            return left && right;
        }

        static bool Overlaps(int from, int to, int low, int high) =>
            low < high && Max(from, to) > low && Min(from, to) < high;

        static (long Enter, long Leave) Slab(int from, int to, int low, int high)
        {
            if (from == to) return from > low && from < high ? (0, Whole) : (Whole, 0);
            long a = (long)(low - from) * Whole / (to - from), b = (long)(high - from) * Whole / (to - from);
            return (Max(Min(a, b), 0), Min(Max(a, b), Whole));
        }
    }
}
