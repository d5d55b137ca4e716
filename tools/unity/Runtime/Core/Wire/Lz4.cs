using System;
using System.Buffers.Binary;

namespace Tickhold
{
    internal static class Lz4
    {
        const int MaxUnpacked = 4 << 20, MaxRatio = 255, MinMatch = 4;

        /// <summary>The length that data starts with, or a negative number.</summary>
        public static int Length(Span<byte> data) =>
            data.Length < 4 ? -1 : BinaryPrimitives.ReadInt32LittleEndian(data);

        /// <summary>Reads a length and one LZ4 block.</summary>
        /// <exception cref="FormatException">The block is malformed, or cannot be of that length.</exception>
        public static byte[] Unpack(Span<byte> packed)
        {
            int size = Length(packed), at = 4, filled = 0;
            Require(size >= 0 && size <= MaxUnpacked && size <= (packed.Length - 4L) * MaxRatio);
            var plain = new byte[size];
            while (at < packed.Length)
            {
                int token = packed[at++], literals = Run(packed, ref at, token >> 4);
                Require(literals <= packed.Length - at && literals <= size - filled);
                packed.Slice(at, literals).CopyTo(plain.AsSpan(filled));
                filled += literals;
                at += literals;
                if (at == packed.Length) break;
                Require(at + 2 <= packed.Length);
                int back = packed[at++] | packed[at++] << 8, match = Run(packed, ref at, token & 15) + MinMatch;
                Require(back > 0 && back <= filled && match <= size - filled);
                // A match may overlap what it writes.
                for (; match > 0; match--, filled++) plain[filled] = plain[filled - back];
            }
            Require(filled == size);
            return plain;
        }

        static int Run(Span<byte> packed, ref int at, int length)
        {
            for (bool more = length == 15; more; more = packed[at++] == 255)
            {
                Require(at < packed.Length && length <= MaxUnpacked);
                length += packed[at];
            }
            return length;
        }

        static void Require(bool sound)
        {
            if (!sound) throw new FormatException("packed data is malformed");
        }
    }
}
