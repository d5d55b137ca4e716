package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/bench/internal/scenario"
)

// rule is how carriers are ranked in one kind of scenario.
type rule struct {
	// limits are what a playable carrier keeps within.
	limits []limit
	// order has the figures that decide, the weightiest first.
	order []string
}

type limit struct {
	figure string
	most   float64
}

func ruleFor(kind string) rule {
	noErrors := limit{"errors", 0}
	switch kind {
	case scenario.Play:
		return rule{
			limits: []limit{noErrors, {"input_delay_ms_p99", 500}, {"frozen_pct", 5}, {"rows_missing_pct", 5}},
			order: []string{
				"input_delay_ms_p99", "row_age_ms_p99", "frozen_pct", "drawn_error_p99", "event_delay_ms_p99",
				"input_delay_ms_p50", "down_bytes_per_tick",
			},
		}
	case scenario.Packets:
		return rule{
			limits: []limit{noErrors},
			order:  []string{"down_delay_ms_p99", "up_delay_ms_p99", "reliable_delay_ms_p99", "down_lost_pct", "down_bytes_per_tick"},
		}
	case scenario.Capacity:
		return rule{limits: []limit{noErrors}, order: []string{"players_per_core", "cpu_us_per_player_tick"}}
	case scenario.Flood:
		return rule{limits: []limit{noErrors}, order: []string{"server_cpu_pct", "late_inputs_pct"}}
	case scenario.Idle:
		return rule{order: []string{"connection_kb", "connection_cpu_us_per_s"}}
	}
	return rule{limits: []limit{noErrors}, order: []string{"cpu_us_per_player_tick", "room_kb"}}
}

// String states the rule to the reader.
func (u rule) String() string {
	text := "The rule: "
	if len(u.limits) > 0 {
		var limits []string
		for _, l := range u.limits {
			limits = append(limits, l.figure+" is over "+number(l.most))
		}
		text += "a carrier is not playable if " + list(limits, "or") + ". "
	}
	return text + fmt.Sprintf("Carriers drop out as they fall behind the best in %s. "+
		"They tie if their seeds' ranges overlap, or their medians are within %d%% or too close to matter.",
		strings.Join(u.order, ", then "), tiePercent)
}

// choice is the rule's outcome among rows that differ in their carrier alone.
type choice struct {
	// picked has several rows if they tie.
	picked     []*results.Row
	unplayable bool
	reasons    []string
}

func (u rule) choose(rows []*results.Row) (c choice) {
	for _, row := range rows {
		if faults := u.faults(row); len(faults) > 0 {
			c.reasons = append(c.reasons, fmt.Sprintf("%s is not playable: %s.", carrierOf(row), strings.Join(faults, "; ")))
		} else {
			c.picked = append(c.picked, row)
		}
	}
	if len(c.picked) == 0 {
		c.unplayable = true
		c.picked = slices.Clone(rows)
	}
	field := slices.Clone(c.picked)
	for _, name := range u.order {
		c.narrow(name)
	}
	if len(rows) == 1 {
		c.reasons = append(c.reasons, "No other carrier for these clients was measured.")
	}
	for _, name := range u.order {
		c.concede(name, field)
	}
	return c
}

func (u rule) faults(row *results.Row) (faults []string) {
	if row.Figures[u.order[0]] == nil {
		faults = append(faults, u.order[0]+" could not be measured")
	}
	for _, l := range u.limits {
		if s := row.Figures[l.figure]; s != nil && s.Median > l.most {
			faults = append(faults, fmt.Sprintf("%s is %s, over %s", l.figure, quote(s), number(l.most)))
		}
	}
	return faults
}

// narrow drops the rows that are behind in a figure. One that lacks it stays, since nothing is known against it.
func (c *choice) narrow(name string) {
	f, _ := figure.Find(name)
	ahead, behind := leaders(f, c.picked)
	switch {
	case len(behind) > 0:
		c.reasons = append(c.reasons, fmt.Sprintf("%s: %s, ahead of %s.", f.Meaning, values(ahead, name), values(behind, name)))
	case len(ahead) > 1:
		c.reasons = append(c.reasons, fmt.Sprintf("%s: a tie of %s.", f.Meaning, values(ahead, name)))
	}
	c.picked = slices.DeleteFunc(c.picked, func(row *results.Row) bool { return slices.Contains(behind, row) })
}

// concede names a figure in which a carrier that dropped out is better than all that were picked.
func (c *choice) concede(name string, field []*results.Row) {
	f, _ := figure.Find(name)
	ahead, behind := leaders(f, field)
	if slices.ContainsFunc(c.picked, func(row *results.Row) bool { return !slices.Contains(behind, row) }) {
		return
	}
	c.reasons = append(c.reasons, fmt.Sprintf("Against the pick: %s: %s, ahead of %s.", f.Meaning, values(ahead[:1], name), values(c.picked, name)))
}

// String is the choice in a few words.
func (c choice) String() string {
	var names []string
	for _, row := range c.picked {
		names = append(names, carrierOf(row))
	}
	text := list(names, "or")
	if len(names) > 1 {
		text += ", which tie"
	}
	if c.unplayable {
		return "none is playable; the least bad is " + text
	}
	return text
}

func modelled(row *results.Row) bool { return strings.HasSuffix(row.Path, figure.StallModel) }

func carrierOf(row *results.Row) string {
	name := strings.ToLower(row.Labels[carrierAxis])
	if modelled(row) {
		return name + " (modelled)"
	}
	return name
}

func quote(s *results.Spread) string {
	median, spread := cell(s)
	return strings.TrimSpace(median + " " + spread)
}

func values(rows []*results.Row, name string) string {
	var parts []string
	for _, row := range rows {
		parts = append(parts, carrierOf(row)+" "+quote(row.Figures[name]))
	}
	return list(parts, "and")
}

func list(parts []string, conjunction string) string {
	last := len(parts) - 1
	if last < 1 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:last], ", ") + " " + conjunction + " " + parts[last]
}
