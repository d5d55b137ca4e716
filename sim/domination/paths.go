package domination

import "github.com/tickhold/tickhold/sim"

// The costs of a path are in fifths of a tile, which makes a diagonal a whole number too.
const (
	straightCost = 5
	diagonalCost = 7
	unreachable  = 1<<16 - 1
)

// bakedSite is what is worked out once for a point.
type bakedSite struct {
	// bounds contains every place that is inside.
	bounds sim.Box
	// spots are the middles of the open tiles that are inside.
	spots []sim.Vec2
	// steps is the cost of the way from each tile to the nearest spot.
	steps []uint16
	// peers is how many points have its activation, itself included, and place how many of them come before it.
	peers, place int32
}

func (m *Map) tile(at sim.Vec2) int32 {
	return sim.Clamp(at.Y/metre, 0, m.Size-1)*m.Size + sim.Clamp(at.X/metre, 0, m.Size-1)
}

func (m *Map) middle(tile int32) sim.Vec2 {
	return sim.Vec2{X: tile%m.Size*metre + metre/2, Y: tile/m.Size*metre + metre/2}
}

// freeTiles says of each tile whether a player fits in its middle. Those along the map's edge count as blocked, so
// every free tile has eight neighbours.
func (m *Map) freeTiles() []bool {
	free := make([]bool, m.Size*m.Size)
	for y := int32(1); y < m.Size-1; y++ {
		for tile := y*m.Size + 1; tile < (y+1)*m.Size-1; tile++ {
			free[tile] = m.baked.walls.Free(m.middle(tile), int32(m.Body.Radius))
		}
	}
	return free
}

func (m *Map) bakeSite(s *Site, free []bool) bakedSite {
	b := bakedSite{bounds: s.bounds().Grow(int32(m.Presence.Padding) + 1), steps: make([]uint16, len(free))}
	for i := range m.Points {
		if &m.Points[i] == s {
			b.place = b.peers
		}
		if m.Points[i].Activation == s.Activation {
			b.peers++
		}
	}
	var queue []int32
	for tile := range int32(len(free)) {
		b.steps[tile] = unreachable
		if at := m.middle(tile); free[tile] && b.bounds.Contains(at) && m.holds(s, at, 0) {
			b.steps[tile] = 0
			b.spots = append(b.spots, at)
			queue = append(queue, tile)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		tile := queue[0]
		for _, d := range compass() {
			next, cost := tile+d.Y*m.Size+d.X, int(b.steps[tile])+stepCost(d)
			if cost < int(b.steps[next]) && free[next] && free[tile+d.X] && free[tile+d.Y*m.Size] {
				b.steps[next] = uint16(cost)
				queue = append(queue, next)
			}
		}
	}
	return b
}

func compass() [8]sim.Vec2 {
	return [...]sim.Vec2{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}, {X: -1, Y: 1}}
}

func stepCost(d sim.Vec2) int {
	if d.X != 0 && d.Y != 0 {
		return diagonalCost
	}
	return straightCost
}

// downhill is the middle of the next tile on the way to a point, and the cost of the way through it. turn chooses
// among ways that are equally short.
func (m *Map) downhill(index int, from sim.Vec2, turn int32) (to sim.Vec2, cost int) {
	steps, ways := m.baked.sites[index].steps, compass()
	open := func(x, y int32) bool {
		return steps[m.tile(from.Add(sim.Vec2{X: x * metre, Y: y * metre}))] != unreachable
	}
	to, cost = from, unreachable
	astray := !open(0, 0)
	for i := range int32(len(ways)) {
		d := ways[(i+turn)&7]
		next := m.tile(from.Add(d.Scale(metre, 1)))
		c := int(steps[next]) + stepCost(d)
		// From a blocked tile, a neighbour may lie across the wall.
		if c < cost && (astray && m.clear(from, m.middle(next)) || !astray && open(d.X, 0) && open(0, d.Y)) {
			to = m.middle(next)
			cost = c
		}
	}
	return to, cost
}
