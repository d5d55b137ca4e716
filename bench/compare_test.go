package bench_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/bench"
)

const stored = "internal/results/testdata/"

func TestVersion1IsComparedOnlyWhereItMeansTheSame(t *testing.T) {
	text, err := os.ReadFile(stored + "v1-played/scenario.yaml")
	if err != nil {
		t.Fatal(err)
	}
	o := options(t, string(text))
	if err := bench.Run(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	said := new(strings.Builder)
	// The event delay has gone from 110 to 200 ms and the state age from 210 to 300, which are both past this tolerance.
	if err := bench.Compare(said, stored+"v1-played", o.Out, .4); err != nil {
		t.Errorf("%v\n%s", err, said)
	}
	for _, what := range []string{"event_delay_ms_p50", "state_age_ms_p99", "input_delay_ms_p99", "late_inputs_pct",
		"resends_per_s", "every figure group=changing"} {
		if !strings.Contains(said.String(), "its meaning changed: "+what+":") {
			t.Errorf("%s is not named in:\n%s", what, said)
		}
	}
	if strings.Contains(said.String(), "group=steady:") || strings.Contains(said.String(), "Of 0 figures") {
		t.Errorf("the steady link is not judged:\n%s", said)
	}
	for name, want := range map[string]string{"results.json": `"drawn_error_p99.Heroes"`, "results.csv": ",drawn_error_p99.Heroes,", "report.html": ">Heroes</h3>"} {
		if data, err := os.ReadFile(filepath.Join(o.Out, name)); err != nil || !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %s (%v)", name, want, err)
		}
	}
}

func TestStoredResultsAreJudgedWithinTheirVersion(t *testing.T) {
	for folder, want := range map[string]string{"v1": "Of 1 figures", "v2": "Of 2 figures"} {
		said := new(strings.Builder)
		if err := bench.Compare(said, stored+folder, stored+folder, 0); err != nil || !strings.HasPrefix(said.String(), want) {
			t.Errorf("%s: %v, %s", folder, err, said)
		}
	}
}
