package report

import (
	"cmp"
	"strings"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/results"
)

// truthSection has a grid for each of the game's tables, with a line for each cell.
func truthSection(r *results.Results) section {
	_, labels := labelColumns(r)
	head := []string{"cell"}
	for _, name := range figure.ByTable() {
		f, _ := figure.Find(name)
		head = append(head, f.Heading)
	}
	var grids []grid
	places := map[string]int{}
	for i := range r.Rows {
		row := &r.Rows[i]
		for _, table := range row.Tables() {
			if _, known := places[table]; !known {
				places[table] = len(grids)
				grids = append(grids, grid{Caption: table, Head: head})
			}
			line := []string{cmp.Or(strings.Join(labels(row), ", "), "all players")}
			for _, name := range figure.ByTable() {
				median, spread := cell(row.Figures[figure.OfTable(name, table)])
				line = append(line, strings.TrimSpace(median+" "+spread))
			}
			g := &grids[places[table]]
			g.Rows = append(g.Rows, line)
		}
	}
	if len(grids) == 0 {
		return section{}
	}
	return section{
		Title: "What is drawn, table by table",
		Paragraphs: []string{"Ages are in ms, and errors are the p99 in the game's units. The drawn error is how far a row is from " +
			"where the server had it at the moment shown. The predicted error is how far it is from where the server has it at the " +
			"player's own tick, which is what the player runs into. A table with no lerp field has neither."},
		Tables: grids,
	}
}
