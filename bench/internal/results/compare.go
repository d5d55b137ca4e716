package results

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/scenario"
)

// Change is a figure that differs between two runs.
type Change struct {
	Labels        scenario.Labels
	Figure        string
	Before, After float64
	Worse         bool
}

// Comparison is how a run differs from an earlier one.
type Comparison struct {
	// Changes are those among the Compared figures, which both runs have with one meaning.
	Changes  []Change
	Compared int
	// Missing names what only the first run has.
	Missing []string
	// Redefined says which figures were not judged, and why.
	Redefined []string
}

// Compare lists the figures whose medians differ by more than a share, and whose spreads over the seeds do not overlap.
func Compare(before, after *Results, share float64) (c Comparison) {
	for _, old := range before.Rows {
		row := after.Find(old.Labels)
		switch {
		case row == nil || row.Path != old.Path:
			c.Missing = append(c.Missing, fmt.Sprintf("%v (%s)", old.Labels, old.Path))
			continue
		case before.Version != after.Version && (old.BandwidthChanges || row.BandwidthChanges):
			c.redefine(strings.TrimSpace(fmt.Sprint("every figure ", old.Labels)),
				"the link's bandwidth changes, and version 1 drained a queue at the rate at which it was filled")
			continue
		}
		for _, name := range inOrder(old.Figures) {
			if why := redefinition(before, after, name); why != "" {
				c.redefine(name, why)
			} else {
				c.judge(&old, row, name, share)
			}
		}
	}
	return c
}

// inOrder lists the known figures of a row as they are shown, each followed by those of its tables.
func inOrder(figures map[string]*Spread) (names []string) {
	sorted := slices.Sorted(maps.Keys(figures))
	for _, f := range figure.All() {
		for _, full := range sorted {
			if name, _ := figure.Split(full); name == f.Name && figures[full] != nil {
				names = append(names, full)
			}
		}
	}
	return names
}

func (c *Comparison) redefine(what, why string) {
	if text := what + ": " + why; !slices.Contains(c.Redefined, text) {
		c.Redefined = append(c.Redefined, text)
	}
}

func (c *Comparison) judge(old, row *Row, full string, share float64) {
	name, table := figure.Split(full)
	f, _ := figure.Find(name)
	a, b := old.Figures[full], row.Figures[full]
	// A table has figures only if a match had rows of it.
	if b == nil && table == "" {
		c.Missing = append(c.Missing, fmt.Sprintf("%v: %s", old.Labels, name))
	}
	if b == nil || f.Worse == 0 {
		return
	}
	c.Compared++
	moved := b.Median - a.Median
	if math.Abs(moved) > max(f.Noise, share*math.Abs(a.Median)) && (b.Min > a.Max || b.Max < a.Min) {
		c.Changes = append(c.Changes, Change{old.Labels, full, a.Median, b.Median, moved*float64(f.Worse) > 0})
	}
}

// redefinition says how a figure's meaning differs between two runs, or is "".
func redefinition(before, after *Results, name string) string {
	if before.Version == after.Version {
		return ""
	}
	if name == "ratio" {
		name, _, _ = strings.Cut(before.Ratio, " ")
	}
	play := before.Kind == scenario.Play
	switch {
	case strings.HasPrefix(name, "input_delay_ms"), name == "late_inputs_pct" && play:
		return "version 1 left out the inputs that never took effect"
	case strings.HasPrefix(name, "state_age_ms"), strings.HasPrefix(name, "event_delay_ms"):
		return "version 1 took it from the client's estimate, and not from the trial's clock"
	case strings.HasPrefix(name, "reliable_delay_ms"):
		return "version 1 left out the messages that never arrived"
	case name == "resends_per_s" && slices.ContainsFunc(slices.Concat(before.Rows, after.Rows), groupWithChangingBandwidth):
		return "it is counted over all groups, and the bandwidth of one changes"
	case name == "frames_missed_pct" && !play:
		return "version 1 estimated the frames that were due, and did not count them"
	}
	return ""
}

func groupWithChangingBandwidth(row Row) bool {
	return row.BandwidthChanges && row.Labels[scenario.GroupLabel] != ""
}
