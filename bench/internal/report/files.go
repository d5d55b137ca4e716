package report

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/tools/outfile"
)

// file is one of the files of a run. Its pattern also knows those that earlier releases wrote.
type file struct {
	name, pattern string
	write         func(io.Writer, *results.Results) error
}

func files() []file {
	return []file{
		{"results.json", `^\{\s*("incomplete":.*\s*)?"version":\s*\d+,\s*"title":(?s:.*)"command":(?s:.*)"machine":`, writeJSON},
		// After the column "path" come those of the figures. A run that measured nothing has none, and no rows.
		{"results.csv", `^(.*,)?path(,[^,\n]+,[^,\n]+_min,|\r?\n\z)`, writeCSV},
		{"report.html", `(?s)^<!doctype html>.*<p class="quiet"><code>.* of \d+ trials`, writeHTML},
	}
}

func (f file) kind() outfile.Kind {
	return outfile.Kind{Name: "from an earlier run of bench", Is: outfile.Matches(f.pattern)}
}

// Check fails if Save would refuse to replace one of the files in dir.
func Check(dir string) error {
	for _, f := range files() {
		if err := f.kind().Check(filepath.Join(dir, f.name)); err != nil {
			return err
		}
	}
	return nil
}

// Save writes results.json, results.csv and report.html. Each replaces only an earlier run's, once it is whole.
func Save(dir string, r *results.Results) (err error) {
	for _, f := range files() {
		fill := func(w io.Writer) error { return f.write(w, r) }
		err = errors.Join(err, f.kind().Write(filepath.Join(dir, f.name), fill))
	}
	return err
}

func writeJSON(w io.Writer, r *results.Results) error {
	out := json.NewEncoder(w)
	out.SetIndent("", " ")
	return out.Encode(struct {
		Incomplete string `json:"incomplete,omitempty"`
		*results.Results
	}{incomplete(r), r})
}

// writeCSV writes a line for each row, with three columns for each figure.
func writeCSV(w io.Writer, r *results.Results) error {
	axes, figures := slices.DeleteFunc(slices.Clone(r.Axes), func(axis string) bool { return axis == "path" }), r.Measured()
	figures = append(figures, r.MeasuredByTable()...)
	head := append(slices.Clone(axes), "path")
	for _, name := range figures {
		head = append(head, name, name+"_min", name+"_max")
	}
	lines := [][]string{head}
	for _, row := range r.Rows {
		var line []string
		for _, axis := range axes {
			line = append(line, inert(row.Labels[axis]))
		}
		line = append(line, row.Path)
		for _, name := range figures {
			if s := row.Figures[name]; s == nil {
				line = append(line, "", "", "")
			} else {
				line = append(line, exact(s.Median), exact(s.Min), exact(s.Max))
			}
		}
		lines = append(lines, line)
	}
	if warning := incomplete(r); warning != "" {
		// A column, unlike a line above the header, leaves the file a table that any program reads.
		lines[0] = slices.Insert(lines[0], 0, "incomplete")
		for i := 1; i < len(lines); i++ {
			lines[i] = slices.Insert(lines[i], 0, warning)
		}
	}
	return csv.NewWriter(w).WriteAll(lines)
}

func exact(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// inert keeps a spreadsheet from running a label as a formula.
func inert(text string) string {
	if text != "" && strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return "'" + text
	}
	return text
}
