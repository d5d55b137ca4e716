using UnityEngine;

namespace Tickhold
{
    /// <summary>Shows the status and the network figures of the TickholdClient beside it.</summary>
    [RequireComponent(typeof(TickholdClient))]
    public sealed class NetworkOverlay : MonoBehaviour
    {
        // The text is garbage, so it is not made for every frame.
        const double Refresh = 0.5;

        TickholdClient source;
        Stats before;
        double madeAt;
        string text = "";

        void Awake() => source = GetComponent<TickholdClient>();

        void Update()
        {
            double elapsed = Time.realtimeSinceStartupAsDouble - madeAt;
            if (elapsed < Refresh) return;
            Stats s = source.Client?.Stats ?? default;
            text = source.Error ?? (source.Client == null ? "Looking for a match" :
                source.Client.Waiting is Wait w ? $"Spectators are {w.Delay:0} s late: the picture starts in {w.Left:0} s" :
                $"{source.Client.Status} over {s.Carrier}\n" +
                $"round trip {s.Rtt * 1000:0} ms, jitter {s.Jitter * 1000:0} ms, loss {s.Loss * 100:0}%\n" +
                $"down {(s.BytesIn - before.BytesIn) / elapsed:0} B/s, up {(s.BytesOut - before.BytesOut) / elapsed:0} B/s\n" +
                $"late inputs {s.LateInputs}, corrections {s.Corrections}\n" +
                $"recoveries {s.Recoveries}, forced {s.Forced}, hash mismatches {s.Mismatches}");
            (before, madeAt) = (s, madeAt + elapsed);
        }

        void OnGUI() => GUI.Box(new Rect(8, 8, 340, 88), text);
    }
}
