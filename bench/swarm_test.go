package bench_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/bench"
	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/tools/bandwidth"
)

func TestSwarmRunsWithNoGameAndStandsBesideWhatIsPublished(t *testing.T) {
	o, table := options(t, ""), new(strings.Builder)
	o.Scenario = "swarm"
	o.Set = []string{"seeds=1", "duration=2s", "warmup=2s"}
	o.Games = nil
	o.Table = table
	if err := bench.Run(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(filepath.Join(o.Out, "report.html"))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Netick, published", "Tickhold, measured", "StinkySteak", "view err"} {
		if !strings.Contains(table.String(), want) || !strings.Contains(string(page), want) {
			t.Errorf("the table or the page lacks %q:\n%s", want, table)
		}
	}
	if !strings.Contains(string(page), "most for Objects.Pos.Y") {
		t.Error("the page does not name the dearest field")
	}
	r, err := results.Read(o.Out)
	if err != nil {
		t.Fatal(err)
	}
	if off := r.Rows[0].Figures["view_error_p99"].Median; off != 0 {
		t.Errorf("a sine on Y fits a frame, but its view is %v mm off", off)
	}
}

func sum(parts []bandwidth.Part, name string) (bytes float64) {
	for _, p := range parts {
		if name == "" || p.Name == name {
			bytes += p.Bytes
		}
	}
	return bytes
}

func TestTheProfileAddsUpToTheLinkOnEveryCarrier(t *testing.T) {
	r := run(t, `{game: domination, seeds: 1, duration: 5s, warmup: 3s, path: simulated, rtt: 40ms, down: {loss: 20},
matrix: {carrier: [udp, kcp, quic, webtransport, websocket]}}`)
	for _, row := range r.Rows {
		p := row.Bandwidth
		for name, d := range map[string]bandwidth.Direction{"down_bytes_per_tick": p.Down, "up_bytes_per_tick": p.Up} {
			want := row.Figures[name].Median
			for _, parts := range [][]bandwidth.Part{d.Parts, d.Totals} {
				if got := p.Rate(sum(parts, "")) / 20; math.Abs(got-want) > 0.001 {
					t.Errorf("%v: the parts come to %v, and %s is %v", row.Labels, got, name, want)
				}
			}
			if sum(d.Parts, "(unreadable)") != 0 || sum(d.Parts, "(carrier)") <= 0 {
				t.Errorf("%v: %v", row.Labels, d.Parts)
			}
		}
	}
	down := r.Rows[0].Bandwidth.Down
	if lost := sum(down.Parts, "(lost on the way)") / down.Bytes; math.Abs(lost-0.2) > 0.04 {
		t.Errorf("%.2f of udp's bytes were lost; want a fifth", lost)
	}
}
