// Package report shows a run's results: as a terminal's table, as JSON and CSV, and as one HTML page with plots.
package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/results"
)

// number has three significant digits, or all of a whole part that has more.
func number(x float64) string {
	if math.Abs(x) >= 100 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return strconv.FormatFloat(math.Round(short*100)/100+0, 'f', -1, 64)
}

// cell is a median, and how far the seeds lie from it if that is worth the room.
func cell(s *results.Spread) (median, spread string) {
	if s == nil {
		return "-", ""
	}
	if half := (s.Max - s.Min) / 2; half > math.Abs(s.Median)/100 && number(half) != "0" {
		spread = "±" + number(half)
	}
	return number(s.Median), spread
}

// plain keeps a file's text from steering a terminal.
func plain(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, text)
}

// labelColumns are the axes, and the path if the rows differ in it.
func labelColumns(r *results.Results) (names []string, of func(*results.Row) []string) {
	names = slices.DeleteFunc(slices.Clone(r.Axes), func(axis string) bool { return axis == "path" })
	axes := len(names)
	if slices.ContainsFunc(r.Rows, func(row results.Row) bool { return row.Path != r.Rows[0].Path }) {
		names = append(names, "path")
	}
	return names, func(row *results.Row) (texts []string) {
		for _, axis := range names[:axes] {
			texts = append(texts, cmp.Or(row.Labels[axis], "-"))
		}
		return append(texts, row.Path)[:len(names)]
	}
}

// Table writes the figures that a run shows, its notes and its verdicts, and last the carrier to pick.
func Table(w io.Writer, r *results.Results) {
	if warning := incomplete(r); warning != "" {
		fmt.Fprintln(w, warning)
	}
	fmt.Fprintf(w, "%s\n", plain(r.Title))
	if len(r.Rows) > 0 {
		writeRows(w, r)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(w, "note  %s\n", plain(note))
	}
	for _, v := range r.Verdicts {
		fmt.Fprintf(w, "%s  %s\n", strings.ToUpper(v.State), plain(v.Text))
	}
	for _, failure := range r.Failures {
		fmt.Fprintf(w, "ERROR %s\n", failure)
	}
	if a := advise(r); a != nil {
		a.write(w)
	}
}

func writeRows(w io.Writer, r *results.Results) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(texts []string) {
		for i := range texts {
			texts[i] = plain(texts[i])
		}
		fmt.Fprintln(table, strings.Join(texts, "\t"))
	}
	names, labels := labelColumns(r)
	shown := withFailed(r, r.Shown)
	m := markCells(r)
	head := slices.Clone(names)
	for _, name := range shown {
		f, _ := figure.Find(name)
		head = append(head, f.Heading)
	}
	fmt.Fprintln(w)
	line(head)
	for i := range r.Rows {
		texts := labels(&r.Rows[i])
		for _, name := range shown {
			row := &r.Rows[i]
			texts = append(texts, strings.TrimSpace(quote(row.Figures[name])+" "+m.signs(place{row, name})))
		}
		line(texts)
	}
	table.Flush()
	fmt.Fprint(w, "\nMedians over the seeds, ± half their range. Times are in ms.")
	if !slices.Contains(names, "path") {
		fmt.Fprintf(w, " Path: %s.", r.Rows[0].Path)
	}
	if r.Ratio != "" {
		fmt.Fprintf(w, " The ratio is %s.", plain(r.Ratio))
	}
	fmt.Fprintln(w)
	if key := m.key(); len(key) > 0 {
		fmt.Fprintln(w, strings.Join(key, " "))
	}
}

// Changes writes a comparison of two runs, and counts the figures that are worse.
func Changes(w io.Writer, found results.Comparison) (worse int) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, c := range found.Changes {
		word, by := "better", ""
		if c.Worse {
			word, worse = "WORSE", worse+1
		}
		if c.Before != 0 {
			by = fmt.Sprintf("%+.0f%%", 100*(c.After-c.Before)/math.Abs(c.Before))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s -> %s\t%s\n", word, plain(c.Labels.String()), c.Figure, number(c.Before), number(c.After), by)
	}
	table.Flush()
	for _, what := range found.Redefined {
		fmt.Fprintf(w, "NOT JUDGED, its meaning changed: %s\n", plain(what))
	}
	for _, what := range found.Missing {
		fmt.Fprintf(w, "MISSING %s\n", plain(what))
	}
	fmt.Fprintf(w, "Of %d figures, %d are worse and %d better.\n", found.Compared, worse, len(found.Changes)-worse)
	return worse
}
