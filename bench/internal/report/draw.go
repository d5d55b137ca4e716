package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// palette is Okabe and Ito's, whose colours stay apart for readers who are colour-blind, with grey for its yellow.
func palette() []string {
	return []string{"#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8c8c8c", "#000000"}
}

func colour(i int) string { return palette()[i%len(palette())] }

// drawing is a panel as shapes, which the page's template writes as SVG.
type drawing struct {
	Title         string
	Width, Height int
	Strokes       []stroke
	Dots          []dot
	Texts         []text
}

type stroke struct{ Class, Colour, Points string }

type dot struct {
	X, Y        int
	Colour, Tip string
}

type text struct {
	X, Y         int
	Anchor, Text string
}

func (d *drawing) stroke(class, colour string, xy ...float64) {
	var points strings.Builder
	for _, n := range xy {
		fmt.Fprintf(&points, "%.1f ", n)
	}
	d.Strokes = append(d.Strokes, stroke{class, colour, points.String()})
}

func (d *drawing) text(x, y float64, anchor, s string) {
	d.Texts = append(d.Texts, text{int(x), int(y), anchor, s})
}

// roundTicks are a few round numbers from 0 up to at least top.
func roundTicks(top float64) (ticks []tick) {
	step := math.Pow(10, math.Floor(math.Log10(max(top, 1e-3)/7)))
	for _, factor := range []float64{2, 2.5, 2} {
		if top/step > 7 {
			step *= factor
		}
	}
	for i := 0.0; i < 2 || (i-1)*step < top; i++ {
		ticks = append(ticks, tick{i * step, number(i * step)})
	}
	return ticks
}

// Drawings gives the chart's panels.
func (c chart) Drawings() (all []drawing) {
	for _, p := range c.Panels {
		if p.bars {
			all = append(all, p.drawBars(c.top()))
		} else {
			all = append(all, p.drawLines(roundTicks(c.top()), len(c.Panels)))
		}
	}
	return all
}

func (p *panel) drawBars(top float64) drawing {
	const width, row, letter, valueRoom = 560, 22.0, 6.3, 50
	d, left := drawing{Width: width, Height: row*len(p.series) + 4}, 0.0
	for _, s := range p.series {
		left = min(max(left, 12+letter*float64(len([]rune(s.name)))), width/2)
	}
	x := func(value float64) float64 { return left + max(value, 0)/top*(width-left-valueRoom) }
	for i, s := range p.series {
		at, y := s.points[0], row*(float64(i)+.5)+2
		d.text(left-8, y+4, "end", s.name)
		d.stroke("bar", colour(s.colour), left, y, x(at.y), y)
		if at.low != at.high {
			d.stroke("range", "#222", x(at.low), y-3, x(at.low), y+3, x(at.low), y, x(at.high), y, x(at.high), y-3, x(at.high), y+3)
		}
		d.text(x(at.high)+6, y+4, "start", number(at.y))
	}
	d.stroke("axis", "", left, 0, left, float64(d.Height))
	return d
}

func (p *panel) drawLines(levels []tick, panels int) drawing {
	const left, right, above, below, height = 42, 20, 10, 38, 220
	d, ticks := drawing{Title: p.title, Width: 1152/min(max(panels, 2), 4) - 16, Height: height}, p.ticks
	var last float64
	for _, s := range p.series {
		slices.SortFunc(s.points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
		last = max(last, s.points[len(s.points)-1].x)
	}
	if len(ticks) == 0 {
		ticks = roundTicks(last)
	}
	slices.SortFunc(ticks, func(a, b tick) int { return cmp.Compare(a.at, b.at) })
	first, span := ticks[0].at, cmp.Or(ticks[len(ticks)-1].at-ticks[0].at, 1)
	x := func(at float64) float64 { return left + (at-first)/span*float64(d.Width-left-right) }
	y := func(at float64) float64 {
		return height - below - max(at, 0)/levels[len(levels)-1].at*(height-above-below)
	}
	for _, t := range levels {
		d.stroke("grid", "", left, y(t.at), float64(d.Width-right), y(t.at))
		d.text(left-6, y(t.at)+4, "end", t.text)
	}
	free := 0.0
	for _, t := range ticks {
		if half := 3.5 * float64(len(t.text)); x(t.at)-half >= free {
			d.text(x(t.at), height-below+16, "middle", t.text)
			free = x(t.at) + half
		}
	}
	d.text(x(first+span/2), height-5, "middle", withUnit(p.x))
	for _, s := range slices.Backward(p.series) {
		d.line(s, x, y)
	}
	return d
}

func withUnit(axis string) string {
	if slices.Contains([]string{"loss", "reorder", "duplicate"}, axis[strings.LastIndex(axis, ".")+1:]) {
		return axis + " (%)"
	}
	return axis
}

// line draws a series over a band from its least seed to its greatest.
func (d *drawing) line(s *series, x, y func(float64) float64) {
	const mostDots = 20
	var line, band []float64
	for _, at := range s.points {
		line, band = append(line, x(at.x), y(at.y)), append(band, x(at.x), y(at.high))
		if len(s.points) <= mostDots {
			tip := fmt.Sprintf("%s %s (%s to %s)", s.name, number(at.y), number(at.low), number(at.high))
			d.Dots = append(d.Dots, dot{int(math.Round(x(at.x))), int(math.Round(y(at.y))), colour(s.colour), tip})
		}
	}
	for _, at := range slices.Backward(s.points) {
		band = append(band, x(at.x), y(at.low))
	}
	d.stroke("band", colour(s.colour), band...)
	d.stroke("line", colour(s.colour), line...)
}
