package moba

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tickhold/tickhold/sim"
)

const (
	buildingsPerSide = 3
	// thinkEvery is the longest that a unit walks without looking around.
	thinkEvery sim.Millis = 300
	// linger is how long a corpse or a burst stays in the state, so that it outlasts a few lost frames.
	linger sim.Millis = 400
)

// baked is what all rooms of a map share, in ticks and millimetres.
type baked struct {
	rate          int32
	think, linger Time
	kinds         [kinds]figures
	abilities     [3]*Ability
	clearance     int32
	// sight is the longest of any kind, and bulk the largest radius of any kind that walks.
	sight, bulk int32

	// field contains the places that keep their clearance from the edge.
	field sim.Box
	walls *sim.Walls
	paths *sim.Paths
	lane  lane
	// sites is indexed by team, and by how many buildings stand behind.
	sites  [2][buildingsPerSide]site
	spawns [2]*sim.Route
	camps  []*sim.Route
}

type figures struct {
	hp, attack, armour, resist, xp int32
	// reach is from its centre to its victim's edge, and step how far it walks in a tick.
	radius, reach, sight, step int32
	period                     Time
	magical                    bool
}

// site is where a building stands.
type site struct {
	at   sim.Vec2
	kind Kind
	// along is the nearest place on the lane.
	along int32
	// spots are where attackers stand, those with the shortest walk first.
	spots []*sim.Route
}

func (b *baked) ticks(d sim.Millis) Time { return Time(d.Ticks(int(b.rate))) }

// Bake works out the walls, the lane and the routes.
func (m *Map) Bake() {
	b := m.measure()
	if _, ok := b.lane.bake(m, b); !ok {
		m.bakeErr = errors.New("moba: the map's lane is blocked")
		return
	}
	for team := range b.sites {
		b.spawns[team] = b.paths.To(m.Sides[team].Spawn)
		for i := range b.sites[team] {
			if !b.bakeSite(&b.sites[team][i], sim.Team(team)) {
				m.bakeErr = errors.New("moba: creeps cannot reach one of the map's buildings")
			}
		}
	}
	for _, camp := range m.Camps {
		b.camps = append(b.camps, b.paths.To(camp))
	}
	m.baked = b
}

// measure is the part of baking that cannot fail.
func (m *Map) measure() *baked {
	a := &m.Abilities
	b := &baked{
		rate: int32(m.TickRate), clearance: int32(m.Clearance),
		abilities: [...]*Ability{&a.Fireball.Ability, &a.Bolt.Ability, &a.Nova.Ability},
	}
	b.think = b.ticks(thinkEvery)
	b.linger = b.ticks(linger)
	for kind, s := range m.Units.all() {
		b.kinds[kind] = figures{
			hp: s.HP, attack: s.Attack, armour: s.Armour, resist: s.Resist, xp: s.Rewards,
			radius: int32(s.Radius), reach: int32(s.Radius + s.Range), sight: int32(s.Sight), step: int32(s.Speed) / b.rate,
			period: b.ticks(s.Period), magical: s.Type == "magical",
		}
		b.sight = max(b.sight, int32(s.Sight))
		if !Kind(kind).building() {
			b.bulk = max(b.bulk, int32(s.Radius))
		}
	}
	boxes := slices.Clone(m.Obstacles)
	for team, side := range m.Sides {
		b.sites[team] = [...]site{
			{at: side.Base, kind: KindBase}, {at: side.Towers[1], kind: KindTower}, {at: side.Towers[0], kind: KindTower},
		}
		for _, s := range b.sites[team] {
			boxes = append(boxes, square(s.at, b.kinds[s.kind].radius))
		}
	}
	b.field = sim.Box{Max: m.Size}.Grow(1 - b.clearance)
	b.walls = sim.NewWalls(m.Size, boxes)
	b.paths = sim.NewPaths(b.walls, b.clearance)
	return b
}

func square(centre sim.Vec2, half int32) sim.Box { return sim.Box{Min: centre, Max: centre}.Grow(half) }

// standOff is how far from a building's wall its attackers stand.
func (b *baked) standOff() int32 { return b.clearance + sim.PathMargin }

// bakeSite rings a building with spots, and keeps those that A* reaches from where its attackers come.
func (b *baked) bakeSite(s *site, team sim.Team) bool {
	const perSide, approach, kept = 3, 6000, 8
	s.along = b.lane.locate(s.at)
	from := b.lane.at(s.along+approach*forward(team), 0)
	half := b.kinds[s.kind].radius + b.standOff()
	type spot struct {
		at   sim.Vec2
		walk int32
	}
	var spots []spot
	for i := range int32(perSide) {
		offset := sim.Vec2{X: half, Y: half - 2*half*i/perSide}
		for range 4 {
			if way := b.paths.Find(from, s.at.Add(offset)); way != nil {
				spots = append(spots, spot{s.at.Add(offset), length(way)})
			}
			offset = leftOf(offset)
		}
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(a.walk, b.walk) })
	for _, spot := range spots[:min(kept, len(spots))] {
		s.spots = append(s.spots, b.paths.To(spot.at))
	}
	return len(spots) > 0
}

func length(way []sim.Vec2) (sum int32) {
	for i := 1; i < len(way); i++ {
		sum += way[i].Sub(way[i-1]).Len()
	}
	return sum
}

func leftOf(v sim.Vec2) sim.Vec2 { return sim.Vec2{X: -v.Y, Y: v.X} }
