using System;
using UnityEngine;
using UnityEngine.Scripting;

namespace Tickhold
{
    /// <summary>Shows the status and the network figures of the TickholdClient beside it.</summary>
    [Preserve]
    [AddComponentMenu("Tickhold/Network Overlay")]
    [RequireComponent(typeof(TickholdClient))]
    public sealed class NetworkOverlay : MonoBehaviour
    {
        // The seconds between readings, so that the figures stand still long enough to be read.
        const double Refresh = 0.5;
        const float Margin = 8, Width = 340, Line = 18, HeadlineHeight = 44, DigitWidth = 8;

        static readonly string[] digits = { "0", "1", "2", "3", "4", "5", "6", "7", "8", "9" };
        static readonly string[] names =
        {
            "round trip, ms", "jitter, ms", "loss, %", "down, B/s", "up, B/s",
            "late inputs", "corrections", "recoveries", "forced", "hash mismatches",
        };

        readonly long[] figures = new long[names.Length];
        TickholdClient source;
        Stats before;
        double readAt;
        string headline = "", warning = "";
        bool saysPlaying;

        void Awake()
        {
            source = GetComponent<TickholdClient>();
            // The layout pass makes garbage in every frame.
            useGUILayout = false;
        }

        void Update()
        {
            double elapsed = Time.realtimeSinceStartupAsDouble - readAt;
            if (elapsed < Refresh) return;
            Stats now = source.Client?.Stats ?? default;
            bool playing = source.Client?.Status == Status.Playing;
            if (!playing || !saysPlaying || now.Carrier != before.Carrier) headline = Headline(now.Carrier);
            saysPlaying = playing;
            warning = playing ? Warning(now) : "";
            Read(now, elapsed);
            before = now;
            readAt += elapsed;
        }

        string Headline(Carrier carrier)
        {
            if (source.Error != null) return source.Error;
            if (source.Client == null) return "Looking for a match";
            if (source.Client.Waiting is Wait w) return $"Spectators are {w.Delay:0} s late: the picture starts in {w.Left:0} s";
            return $"{source.Client.Status} over {carrier}";
        }

        static string Warning(in Stats now)
        {
            if (now.Slow) return "This device draws too slowly";
            return now.Weak ? "Weak link" : "";
        }

        void Read(in Stats now, double elapsed)
        {
            figures[0] = (long)Math.Round(now.Rtt * 1000);
            figures[1] = (long)Math.Round(now.Jitter * 1000);
            figures[2] = (long)Math.Round(now.Loss * 100);
            figures[3] = (long)((now.BytesIn - before.BytesIn) / elapsed);
            figures[4] = (long)((now.BytesOut - before.BytesOut) / elapsed);
            figures[5] = now.LateInputs;
            figures[6] = now.Corrections;
            figures[7] = now.Recoveries;
            figures[8] = now.Forced;
            figures[9] = now.Mismatches;
        }

        void OnGUI()
        {
            GUI.Box(new Rect(Margin, Margin, Width, HeadlineHeight + names.Length * Line + Margin), "");
            GUI.Label(new Rect(2 * Margin, Margin, Width - 2 * Margin, HeadlineHeight), headline);
            GUI.Label(new Rect(2 * Margin, Margin + Line, Width - 2 * Margin, 2 * Line), warning);
            for (int i = 0; i < names.Length; i++)
            {
                float y = Margin + HeadlineHeight + i * Line;
                GUI.Label(new Rect(2 * Margin, y, Width / 2, 2 * Line), names[i]);
                // A new client's totals start again from zero.
                DrawNumber(Math.Max(figures[i], 0), Width - Margin, y);
            }
        }

        // Digit by digit, from the right, since a formatted number would be garbage.
        static void DrawNumber(long number, float x, float y)
        {
            do
            {
                GUI.Label(new Rect(x, y, 2 * DigitWidth, 2 * Line), digits[number % 10]);
                x -= DigitWidth;
                number /= 10;
            }
            while (number > 0);
        }
    }
}
