package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/results"
)

// publishedSection sets a run beside what others have published. The run's other figures follow at once, since bytes
// compare only at a like quality.
func publishedSection(r *results.Results) section {
	p := r.Published
	if p == nil {
		return section{}
	}
	f, _ := figure.Find(p.Figure)
	beside := grid{Head: []string{""}, Caption: f.Meaning}
	lines := [][]string{{"Tickhold, measured"}}
	var others []string
	for _, name := range r.Shown {
		if name != p.Figure {
			other, _ := figure.Find(name)
			others = append(others, name)
			lines = append(lines, []string{"… with " + other.Heading})
		}
	}
	for _, name := range p.Names {
		lines = append(lines, []string{name + ", published"})
	}
	for _, row := range r.Rows {
		for _, quoted := range p.Rows {
			if !row.Labels.Has(quoted.Where) {
				continue
			}
			beside.Head = append(beside.Head, heading(r, row))
			var column []string
			for _, name := range append([]string{p.Figure}, others...) {
				median, _ := cell(row.Figures[name])
				column = append(column, median)
			}
			for _, value := range quoted.Values {
				column = append(column, number(value))
			}
			for i := range min(len(column), len(lines)) {
				lines[i] = append(lines[i], column[i])
			}
		}
	}
	if len(beside.Head) == 1 {
		return section{}
	}
	beside.Rows = lines
	credit := "The published figures were not measured here. Source: " + strings.TrimSpace(p.Source)
	return section{Title: "Beside published figures", Paragraphs: []string{credit}, Tables: []grid{beside}}
}

// heading names a row by its labels' values alone, so that the columns fit a phone.
func heading(r *results.Results, row results.Row) string {
	_, labels := labelColumns(r)
	return cmp.Or(strings.Join(labels(&row), " "), "all")
}

// Published writes a run beside the figures that its scenario quotes, if it quotes any.
func Published(w io.Writer, r *results.Results) {
	s := publishedSection(r)
	if s.Title == "" {
		return
	}
	beside := s.Tables[0]
	fmt.Fprintf(w, "\n%s\n", plain(beside.Caption))
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, line := range append([][]string{beside.Head}, beside.Rows...) {
		for _, text := range line {
			fmt.Fprintf(table, "%s\t", plain(text))
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	fmt.Fprintf(w, "%s\n", plain(s.Paragraphs[0]))
}
