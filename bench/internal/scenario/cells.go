package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/sim/settings"
	"github.com/tickhold/tickhold/tools/conditions"
)

// maxCells is a matrix that takes hours.
const maxCells = 2000

// Plan is a scenario and its cells.
type Plan struct {
	Scenario
	Cells []Cell
	// Narrowed is set when the command line changed an axis, so that a threshold may have lost its cells.
	Narrowed bool
	// Notes are for the user, about the traces.
	Notes []string
}

// Cell is one point of the matrix.
type Cell struct {
	Labels Labels
	Setup  Setup
}

// whole checks, beside all else, what is the same for every cell.
type whole struct{ Scenario }

// Read reads a file whose traces are in dir. Each of sets is KEY=VALUE, or KEY=A,B for an axis.
func Read(file settings.File, dir string, sets []string) (*Plan, error) {
	if len(bytes.TrimSpace(file.Data)) == 0 {
		return nil, fmt.Errorf("%s is empty; bench show NAME prints a scenario to start from", file.Name)
	}
	var w whole
	if err := settings.Read(&w, file); err != nil {
		return nil, err
	}
	p := new(Plan)
	values, err := p.override(&w.Scenario, sets)
	layers := append([]settings.File{file}, values...)
	if err == nil {
		err = settings.Read(&p.Scenario, layers...)
	}
	if err != nil {
		return nil, fmt.Errorf("--set: %w", err)
	}
	all, err := w.labels()
	if err != nil {
		return nil, err
	}
	for _, labels := range all {
		var s Scenario
		err := settings.Read(&s, slices.Concat(layers, labels.values())...)
		if err == nil {
			err = p.load(&s.Setup, dir)
		}
		if err != nil {
			return nil, About(labels, err)
		}
		p.Cells = append(p.Cells, Cell{labels, s.Setup})
	}
	return p, nil
}

// About says which cell an error is of.
func About(labels Labels, err error) error {
	if len(labels) == 0 {
		return err
	}
	return fmt.Errorf("%v: %w", labels, err)
}

// load reads the traces of a cell.
func (p *Plan) load(s *Setup, dir string) error {
	notes, err := s.Load(dir)
	for i := range s.Groups {
		more, failed := s.Groups[i].Load(dir)
		notes = append(notes, more...)
		err = errors.Join(err, failed)
	}
	for _, note := range notes {
		if !slices.Contains(p.Notes, note) {
			p.Notes = append(p.Notes, note)
		}
	}
	return err
}

func (l Labels) values() (values []settings.File) {
	for _, key := range InOrder(slices.Collect(maps.Keys(l))) {
		values = append(values, conditions.Value(key, l[key]))
	}
	return values
}

// override changes s's axes, and gives the rest of sets as values.
func (p *Plan) override(s *Scenario, sets []string) (values []settings.File, err error) {
	for _, set := range sets {
		key, text, err := conditions.SplitSet(set)
		if err != nil {
			return nil, err
		}
		list := strings.Split(text, ",")
		if rank(key) < 0 || key == "settings" || strings.HasPrefix(text, "[") {
			list = []string{text}
		}
		if _, axis := s.Matrix[key]; axis || len(list) > 1 {
			s.Matrix[key], s.Also, p.Narrowed = list, nil, true
		} else {
			values = append(values, conditions.Value(key, text))
		}
	}
	return values, nil
}

// labels spreads the matrix out. The last axis varies fastest.
func (s *Scenario) labels() ([]Labels, error) {
	all := []Labels{{}}
	for _, axis := range InOrder(slices.Collect(maps.Keys(s.Matrix))) {
		if len(all)*len(s.Matrix[axis]) > maxCells {
			return nil, fmt.Errorf("the matrix has over %d cells; split it into several files", maxCells)
		}
		var longer []Labels
		for _, labels := range all {
			for _, value := range s.Matrix[axis] {
				longer = append(longer, labels.With(Labels{axis: value}))
			}
		}
		all = longer
	}
	var distinct []Labels
	seen := map[string]bool{}
	for _, labels := range append(all, s.Also...) {
		if name := plain(labels.lower().String()); !seen[name] {
			seen[name] = true
			distinct = append(distinct, labels.lower())
		}
	}
	return distinct, nil
}

// Check implements settings.Checker.
func (w *whole) Check(p *settings.Problems) {
	w.Scenario.Check(p)
	matrix := map[string][]string{}
	for _, axis := range slices.Sorted(maps.Keys(w.Matrix)) {
		values := w.Matrix[axis]
		for i := range values {
			if err := settings.Read(new(Setup), conditions.Value(axis, values[i])); err != nil {
				p.At(&values[i], "%v", err)
				break
			}
		}
		if len(values) == 0 {
			p.At(&w.Matrix, "%s has no values", axis)
		}
		matrix[strings.ToLower(strings.TrimSpace(axis))] = values
	}
	for i := range w.Also {
		if err := settings.Read(new(Setup), w.Also[i].lower().values()...); err != nil {
			p.At(&w.Also[i], "%v", err)
		}
	}
	w.Matrix = matrix
	cells, err := w.labels()
	if err != nil {
		p.At(&w.Matrix, "%v", err)
	} else {
		w.checkMatches(p, cells)
	}
}

// checkMatches refuses a threshold that could never fail.
func (w *whole) checkMatches(p *settings.Problems, cells []Labels) {
	rows := cells
	for _, g := range w.Groups {
		for _, c := range cells {
			rows = append(rows, c.With(Labels{GroupLabel: g.Name}))
		}
	}
	check := func(at any, part Labels) {
		if !slices.ContainsFunc(rows, func(l Labels) bool { return l.Has(part) }) {
			p.At(at, "no cell has %v; name axes of the matrix, with values as it writes them", part)
		}
	}
	for i := range w.Thresholds {
		t := &w.Thresholds[i]
		check(t, t.Where)
		if len(t.Against) > 0 {
			check(t, t.Where.With(t.Against))
		}
	}
	if w.Ratio != nil {
		check(w.Ratio, w.Ratio.Against)
	}
}
