package main

import (
	"io"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/bench/internal/scenario"
)

func costing(carrier string, cpu float64) *results.Results {
	return &results.Results{Rows: []results.Row{{
		Labels:  scenario.Labels{"carrier": carrier},
		Figures: map[string]*results.Spread{"cpu_us_per_player_tick": {Median: cpu}},
	}}}
}

// The medians are 9 and 10, but the rounds' ratios are 0.5, 1.5 and 0.8.
func TestTheRatioIsTakenRoundByRound(t *testing.T) {
	var out strings.Builder
	err := compare(&out, []round{
		{costing("udp", 5), costing("udp", 10)},
		{costing("udp", 9), costing("udp", 6)},
		{costing("udp", 16), costing("udp", 20)},
	})
	const want = "cpu_us_per_player_tick 9.00 10.00 0.800 0.500 to 1.500 3 carrier=udp"
	if got := strings.Join(strings.Fields(out.String()), " "); err != nil || !strings.HasSuffix(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRunsWithNoCommonCellAreRefused(t *testing.T) {
	if compare(io.Discard, []round{{costing("udp", 5), costing("kcp", 5)}}) == nil {
		t.Error("udp was compared with kcp")
	}
}

func TestAMissingBinaryIsNamed(t *testing.T) {
	missing := t.TempDir() + "/missing"
	if _, err := interleave(1, missing, missing, []string{"cost"}); err == nil || !strings.Contains(err.Error(), missing) {
		t.Errorf("got %v", err)
	}
}
