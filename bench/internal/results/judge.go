package results

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/scenario"
)

// The states of a Verdict.
const (
	Pass = "pass"
	Fail = "fail"
	// Skip is for a threshold whose cells were not run.
	Skip = "skip"
)

// Verdict is how one row stands to one threshold.
type Verdict struct {
	State string `json:"state"`
	Text  string `json:"text"`
	// Figure and Labels name the table's cell that was judged. A threshold whose cells were not run has neither.
	Figure string          `json:"figure,omitempty"`
	Labels scenario.Labels `json:"labels,omitempty"`
}

// Finish works out the ratio and the verdicts, once all cells are added.
func (r *Results) Finish(p *scenario.Plan) {
	r.Published = p.Published
	if p.Ratio != nil {
		r.divide(p.Ratio)
	}
	r.Shown = slices.Clone(p.Figures)
	if len(r.Shown) == 0 {
		_, r.Shown = figure.Of(p.Kind)
	}
	measured := r.Measured()
	r.Shown = slices.DeleteFunc(r.Shown, func(name string) bool { return !slices.Contains(measured, name) })
	for _, t := range p.Thresholds {
		before := len(r.Verdicts)
		for _, row := range r.Rows {
			if row.Labels.Has(t.Where) && (len(t.Against) == 0 || !row.Labels.Has(t.Against)) {
				r.judge(t, row)
			}
		}
		if len(r.Verdicts) > before {
			continue
		}
		state := Fail
		if p.Narrowed || r.Done < r.Trials {
			state = Skip
		}
		r.Verdicts = append(r.Verdicts, Verdict{State: state, Text: fmt.Sprintf("%s: no cells with %v were run", t.Figure, t.Where.With(t.Against))})
	}
}

// divide pairs the trials seed by seed, since those ran at about the same time.
func (r *Results) divide(ratio *scenario.Ratio) {
	r.Ratio = fmt.Sprintf("%s as a multiple of that with %v", ratio.Figure, ratio.Against)
	for _, row := range r.Rows {
		mine, other := row.Figures[ratio.Figure], r.Find(row.Labels.With(ratio.Against))
		if mine == nil || other == nil || other.Figures[ratio.Figure] == nil {
			continue
		}
		s := new(Spread)
		for i, base := range other.Figures[ratio.Figure].Seeds {
			if i < len(mine.Seeds) && base != 0 {
				s.Add(mine.Seeds[i] / base)
				row.Figures["ratio"] = s
			}
		}
	}
}

func (r *Results) judge(t scenario.Threshold, row Row) {
	value, what := median(&row, t.Figure), t.Figure
	if len(t.Against) > 0 {
		other := r.Find(row.Labels.With(t.Against))
		if other == nil {
			return
		}
		if base := median(other, t.Figure); t.By == "ratio" {
			value = value / base
			what = fmt.Sprintf("%s as a multiple of that with %v", what, t.Against)
		} else {
			value = value - base
			what = fmt.Sprintf("%s less that with %v", what, t.Against)
		}
	}
	v := Verdict{State: Pass, Text: fmt.Sprintf("%s is %g", what, round(value))}
	if math.IsNaN(value) {
		v = Verdict{State: Fail, Text: what + " was not measured"}
	}
	if t.Min != nil {
		v.Text += fmt.Sprintf(", at least %g wanted", *t.Min)
		if round(value) < *t.Min {
			v.State = Fail
		}
	}
	if t.Max != nil {
		v.Text += fmt.Sprintf(", at most %g wanted", *t.Max)
		if round(value) > *t.Max {
			v.State = Fail
		}
	}
	if len(row.Labels) > 0 {
		v.Text = row.Labels.String() + ": " + v.Text
	}
	v.Figure = t.Figure
	v.Labels = row.Labels
	r.Verdicts = append(r.Verdicts, v)
}

func median(row *Row, name string) float64 {
	if s := row.Figures[name]; s != nil {
		return s.Median
	}
	return math.NaN()
}

// Count is how many verdicts have a state.
func (r *Results) Count(state string) (n int) {
	for _, v := range r.Verdicts {
		if v.State == state {
			n++
		}
	}
	return n
}
