package sim

import "slices"

// PathMargin is how much wider than it needs a path rounds a corner, so that a body which strays a little still fits.
const PathMargin = 200

const unreached = 1 << 30

// Paths finds shortest ways between walls for bodies of one radius, by A* over the corners of the boxes. Making it
// costs the square of their number, so a game bakes it with its map. It never changes, and rooms may share it.
type Paths struct {
	walls   *Walls
	radius  int32
	corners []Vec2
	// links lists, for each corner, those that a body can walk straight to.
	links [][]int32
}

// NewPaths joins the corners of walls. A way between two boxes needs PathMargin to spare on each side.
func NewPaths(walls *Walls, radius int32) *Paths {
	p, wide := &Paths{walls: walls, radius: radius}, radius+PathMargin
	for _, box := range walls.boxes {
		b := box.Grow(wide)
		for _, c := range [...]Vec2{b.Min, {b.Max.X, b.Min.Y}, b.Max, {b.Min.X, b.Max.Y}} {
			if walls.Free(c, wide) {
				p.corners = append(p.corners, c)
			}
		}
	}
	p.links = make([][]int32, len(p.corners))
	for i, a := range p.corners {
		for j, b := range p.corners[:i] {
			if _, hit := walls.Cast(a, b, wide); !hit {
				p.links[i], p.links[j] = append(p.links[i], int32(j)), append(p.links[j], int32(i))
			}
		}
	}
	return p
}

// Clear reports whether a body can walk straight from a to b.
func (p *Paths) Clear(a, b Vec2) bool {
	_, hit := p.walls.Cast(a, b, p.radius)
	return !hit
}

// Find gives the shortest way, with both its ends, or nil if there is none.
func (p *Paths) Find(from, to Vec2) []Vec2 {
	if !p.walls.Free(from, p.radius) || !p.walls.Free(to, p.radius) {
		return nil
	}
	if p.Clear(from, to) {
		return []Vec2{from, to}
	}
	first := int32(-1)
	_, next := p.search(to, func(c Vec2) int32 { return c.Sub(from).Len() }, func(corner, _ int32) bool {
		if p.Clear(from, p.corners[corner]) {
			first = corner
		}
		return first >= 0
	})
	if first < 0 {
		return nil
	}
	way := []Vec2{from}
	for c := first; c >= 0; c = next[c] {
		way = append(way, p.corners[c])
	}
	return append(way, to)
}

// search spreads from goal, settling corners in the order of their distance to it plus guess, until settle says
// that it is done. It gives each corner's distance, and the corner after it on the way to goal, or -1.
func (p *Paths) search(goal Vec2, guess func(Vec2) int32, settle func(corner, left int32) (done bool)) (left, next []int32) {
	n := len(p.corners)
	left = slices.Repeat([]int32{unreached}, n)
	next = slices.Repeat([]int32{-1}, n)
	guesses, settled := make([]int32, n), make([]bool, n)
	for i, c := range p.corners {
		guesses[i] = guess(c)
		if p.Clear(c, goal) {
			left[i] = c.Sub(goal).Len()
		}
	}
	for {
		best := -1
		for i := range n {
			if !settled[i] && left[i] < unreached && (best < 0 || left[i]+guesses[i] < left[best]+guesses[best]) {
				best = i
			}
		}
		if best < 0 || settle(int32(best), left[best]) {
			return left, next
		}
		settled[best] = true
		for _, i := range p.links[best] {
			if d := left[best] + p.corners[i].Sub(p.corners[best]).Len(); !settled[i] && d < left[i] {
				left[i], next[i] = d, int32(best)
			}
		}
	}
}

// Route leads to one goal from anywhere, so that a body needs no path in its row. It never changes.
type Route struct {
	paths *Paths
	goal  Vec2
	// stops holds the corners from which the goal can be reached, the nearest first.
	stops []routeStop
}

type routeStop struct {
	at   Vec2
	left int32
}

// To bakes the route to a goal.
func (p *Paths) To(goal Vec2) *Route {
	r := &Route{paths: p, goal: goal}
	p.search(goal, func(Vec2) int32 { return 0 }, func(corner, left int32) bool {
		r.stops = append(r.stops, routeStop{p.corners[corner], left})
		return false
	})
	return r
}

// Goal is where the route leads.
func (r *Route) Goal() Vec2 { return r.goal }

// Next is the place to walk straight to: the goal if nothing is in the way or no way leads there, and otherwise the
// first corner of the shortest way. It allocates nothing.
func (r *Route) Next(from Vec2) Vec2 {
	if r.paths.Clear(from, r.goal) {
		return r.goal
	}
	next, least := r.goal, int32(unreached)
	for _, s := range r.stops {
		if s.left >= least {
			break
		}
		if from.Within(s.at, least-s.left) && !from.Within(s.at, PathMargin) && r.paths.Clear(from, s.at) {
			next = s.at
			least = s.left + s.at.Sub(from).Len()
		}
	}
	return next
}
