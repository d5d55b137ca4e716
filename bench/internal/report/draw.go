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
	Stripes       []stripe
	Dots          []dot
	Texts         []text
}

type stroke struct{ Class, Colour, Points string }

type dot struct {
	X, Y, Radius int
	Colour, Tip  string
}

type text struct {
	X, Y         int
	Anchor, Text string
}

func points(xy ...float64) string {
	var text strings.Builder
	for _, n := range xy {
		fmt.Fprintf(&text, "%.1f ", n)
	}
	return text.String()
}

func (d *drawing) stroke(class, colour string, xy ...float64) {
	d.Strokes = append(d.Strokes, stroke{class, colour, points(xy...)})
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

// Drawings gives the chart's panels of lines.
func (c chart) Drawings() (all []drawing) {
	for _, p := range c.Panels {
		if !p.bars {
			all = append(all, p.drawLines(roundTicks(c.top())))
		}
	}
	return all
}

func (p *panel) drawLines(levels []tick) drawing {
	// A panel fits a phone's screen as it is, since scaling would shrink its labels.
	const width, height = 342, 220
	const left, right, above, below = 46, 24, 12, 38
	d := drawing{Title: p.title, Width: width, Height: height}
	ticks := p.ticks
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
	lines := make([][]pixel, len(p.series))
	for i, s := range p.series {
		for _, at := range s.points {
			lines[i] = append(lines[i], pixel{x(at.x), y(at.y)})
		}
	}
	for i, s := range slices.Backward(p.series) {
		d.line(s, x, y)
		d.stripes(lines, i, colour(s.colour))
		d.dots(lines, i, s)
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
	var line, band []float64
	for _, at := range s.points {
		line = append(line, x(at.x), y(at.y))
		band = append(band, x(at.x), y(at.high))
	}
	for _, at := range slices.Backward(s.points) {
		band = append(band, x(at.x), y(at.low))
	}
	d.stroke("band", colour(s.colour), band...)
	d.stroke("line", colour(s.colour), line...)
}

func (d *drawing) dots(lines [][]pixel, i int, s *series) {
	const mostDots = 20
	if len(s.points) > mostDots {
		return
	}
	for k, at := range s.points {
		centre := lines[i][k]
		tip := fmt.Sprintf("%s %s (%s to %s)", s.name, number(at.y), number(at.low), number(at.high))
		d.Dots = append(d.Dots, dot{int(math.Round(centre.x)), int(math.Round(centre.y)), radius(lines, i, centre), colour(s.colour), tip})
	}
}
