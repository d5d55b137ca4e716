package report

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/tools/conditions"
)

const (
	// maxPanels and maxBars keep a huge matrix from making a page that no one can read. Its table has every row.
	maxPanels = 24
	maxBars   = 120
)

// chart is one figure, in panels that share a scale and a legend.
type chart struct {
	Title  string
	Legend []string
	Panels []*panel
}

// panel has lines, or bars with one point each.
type panel struct {
	title, x string
	bars     bool
	// ticks are the matrix's own values, if x is one of its axes.
	ticks  []tick
	series []*series
}

type tick struct {
	at   float64
	text string
}

type series struct {
	name   string
	colour int
	points []point
}

type point struct{ x, y, low, high float64 }

// position reads a label as a place on an axis.
func position(label string) (float64, bool) {
	var percent conditions.Percent
	var rate conditions.Rate
	var size conditions.Size
	if percent.SetText(label) == nil {
		return float64(percent), true
	}
	if d, err := time.ParseDuration(label); err == nil {
		return d.Seconds(), true
	}
	if rate.SetText(label) == nil && rate > 0 {
		return float64(rate), true
	}
	err := size.SetText(label)
	return float64(size), err == nil
}

// plan says what each axis of the matrix becomes. x is the numeric one with the most values, if that has three.
type plan struct{ x, colour string }

func planFor(r *results.Results) (p plan) {
	most := 2
	for _, axis := range r.Axes {
		values, numeric := map[string]bool{}, true
		for _, row := range r.Rows {
			_, ok := position(row.Labels[axis])
			values[row.Labels[axis]], numeric = true, numeric && ok
		}
		if numeric && len(values) > most {
			p.x, most = axis, len(values)
		} else if len(values) > 1 && len(values) <= len(palette()) {
			p.colour = axis
		}
	}
	return p
}

func without(l scenario.Labels, axes ...string) string {
	l = maps.Clone(l)
	for _, axis := range axes {
		delete(l, axis)
	}
	return l.String()
}

// line finds or makes a series, and its panel. It is nil once there are too many panels.
func (c *chart) line(title, name string, fresh panel) (*panel, *series) {
	i := slices.IndexFunc(c.Panels, func(p *panel) bool { return p.title == title })
	if i < 0 && len(c.Panels) == maxPanels {
		return nil, nil
	} else if i < 0 {
		fresh.title, i, c.Panels = title, len(c.Panels), append(c.Panels, &fresh)
	}
	if !slices.Contains(c.Legend, name) {
		c.Legend = append(c.Legend, name)
	}
	p := c.Panels[i]
	j := slices.IndexFunc(p.series, func(s *series) bool { return s.name == name })
	if j < 0 || p.bars {
		j = len(p.series)
		p.series = append(p.series, &series{name: name, colour: slices.Index(c.Legend, name)})
	}
	return p, p.series[j]
}

// seriesName warns of figures that come from the stall model.
func (p plan) seriesName(row *results.Row) string {
	if name := row.Labels[p.colour]; p.colour == "carrier" && name == "websocket" && row.Path != "loopback" {
		return name + " (" + row.Path + ")"
	}
	return row.Labels[p.colour]
}

func (p plan) figureChart(r *results.Results, name string) chart {
	f, _ := figure.Find(name)
	c := chart{Title: f.Meaning}
	if name == "ratio" {
		c.Title = r.Ratio
	}
	for i := range r.Rows {
		row := &r.Rows[i]
		s := row.Figures[name]
		if s == nil {
			continue
		}
		at := point{y: s.Median, low: s.Min, high: s.Max}
		if p.x == "" && i < maxBars {
			_, bar := c.line("", p.seriesName(row), panel{bars: true})
			bar.name = cmp.Or(barName(r, row), "all players")
			bar.points = []point{at}
		} else if in, line := c.line(without(row.Labels, p.x, p.colour), p.seriesName(row), panel{x: p.x}); p.x != "" && in != nil {
			at.x, _ = position(row.Labels[p.x])
			line.points = append(line.points, at)
			if t := (tick{at.x, row.Labels[p.x]}); !slices.Contains(in.ticks, t) {
				in.ticks = append(in.ticks, t)
			}
		}
	}
	return c
}

// barName has each label's value, after its key if it is a bare number.
func barName(r *results.Results, row *results.Row) (name string) {
	for _, axis := range r.Axes {
		value := row.Labels[axis]
		if _, err := strconv.ParseFloat(value, 64); err == nil {
			value = axis + " " + value
		}
		if name != "" && value != "" {
			name += " · "
		}
		name += value
	}
	if modelled(row) {
		name += " (stall model)"
	}
	return name
}

func (p plan) curveChart(r *results.Results) (c chart) {
	for i := range r.Rows {
		row := &r.Rows[i]
		if row.Curve == nil || len(row.Curve.Points) == 0 {
			continue
		}
		c.Title = row.Curve.Y + ", with the first seed"
		if _, line := c.line(without(row.Labels, p.colour), p.seriesName(row), panel{x: row.Curve.X}); line != nil {
			for _, xy := range row.Curve.Points {
				line.points = append(line.points, point{xy[0], xy[1], xy[1], xy[1]})
			}
		}
	}
	return c
}

// charts plots each figure that is shown, unless it is zero throughout, and then the curves.
func charts(r *results.Results) (all []chart) {
	p := planFor(r)
	for _, name := range r.Shown {
		all = append(all, p.figureChart(r, name))
	}
	return slices.DeleteFunc(append(all, p.curveChart(r)), func(c chart) bool { return c.top() == 0 })
}

func (c *chart) top() (y float64) {
	for _, p := range c.Panels {
		for _, s := range p.series {
			for _, at := range s.points {
				y = max(y, at.high)
			}
		}
	}
	return y
}
