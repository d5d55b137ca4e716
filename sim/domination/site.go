package domination

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/sim"
)

// Site is a control point as the map gives it: its own Area, and those of Also.
type Site struct {
	ID string `json:"id" range:"1..16" required:"true"`
	Area
	Also []Area `json:"also" range:"..8"`
	// LineOfSight counts only those with no wall between them and Center.
	LineOfSight bool `json:"line_of_sight"`
	// Threshold is the progress at which it is owned. Speed is progress a second, and Weight score a second.
	Threshold  sim.Milli  `json:"threshold" range:"0.001..1000"`
	Speed      sim.Milli  `json:"speed" range:"0.001..1000"`
	Weight     sim.Milli  `json:"weight" range:"0..100"`
	Activation Activation `json:"activation"`
}

// Defaults gives a point the figures that it has unless its map says otherwise.
func (s *Site) Defaults() {
	s.Threshold = 100_000
	s.Speed = 4000
	s.Weight = 1000
	s.Activation = Activation{Mode: always}
}

// Area is a polygon if it has one. Otherwise it is a circle, or with Inner a ring.
type Area struct {
	Center  sim.Vec2   `json:"center"`
	Radius  sim.Milli  `json:"radius" range:"0..64"`
	Inner   sim.Milli  `json:"inner" range:"0..64"`
	Polygon []sim.Vec2 `json:"polygon" range:"..32"`
}

func (a *Area) covers(at sim.Vec2, padding int32) bool {
	if len(a.Polygon) > 0 {
		return sim.InPolygon(a.Polygon, at, padding)
	}
	hole := int64(max(int32(a.Inner)-padding, 0))
	return a.Center.Within(at, int32(a.Radius)+padding) && a.Center.Dist2(at) >= hole*hole
}

// widen grows a box to hold the area.
func (a *Area) widen(b sim.Box) sim.Box {
	corners := a.Polygon
	if len(corners) == 0 {
		square := sim.Box{Min: a.Center, Max: a.Center}.Grow(int32(a.Radius))
		corners = []sim.Vec2{square.Min, square.Max}
	}
	for _, c := range corners {
		b.Min = sim.Vec2{X: min(b.Min.X, c.X), Y: min(b.Min.Y, c.Y)}
		b.Max = sim.Vec2{X: max(b.Max.X, c.X), Y: max(b.Max.Y, c.Y)}
	}
	return b
}

func (s *Site) bounds() sim.Box {
	b := s.widen(sim.Box{Min: s.Center, Max: s.Center})
	for i := range s.Also {
		b = s.Also[i].widen(b)
	}
	return b
}

// holds reports whether a place is in a point, on walkable ground.
func (m *Map) holds(s *Site, at sim.Vec2, padding int32) bool {
	in := s.covers(at, padding) || slices.ContainsFunc(s.Also, func(a Area) bool { return a.covers(at, padding) })
	return in && m.baked.walls.Free(at, 0) && (!s.LineOfSight || m.clear(at, s.Center))
}

// inside reports whether a player at a place is in the point with an index.
func (m *Map) inside(index int, at sim.Vec2) bool {
	return m.baked.sites[index].bounds.Contains(at) && m.holds(&m.Points[index], at, int32(m.Presence.Padding))
}

// Activation says when a point is active. A map file writes "always", "[0-180s]", "rotate:90s", "random" or
// "random:90s".
type Activation struct {
	// Mode is "always", "window", "rotate" or "random". Points of the same Mode and Every take turns, or are drawn from.
	Mode  string     `json:"mode"`
	From  sim.Millis `json:"from"`
	To    sim.Millis `json:"to"`
	Every sim.Millis `json:"every"`
}

const (
	always = "always"
	window = "window"
	rotate = "rotate"
	random = "random"

	longestPeriod sim.Millis = 2 * 60 * 60 * 1000
)

// SetText reads an activation, for package settings.
func (a *Activation) SetText(text string) error {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	mode, every, timed := strings.Cut(text, ":")
	read, ok := Activation{Mode: mode}, false
	switch {
	case strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"):
		from, to, _ := strings.Cut(text[1:len(text)-1], "-")
		if strings.Trim(from, "0123456789.") == "" && from != "" {
			from += strings.TrimLeft(to, "0123456789.")
		}
		read.Mode = window
		ok = read.From.SetText(from) == nil && read.To.SetText(to) == nil && read.From < read.To && read.To <= longestPeriod
	case timed && (mode == rotate || mode == random):
		ok = read.Every.SetText(every) == nil && read.Every >= 1000 && read.Every <= longestPeriod
	case !timed:
		ok = mode == always || mode == random
	}
	if !ok {
		return errors.New(`"always", a window such as "[0-180s]", "rotate:90s", "random" or "random:90s", ` +
			"with a period from 1s to 2h")
	}
	*a = read
	return nil
}

// String writes what SetText reads.
func (a Activation) String() string {
	switch {
	case a.Mode == window:
		return fmt.Sprintf("[%v-%v]", a.From, a.To)
	case a.Every > 0:
		return fmt.Sprintf("%s:%v", a.Mode, a.Every)
	}
	return a.Mode
}
