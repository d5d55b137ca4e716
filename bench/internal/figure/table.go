package figure

import "strings"

// OfTable names a figure for one of a game's tables, as in "row_age_ms_p99.Ships".
func OfTable(name, table string) string { return name + "." + table }

// Split undoes OfTable. The table is "" for an overall figure.
func Split(full string) (name, table string) {
	name, table, _ = strings.Cut(full, ".")
	return name, table
}

// ByTable lists the figures that are also measured for each table.
func ByTable() []string {
	return []string{"row_age_ms_p50", "row_age_ms_p99", "drawn_error_p99", "predicted_error_p99", "view_error_p99", "rows_missing_pct"}
}
