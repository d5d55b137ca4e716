package report

import (
	"encoding/csv"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/bench/internal/scenario"
)

const delay = "input_delay_ms_p99"

// entrant is a carrier with its input delay for each seed, and the figures that all its seeds share.
type entrant struct {
	carrier string
	delays  []float64
	others  figure.Values
}

func enter(r *results.Results, labels scenario.Labels, entrants ...entrant) {
	for _, e := range entrants {
		path := "simulated"
		if e.carrier == "websocket" {
			path += ", " + figure.StallModel
		}
		var outcomes []figure.Outcome
		for _, ms := range e.delays {
			values := figure.Values{delay: ms}
			maps.Copy(values, e.others)
			outcomes = append(outcomes, figure.Outcome{Path: path, Groups: []figure.Group{{Values: values}}})
		}
		r.Add(labels.With(scenario.Labels{"carrier": e.carrier}), outcomes)
	}
}

func race(entrants ...entrant) *results.Results {
	r := &results.Results{Title: "Race", Kind: scenario.Play, Shown: []string{delay}}
	enter(r, nil, entrants...)
	return r
}

func shown(t *testing.T, r *results.Results) (terminal, page string) {
	t.Helper()
	var table, html strings.Builder
	Table(&table, r)
	if err := writeHTML(&html, r); err != nil {
		t.Fatal(err)
	}
	return table.String(), html.String()
}

func TestThePickFollowsItsRule(t *testing.T) {
	for name, c := range map[string]struct {
		entrants []entrant
		want     []string
	}{
		"each audience has its own": {
			[]entrant{{"udp", []float64{100, 110}, nil}, {"webtransport", []float64{150, 160}, nil}, {"websocket", []float64{300, 320}, nil}},
			[]string{"Native clients: udp.", "Browsers: webtransport.", "webtransport 155 ±5, ahead of websocket (modelled) 310 ±10.", "met no real TCP"},
		},
		"ranges that overlap tie": {
			[]entrant{{"udp", []float64{100, 140}, nil}, {"kcp", []float64{130, 190}, nil}},
			[]string{"Native clients: udp or kcp, which tie.", "a tie of udp 120 ±20 and kcp 160 ±30.", "Browsers: not measured"},
		},
		"a later figure breaks a tie": {
			[]entrant{{"udp", []float64{100}, figure.Values{"frozen_pct": 3}}, {"kcp", []float64{104}, figure.Values{"frozen_pct": 1}}},
			[]string{"Native clients: kcp.", "kcp 1, ahead of udp 3.", "One seed"},
		},
		"what speaks against the pick is said": {
			[]entrant{{"udp", []float64{100}, figure.Values{"frozen_pct": 3}}, {"kcp", []float64{200}, figure.Values{"frozen_pct": 1}}},
			[]string{"Native clients: udp.", "Against the pick: ", "kcp 1, ahead of udp 3."},
		},
		"the fastest has errors": {
			[]entrant{{"udp", []float64{100}, figure.Values{"errors": 2}}, {"kcp", []float64{200}, nil}},
			[]string{"Native clients: kcp.", "udp is not playable: errors is 2, over 0."},
		},
		"none is playable": {
			[]entrant{{"udp", []float64{900}, nil}, {"kcp", []float64{501}, nil}},
			[]string{"Native clients: none is playable; the least bad is kcp."},
		},
		"a browser's carrier with no rival": {
			[]entrant{{"udp", []float64{100}, nil}, {"websocket", []float64{200}, nil}},
			[]string{"websocket had no rival: webtransport was not measured"},
		},
		"a baseline is not picked": {
			[]entrant{{"floor", []float64{10}, nil}, {"udp", []float64{100}, nil}, {"kcp", []float64{200}, nil}},
			[]string{"Native clients: udp."},
		},
	} {
		terminal, page := shown(t, race(c.entrants...))
		for _, want := range c.want {
			if !strings.Contains(terminal, want) || !strings.Contains(page, want) {
				t.Errorf("%s: the page or the terminal lacks %q:\n%s", name, want, terminal)
			}
		}
	}
}

func TestThePickOverSeveralNetworksComesLast(t *testing.T) {
	r := race()
	for loss, ms := range map[string]float64{"0": 100, "5": 200, "20": 600} {
		enter(r, scenario.Labels{"loss": loss}, entrant{"udp", []float64{ms}, nil}, entrant{"webtransport", []float64{2*ms - 150}, nil})
	}
	terminal, _ := shown(t, r)
	want := "  Native clients: udp, best or tied in 2 of 3 cases; in 1 of the 3 none is playable.\n" +
		"  Browsers: webtransport, best or tied in 3 of 3 cases; in 1 of the 3 none is playable.\n"
	if !strings.HasSuffix(terminal, want) {
		t.Error(terminal)
	}
}

func TestOneCarrierGetsNoAdvice(t *testing.T) {
	if a := advise(race(entrant{"udp", []float64{100}, nil})); a != nil {
		t.Errorf("got %+v", a)
	}
}

func TestRulesNameRealFigures(t *testing.T) {
	for _, kind := range []string{scenario.Play, scenario.Packets, scenario.Cost, scenario.Capacity, scenario.Idle, scenario.Flood} {
		u := ruleFor(kind)
		names := u.order
		for _, l := range u.limits {
			names = append(names, l.figure)
		}
		known, _ := figure.Of(kind)
		for _, name := range names {
			if !slices.Contains(known, name) {
				t.Errorf("kind %s has no figure %s", kind, name)
			}
		}
	}
}

func TestTablesMarkTheBestAndFailedThresholds(t *testing.T) {
	r := race(entrant{"udp", []float64{100}, nil}, entrant{"quic", []float64{103}, nil}, entrant{"kcp", []float64{200}, figure.Values{"frozen_pct": 4}})
	most := 1.0
	plan := new(scenario.Plan)
	plan.Figures = []string{delay}
	plan.Thresholds = []scenario.Threshold{{Figure: "frozen_pct", Where: scenario.Labels{"carrier": "kcp"}, Max: &most}}
	r.Finish(plan)
	terminal, page := shown(t, r)
	if !strings.Contains(strings.Join(strings.Fields(terminal), " "), "udp 100 * - quic 103 * - kcp 200 4 !") {
		t.Error(terminal)
	}
	for _, want := range []string{`<td class="best">100 *`, `<td class="best">103 *`, `<td>200<`, `<td class="failed">4 !`} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestLinesThatTieBothShow(t *testing.T) {
	r := race()
	for loss, kcp := range map[string]float64{"0": 100, "5": 100, "10": 300} {
		enter(r, scenario.Labels{"loss": loss}, entrant{"udp", []float64{100}, nil}, entrant{"kcp", []float64{kcp}, nil})
	}
	d := charts(r)[0].Drawings()[0]
	if len(d.Stripes) != 2 {
		t.Fatalf("want a stripe for each line, on the one stretch that they share: %+v", d.Stripes)
	}
	if a, b := d.Stripes[0], d.Stripes[1]; a.Colour == b.Colour || a.Gap != b.Dash || b.Shift-a.Shift != a.Dash {
		t.Errorf("%+v does not lie in the gaps of %+v", a, b)
	}
	var radii []int
	for _, dot := range d.Dots {
		radii = append(radii, dot.Radius)
	}
	if !slices.Equal(radii, []int{5, 5, 3, 3, 3, 3}) {
		t.Errorf("the dots that lie beneath must be the larger: %v", radii)
	}
}

func TestAnInterruptedRunSaysSoFirst(t *testing.T) {
	r := race(entrant{"udp", []float64{100}, nil}, entrant{"kcp", []float64{200}, nil})
	r.Version = results.Version
	r.Done = 2
	r.Trials = 6
	const want = "INCOMPLETE: 2 of 6 trials finished, and the run was stopped."
	terminal, page := shown(t, r)
	if !strings.HasPrefix(terminal, want) || !strings.Contains(terminal, "No carrier is picked") {
		t.Error(terminal)
	}
	if top, _, _ := strings.Cut(page, "<h1>"); !strings.Contains(top, want) {
		t.Error("the page does not start with the warning")
	}
	dir := t.TempDir()
	if err := errors.Join(Save(dir, r), Check(dir)); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(dir, "results.json"))
	if err != nil || !strings.HasPrefix(string(data), "{\n \"incomplete\": \""+want) {
		t.Errorf("%v, %.80s", err, data)
	}
	if _, err := results.Read(dir); err != nil {
		t.Error(err)
	}
	var file strings.Builder
	if err := writeCSV(&file, r); err != nil {
		t.Fatal(err)
	}
	lines, err := csv.NewReader(strings.NewReader(file.String())).ReadAll()
	if err != nil || lines[0][0] != "incomplete" || !strings.HasPrefix(lines[1][0], want) {
		t.Errorf("%v, %q", err, lines)
	}
}
