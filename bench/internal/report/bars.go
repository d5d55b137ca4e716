package report

import "fmt"

// bar is laid out by the page, not drawn, so that its name wraps and keeps its size on a narrow screen.
type bar struct {
	Name, Value, Colour string
	// These are shares of the chart's width.
	Length, Low, High string
}

// Bars gives the chart's bars, if it has no lines.
func (c chart) Bars() (all []bar) {
	top := c.top()
	share := func(value float64) string { return fmt.Sprintf("%.1f%%", 100*max(value, 0)/top) }
	for _, p := range c.Panels {
		if !p.bars {
			continue
		}
		for _, s := range p.series {
			at := s.points[0]
			all = append(all, bar{s.name, number(at.y), colour(s.colour), share(at.y), share(at.low), share(at.high)})
		}
	}
	return all
}
