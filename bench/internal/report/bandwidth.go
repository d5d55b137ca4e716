package report

import (
	"cmp"
	_ "embed"
	"html/template"
	"strings"

	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/tools/bandwidth"
)

//go:embed bandwidth.html
var bandwidthSource string

// shownParts is how many of the dearest parts the page names for each direction.
const shownParts = 12

// spent is one row's profile.
type spent struct {
	Name string
	*bandwidth.Profile
}

// way is one direction of it.
type way struct {
	Name string
	bandwidth.Direction
}

func (s spent) Ways() []way { return []way{{"Down", s.Down}, {"Up", s.Up}} }

func (w way) Shown() []bandwidth.Part { return w.Top(shownParts) }

func bandwidthSection(r *results.Results) section {
	var rows []spent
	for _, row := range r.Rows {
		if row.Bandwidth != nil {
			rows = append(rows, spent{cmp.Or(row.Labels.String(), "All players"), row.Bandwidth})
		}
	}
	if len(rows) == 0 {
		return section{}
	}
	s := section{Title: "Where the bytes go", Paragraphs: []string{
		"Bytes a second for each player, over all seeds, the dearest first. The parts add up to the UDP or TCP payload. " +
			"results.json has every field.",
	}}
	t := template.Must(template.New("").Funcs(template.FuncMap{"number": number}).Parse(bandwidthSource))
	var body strings.Builder
	if err := t.Execute(&body, rows); err != nil {
		s.Paragraphs = []string{"The profile cannot be shown: " + err.Error()}
		return s
	}
	s.Body = template.HTML(body.String())
	return s
}
