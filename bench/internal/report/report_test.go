package report

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/bench/internal/scenario"
)

func run(name string, losses ...string) *results.Results {
	r := &results.Results{Title: name, Shown: []string{"input_delay_ms_p99", "errors"}}
	for i, loss := range losses {
		values := figure.Values{"input_delay_ms_p99": 100 * float64(i+1), "errors": 0}
		r.Add(scenario.Labels{"loss": loss}, []figure.Outcome{{Groups: []figure.Group{{Name: name, Values: values}, {Name: "b", Values: values}}}})
	}
	return r
}

func TestNamesStayText(t *testing.T) {
	for _, r := range []*results.Results{run("=<script>\"\x1b[2J", "0"), run("=<script>\"\x1b[2J", "0", "5", "20")} {
		table := func(w io.Writer, r *results.Results) error { Table(w, r); return nil }
		for banned, write := range map[string]func(io.Writer, *results.Results) error{"<script": writeHTML, `,"=`: writeCSV, "\x1b": table} {
			var out strings.Builder
			if err := write(&out, r); err != nil || strings.Contains(out.String(), banned) || !strings.Contains(out.String(), "script") {
				t.Errorf("%v; want the name and no %q in\n%s", err, banned, &out)
			}
		}
	}
}

func TestANumericAxisIsPlottedToScale(t *testing.T) {
	all := charts(run("a", "0", "5%", "20"))
	if len(all) != 1 || len(all[0].Legend) != 2 {
		t.Fatalf("want one chart of two lines, and none for a figure of zeros: %+v", all)
	}
	// The plot is 272 wide from 46, and 170 high above 182. Its scale reaches 300.
	if dots := all[0].Drawings()[0].Dots; dots[1].X != 114 || dots[1].Y != 69 || dots[2].X != 318 || dots[2].Y != 12 {
		t.Errorf("the dots are %+v", dots)
	}
	if got := fmt.Sprint(roundTicks(.9), roundTicks(1250)[7]); !strings.HasSuffix(got, "{1 1}] {1400 1400}") {
		t.Errorf("the ticks are %s", got)
	}
}
