package results

import (
	"slices"

	"github.com/tickhold/tickhold/bench/internal/figure"
)

// Tables lists the game's tables of which a row has figures, by name.
func (row *Row) Tables() (tables []string) {
	for full := range row.Figures {
		if _, table := figure.Split(full); table != "" {
			tables = append(tables, table)
		}
	}
	slices.Sort(tables)
	return slices.Compact(tables)
}

// MeasuredByTable lists the figures of single tables that any row has.
func (r *Results) MeasuredByTable() (names []string) {
	for _, row := range r.Rows {
		for full := range row.Figures {
			if _, table := figure.Split(full); table != "" {
				names = append(names, full)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
