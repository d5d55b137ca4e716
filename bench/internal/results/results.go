// Package results gathers trials into rows, judges them against thresholds and earlier runs, and keeps them on disk.
package results

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/sim/settings/userfile"
	"github.com/tickhold/tickhold/tools/bandwidth"
)

// Version is that of results.json.
const Version = 2

// Results is a whole run, as results.json holds it.
type Results struct {
	Version int       `json:"version"`
	Title   string    `json:"title"`
	About   string    `json:"about,omitempty"`
	Kind    string    `json:"kind"`
	Command string    `json:"command"`
	Machine string    `json:"machine"`
	Started time.Time `json:"started"`
	// Done of the Trials have been run.
	Done   int `json:"done"`
	Trials int `json:"trials"`
	// Axes are the keys of the rows' labels, and Shown the figures of the terminal's table.
	Axes  []string `json:"axes"`
	Shown []string `json:"shown"`
	// Ratio says what the figure of that name is.
	Ratio    string    `json:"ratio,omitempty"`
	Rows     []Row     `json:"rows"`
	Verdicts []Verdict `json:"thresholds"`
	Notes    []string  `json:"notes"`
	Failures []string  `json:"failures"`
	// Published is quoted from the scenario, and was not measured.
	Published *scenario.Published `json:"published,omitempty"`
}

// Row is one cell, or one group of its players.
type Row struct {
	Labels scenario.Labels `json:"labels"`
	Path   string          `json:"path"`
	// BandwidthChanges is set if that of the players' link does during a trial. Version 1 does not say.
	BandwidthChanges bool `json:"bandwidth_changes,omitempty"`
	// Figures has those of single tables too, named by figure.OfTable.
	Figures map[string]*Spread `json:"figures"`
	// Curve is the first seed's.
	Curve *figure.Curve `json:"curve,omitempty"`
	// Bandwidth is summed over the seeds.
	Bandwidth *bandwidth.Profile `json:"bandwidth,omitempty"`
}

// Spread is a figure over the seeds.
type Spread struct {
	Median float64   `json:"median"`
	Min    float64   `json:"min"`
	Max    float64   `json:"max"`
	Seeds  []float64 `json:"seeds"`
}

// Add takes one more value.
func (s *Spread) Add(value float64) {
	s.Seeds = append(s.Seeds, round(value))
	sorted, n := slices.Sorted(slices.Values(s.Seeds)), len(s.Seeds)
	s.Min, s.Median, s.Max = sorted[0], round((sorted[(n-1)/2]+sorted[n/2])/2), sorted[n-1]
}

func round(x float64) float64 { return math.Round(x*1000) / 1000 }

// Add takes a cell's outcomes, in the order of their seeds.
func (r *Results) Add(labels scenario.Labels, outcomes []figure.Outcome) {
	first := len(r.Rows)
	for _, o := range outcomes {
		for i, g := range o.Groups {
			if first+i == len(r.Rows) {
				r.addRow(labels, o.Path, g)
			}
			r.Rows[first+i].addBandwidth(g.Bandwidth)
			figures := r.Rows[first+i].Figures
			for name, value := range g.Values {
				if figures[name] == nil {
					figures[name] = new(Spread)
				}
				figures[name].Add(value)
			}
		}
		if o.Settings != "" && !slices.Contains(r.Notes, o.Settings) {
			r.Notes = append(r.Notes, o.Settings)
		}
		for _, note := range o.Notes {
			if len(labels) > 0 {
				note = labels.String() + ": " + note
			}
			if !slices.Contains(r.Notes, note) {
				r.Notes = append(r.Notes, note)
			}
		}
	}
}

func (r *Results) addRow(labels scenario.Labels, path string, g figure.Group) {
	if g.Name != "" {
		labels = labels.With(scenario.Labels{scenario.GroupLabel: g.Name})
	}
	r.Rows = append(r.Rows, Row{Labels: labels, Path: path, BandwidthChanges: g.BandwidthChanges, Figures: map[string]*Spread{}, Curve: g.Curve})
	r.Axes = slices.Compact(scenario.InOrder(slices.AppendSeq(r.Axes, maps.Keys(labels))))
}

func (row *Row) addBandwidth(p *bandwidth.Profile) {
	if p == nil {
		return
	}
	if row.Bandwidth == nil {
		row.Bandwidth = new(bandwidth.Profile)
	}
	row.Bandwidth.Add(p)
}

// Find gives the row with exactly these labels, or nil.
func (r *Results) Find(labels scenario.Labels) *Row {
	if i := slices.IndexFunc(r.Rows, func(row Row) bool { return row.Labels.Is(labels) }); i >= 0 {
		return &r.Rows[i]
	}
	return nil
}

// Measured lists the figures that any row has, in the order in which they are shown.
func (r *Results) Measured() (names []string) {
	for _, f := range figure.All() {
		if slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Figures[f.Name] != nil }) {
			names = append(names, f.Name)
		}
	}
	return names
}

// maxFileMB bounds a file of results.
const maxFileMB = 256

// Read reads a results.json, or that of a folder.
func Read(path string) (*Results, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "results.json")
	}
	data, err := userfile.ReadText(path, maxFileMB)
	if err != nil {
		return nil, err
	}
	r := new(Results)
	if err := json.Unmarshal(data, r); err != nil {
		return nil, fmt.Errorf("%s is not a bench's results.json: %w", path, err)
	}
	if r.Version < 1 || r.Version > Version {
		return nil, fmt.Errorf("%s has version %d; this build reads versions 1 to %d", path, r.Version, Version)
	}
	return r, nil
}
