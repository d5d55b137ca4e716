package report

import (
	"testing"

	"github.com/tickhold/tickhold/bench/internal/results"
)

func TestARunReplacesTheFilesOfAnEarlierOne(t *testing.T) {
	figures := map[string]*results.Spread{"input_delay_ms_p99": {Median: 1, Min: 1, Max: 1}}
	rows := []results.Row{{Path: "simulated", Figures: figures}}
	dir := t.TempDir()
	for _, r := range []results.Results{{}, {Axes: []string{"carrier"}}, {Rows: rows}, {Axes: []string{"carrier"}, Rows: rows}} {
		if err := Save(dir, &r); err != nil {
			t.Fatal(err)
		}
		if err := Check(dir); err != nil {
			t.Errorf("after %+v: %v", r, err)
		}
	}
}
