using System;
using System.Linq;
using System.Security.Cryptography;
using static System.Buffers.Binary.BinaryPrimitives;

namespace Tickhold
{
    /// <summary>ChaCha20-Poly1305 of RFC 8439, which Unity's runtime lacks. It works in place.</summary>
    internal sealed class Cipher
    {
        public const int TagSize = 16;

        readonly uint[] state = { 0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 };

        /// <summary>The nonce is prefix and then a packet's number. The protocol's prefix is 0.</summary>
        public Cipher(Span<byte> key, uint prefix = 0)
        {
            for (int i = 0; i < 8; i++) state[4 + i] = ReadUInt32LittleEndian(key.Slice(4 * i));
            state[13] = prefix;
        }

        /// <summary>A packet is so many bytes of associated data, the text, and room for the tag.</summary>
        public void Seal(ulong number, Span<byte> packet, int associated)
        {
            Span<byte> text = packet.Slice(associated, packet.Length - associated - TagSize);
            Mask(number, 1, text);
            Tag(number, packet.Slice(0, associated), text, packet.Slice(packet.Length - TagSize));
        }

        public bool Open(ulong number, Span<byte> packet, int associated)
        {
            if (packet.Length < associated + TagSize) return false;
            Span<byte> text = packet.Slice(associated, packet.Length - associated - TagSize);
            Span<byte> tag = stackalloc byte[TagSize];
            Tag(number, packet.Slice(0, associated), text, tag);
            int difference = 0;
            for (int i = 0; i < TagSize; i++) difference |= tag[i] ^ packet[packet.Length - TagSize + i];
            if (difference != 0) return false;
            Mask(number, 1, text);
            return true;
        }

        void Tag(ulong number, Span<byte> associated, Span<byte> text, Span<byte> tag)
        {
            Span<byte> key = stackalloc byte[32];
            key.Clear();
            Mask(number, 0, key);
            var mac = new Poly1305(key);
            mac.Add(associated);
            mac.Add(text);
            WriteInt64LittleEndian(tag, associated.Length);
            WriteInt64LittleEndian(tag.Slice(8), text.Length);
            mac.Add(tag);
            mac.Finish(key.Slice(16), tag);
        }

        void Mask(ulong number, uint block, Span<byte> text)
        {
            (state[14], state[15]) = ((uint)number, (uint)(number >> 32));
            Span<uint> x = stackalloc uint[16];
            for (int at = 0; at < text.Length; at += 64)
            {
                state[12] = block++;
                state.AsSpan().CopyTo(x);
                for (int round = 0; round < 10; round++)
                {
                    for (int i = 0; i < 4; i++) Quarter(ref x[i], ref x[4 + i], ref x[8 + i], ref x[12 + i]);
                    for (int i = 0; i < 4; i++)
                    {
                        Quarter(ref x[i], ref x[4 + (i + 1 & 3)], ref x[8 + (i + 2 & 3)], ref x[12 + (i + 3 & 3)]);
                    }
                }
                for (int i = 0, n = Math.Min(64, text.Length - at); i < n; i++)
                {
                    text[at + i] ^= (byte)((x[i >> 2] + state[i >> 2]) >> 8 * (i & 3));
                }
            }
        }

        static void Quarter(ref uint a, ref uint b, ref uint c, ref uint d)
        {
            a += b;
            d = Rotate(d ^ a, 16);
            c += d;
            b = Rotate(b ^ c, 12);
            a += b;
            d = Rotate(d ^ a, 8);
            c += d;
            b = Rotate(b ^ c, 7);
        }

        static uint Rotate(uint v, int n) => v << n | v >> 32 - n;
    }

    /// <summary>Arithmetic modulo 2^130 - 5 in five limbs of 26 bits, with no branch on a secret.</summary>
    internal struct Poly1305
    {
        const ulong Limb = (1 << 26) - 1;

        readonly ulong r0, r1, r2, r3, r4;
        ulong h0, h1, h2, h3, h4;

        public Poly1305(Span<byte> key)
        {
            this = default;
            Absorb(ReadUInt64LittleEndian(key) & 0x0ffffffc0fffffff,
                ReadUInt64LittleEndian(key.Slice(8)) & 0x0ffffffc0ffffffc);
            (r0, r1, r2, r3, r4) = (h0, h1, h2, h3, h4);
            h0 = h1 = h2 = h3 = h4 = 0;
        }

        /// <summary>Adds data, padded with zeros to whole blocks.</summary>
        public void Add(Span<byte> data)
        {
            Span<byte> block = stackalloc byte[16];
            for (int at = 0; at < data.Length; at += 16)
            {
                block.Clear();
                data.Slice(at, Math.Min(16, data.Length - at)).CopyTo(block);
                Absorb(ReadUInt64LittleEndian(block), ReadUInt64LittleEndian(block.Slice(8)));
                h4 += 1 << 24;
                (h0, h1, h2, h3, h4) = (
                    h0 * r0 + 5 * (h1 * r4 + h2 * r3 + h3 * r2 + h4 * r1),
                    h0 * r1 + h1 * r0 + 5 * (h2 * r4 + h3 * r3 + h4 * r2),
                    h0 * r2 + h1 * r1 + h2 * r0 + 5 * (h3 * r4 + h4 * r3),
                    h0 * r3 + h1 * r2 + h2 * r1 + h3 * r0 + 5 * h4 * r4,
                    h0 * r4 + h1 * r3 + h2 * r2 + h3 * r1 + h4 * r0);
                Carry();
                h0 += 5 * (h4 >> 26);
                h4 &= Limb;
                Carry();
            }
        }

        public void Finish(Span<byte> pad, Span<byte> tag)
        {
            // The sum is below twice the prime. It is at least the prime just when adding 5 reaches 2^130, and then
            // adding 5 reduces it, since the tag drops the bits from 128 up.
            h0 += 5 * (h4 + (h3 + (h2 + (h1 + (h0 + 5 >> 26) >> 26) >> 26) >> 26) >> 26);
            Absorb(ReadUInt64LittleEndian(pad), ReadUInt64LittleEndian(pad.Slice(8)));
            Carry();
            WriteUInt64LittleEndian(tag, h0 | h1 << 26 | h2 << 52);
            WriteUInt64LittleEndian(tag.Slice(8), h2 >> 12 | h3 << 14 | h4 << 40);
        }

        void Absorb(ulong low, ulong high)
        {
            h0 += low & Limb;
            h1 += low >> 26 & Limb;
            h2 += (low >> 52 | high << 12) & Limb;
            h3 += high >> 14 & Limb;
            h4 += high >> 40;
        }

        void Carry()
        {
            h4 += (h3 += (h2 += (h1 += h0 >> 26) >> 26) >> 26) >> 26;
            (h0, h1, h2, h3) = (h0 & Limb, h1 & Limb, h2 & Limb, h3 & Limb);
        }
    }

    internal static class Keys
    {
        public static byte[] Join(params byte[][] parts) => parts.SelectMany(p => p).ToArray();

        public static byte[] Hmac(byte[] key, params byte[][] parts)
        {
            using var hmac = new HMACSHA256(key);
            return hmac.ComputeHash(Join(parts));
        }

        /// <summary>The first 64 bytes of HKDF-SHA256, RFC 5869.</summary>
        public static byte[] Derive(byte[] secret, byte[] salt, byte[] info)
        {
            byte[] key = Hmac(salt, secret), first = Hmac(key, info, new byte[] { 1 });
            return Join(first, Hmac(key, first, info, new byte[] { 2 }));
        }
    }
}
