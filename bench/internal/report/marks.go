package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/results"
)

const (
	carrierAxis = "carrier"
	// tiePercent is how far apart two medians may be, and still count as the same.
	tiePercent = 5
)

// contests groups the rows that differ in their carrier alone.
func contests(r *results.Results) (all [][]*results.Row) {
	places := map[string]int{}
	for i := range r.Rows {
		row := &r.Rows[i]
		name := without(row.Labels, carrierAxis)
		if _, known := places[name]; !known {
			places[name] = len(all)
			all = append(all, nil)
		}
		all[places[name]] = append(all[places[name]], row)
	}
	return all
}

// tied reports whether a run cannot tell two values apart, or their difference is too small to matter.
func tied(f figure.Figure, best, other *results.Spread) bool {
	overlap := best.Min <= other.Max && other.Min <= best.Max
	return overlap || math.Abs(best.Median-other.Median) <= max(f.Noise, math.Abs(best.Median)*tiePercent/100)
}

// leaders parts rows into the best in a figure with those that tie with it, and the rest, each from best to worst.
// Rows that lack the figure are in neither.
func leaders(f figure.Figure, rows []*results.Row) (ahead, behind []*results.Row) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *results.Row) bool { return row.Figures[f.Name] == nil })
	slices.SortStableFunc(rows, func(a, b *results.Row) int {
		return f.Worse * cmp.Compare(a.Figures[f.Name].Median, b.Figures[f.Name].Median)
	})
	for _, row := range rows {
		if tied(f, rows[0].Figures[f.Name], row.Figures[f.Name]) {
			ahead = append(ahead, row)
		} else {
			behind = append(behind, row)
		}
	}
	return ahead, behind
}

// place is a cell of the table.
type place struct {
	row    *results.Row
	figure string
}

// marks are the cells that stand out.
type marks struct{ best, failed map[place]bool }

// markCells finds the failed thresholds, and the best carriers wherever some carrier is worse.
func markCells(r *results.Results) marks {
	m := marks{best: map[place]bool{}, failed: map[place]bool{}}
	for _, rows := range contests(r) {
		for _, f := range figure.All() {
			ahead, behind := leaders(f, rows)
			if f.Worse == 0 || len(behind) == 0 {
				continue
			}
			for _, row := range ahead {
				m.best[place{row, f.Name}] = true
			}
		}
	}
	for _, v := range r.Verdicts {
		if v.State == results.Fail && v.Figure != "" {
			m.failed[place{r.Find(v.Labels), v.Figure}] = true
		}
	}
	return m
}

// signs follow a cell's value, so that its marks do not rest on colour.
func (m marks) signs(at place) (text string) {
	if m.best[at] {
		text += "*"
	}
	if m.failed[at] {
		text += "!"
	}
	return text
}

// key explains the signs that are in use.
func (m marks) key() (sentences []string) {
	if len(m.best) > 0 {
		sentences = append(sentences, "* is the best carrier, or ties with it, where some carrier is worse.")
	}
	if len(m.failed) > 0 {
		sentences = append(sentences, "! failed a threshold.")
	}
	return sentences
}

// withFailed adds the figures that failed a threshold to a table's columns.
func withFailed(r *results.Results, names []string) []string {
	names = slices.Clone(names)
	for _, v := range r.Verdicts {
		if v.State == results.Fail && v.Figure != "" && !slices.Contains(names, v.Figure) {
			names = append(names, v.Figure)
		}
	}
	return names
}
