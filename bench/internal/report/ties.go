package report

import (
	"math"
	"slices"
)

const (
	// hiddenWithin is the distance in pixels at which one line or dot covers another.
	hiddenWithin = 2.5
	// stripeLength is that of each line's turn, where several share a stretch.
	stripeLength = 7
	dotRadius    = 3
	ringWidth    = 2
)

type pixel struct{ x, y float64 }

func (p pixel) covers(other pixel) bool { return math.Hypot(p.x-other.x, p.y-other.y) < hiddenWithin }

// stripe is one line's share of a stretch that several lines have in common.
type stripe struct {
	Colour, Points   string
	Dash, Gap, Shift int
}

// sharing counts the lines that pass through all of the points, and those of them that come before line i.
func sharing(lines [][]pixel, i int, points ...pixel) (before, all int) {
	for j, line := range lines {
		misses := func(p pixel) bool { return !slices.ContainsFunc(line, p.covers) }
		if slices.ContainsFunc(points, misses) {
			continue
		}
		all++
		if j < i {
			before++
		}
	}
	return before, all
}

// stripes has lines take turns wherever one would hide another.
func (d *drawing) stripes(lines [][]pixel, i int, colour string) {
	for k := 1; k < len(lines[i]); k++ {
		from, to := lines[i][k-1], lines[i][k]
		before, all := sharing(lines, i, from, to)
		if all == 1 {
			continue
		}
		// The shift follows x, so that the turns go on across stretches that are shorter than a stripe.
		d.Stripes = append(d.Stripes, stripe{
			Colour: colour, Points: points(from.x, from.y, to.x, to.y),
			Dash: stripeLength, Gap: stripeLength * (all - 1), Shift: int(from.x) - stripeLength*before,
		})
	}
}

// radius makes a dot show as a ring around those that are drawn over it.
func radius(lines [][]pixel, i int, at pixel) int {
	before, _ := sharing(lines, i, at)
	return dotRadius + ringWidth*before
}
