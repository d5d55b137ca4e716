package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/results"
)

//go:embed report.html
var pageSource string

type page struct {
	*results.Results
	Incomplete string
	Advice     *advice
	Key        []string
	Charts     []chart
	Sections   []section
	Columns    []string
	Figures    []figure.Figure
	Lines      []pageLine
}

type pageLine struct {
	Labels []string
	Cells  []pageCell
}

type pageCell struct {
	Median, Spread, Signs string
	Best, Failed          bool
}

func writeHTML(w io.Writer, r *results.Results) error {
	t, err := template.New("").Funcs(template.FuncMap{"colour": colour, "join": strings.Join}).Parse(pageSource)
	if err != nil {
		return err
	}
	columns, labels := labelColumns(r)
	p := page{Results: r, Charts: charts(r), Sections: sections(r), Columns: columns}
	m := markCells(r)
	p.Incomplete = incomplete(r)
	p.Advice = advise(r)
	p.Key = m.key()
	for _, name := range withFailed(r, r.Measured()) {
		f, _ := figure.Find(name)
		p.Figures = append(p.Figures, f)
	}
	for i := range r.Rows {
		line := pageLine{Labels: labels(&r.Rows[i])}
		for _, f := range p.Figures {
			median, spread := cell(r.Rows[i].Figures[f.Name])
			at := place{&r.Rows[i], f.Name}
			line.Cells = append(line.Cells, pageCell{median, spread, m.signs(at), m.best[at], m.failed[at]})
		}
		p.Lines = append(p.Lines, line)
	}
	return t.Execute(w, p)
}

// Paths lists what carried the rows' packets.
func (p page) Paths() string {
	var paths []string
	for _, row := range p.Rows {
		if !slices.Contains(paths, row.Path) {
			paths = append(paths, row.Path)
		}
	}
	return strings.Join(paths, "; ")
}

// NeedsLegend is false for bars, which have their names beside them, and for a single line.
func (c chart) NeedsLegend() bool { return len(c.Legend) > 1 && !c.Panels[0].bars }
