package results

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/scenario"
)

const delay = "input_delay_ms_p99"

func outcome(value float64) figure.Outcome {
	return figure.Outcome{Path: "simulated", Groups: []figure.Group{{Values: figure.Values{delay: value}}}}
}

// sample has a cell for udp with the given seeds, and one for kcp with 400, 600 and 300.
func sample(udp ...float64) *Results {
	r := &Results{Version: Version}
	for i, seeds := range [][]float64{udp, {400, 600, 300}} {
		var outcomes []figure.Outcome
		for _, value := range seeds {
			outcomes = append(outcomes, outcome(value))
		}
		r.Add(scenario.Labels{"carrier": []string{"udp", "kcp"}[i]}, outcomes)
	}
	return r
}

func TestThresholdsAndRatio(t *testing.T) {
	udp, kcp := scenario.Labels{"Carrier": "UDP"}, scenario.Labels{"carrier": "kcp"}
	r, p := sample(100, 300, 200), new(scenario.Plan)
	p.Ratio = &scenario.Ratio{Figure: delay, Against: udp}
	p.Thresholds = []scenario.Threshold{
		{Figure: delay, Max: new(200.0)},
		{Figure: delay, Where: udp, Min: new(201.0)},
		{Figure: delay, Against: kcp, Max: new(-200.0)},
		{Figure: delay, Against: kcp, By: "ratio", Max: new(.49)},
		{Figure: "recovery_ms_p95", Where: udp, Max: new(1.0)},
		{Figure: delay, Where: scenario.Labels{"carrier": "quic"}, Max: new(1.0)},
	}
	r.Finish(p)
	var states []string
	for _, v := range r.Verdicts {
		states = append(states, v.State)
	}
	if !slices.Equal(states, []string{Pass, Fail, Fail, Pass, Fail, Fail, Fail}) {
		t.Errorf("the verdicts are %q", r.Verdicts)
	}
	if got := fmt.Sprint(*r.Rows[1].Figures["ratio"]); got != "{2 1.5 4 [4 2 1.5]}" {
		t.Errorf("kcp's ratio is %s", got)
	}
}

func TestCompareLooksPastNoise(t *testing.T) {
	before, err := Read("testdata/v2")
	if err != nil {
		t.Fatal(err)
	}
	for after, want := range map[*Results]string{
		sample(105, 115, 180): "[] []",
		sample(106, 107, 108): "[] []",
		sample(120, 130, 140): "[{carrier=udp input_delay_ms_p99 100 130 true}] []",
		sample(50):            "[{carrier=udp input_delay_ms_p99 100 50 false}] []",
		sample():              "[] [carrier=udp (simulated)]",
	} {
		c := Compare(before, after, .1)
		if got := fmt.Sprint(c.Changes, c.Missing); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLedgerOutlastsACutLineAndNotAWholeRun(t *testing.T) {
	dir := t.TempDir()
	session := func(key string, whole bool) (known int) {
		l, err := OpenLedger(dir)
		if err != nil {
			t.Fatal(err)
		}
		known = len(l.Outcomes)
		if err := l.Put(key, outcome(1)); err != nil || l.Close(whole) != nil {
			t.Fatal(err)
		}
		return known
	}
	session("a", false)
	session("b", false)
	name := filepath.Join(dir, "unfinished.jsonl")
	if info, err := os.Stat(name); err != nil || os.Truncate(name, info.Size()-5) != nil {
		t.Fatal(err)
	}
	if got := []int{session("c", false), session("d", true), session("e", false)}; !slices.Equal(got, []int{1, 2, 0}) {
		t.Errorf("the sessions found %v trials", got)
	}
}
