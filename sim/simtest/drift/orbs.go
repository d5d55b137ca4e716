package drift

import "github.com/tickhold/tickhold/sim"

func (r *Rules) blowOrbs(t *sim.Tick, s *State) {
	random, size := t.Rand(0), int32(r.m.Size)
	for s.Orbs.Len() < r.m.Orbs {
		s.Orbs.Spawn().Pos = sim.Vec3{X: random.Below(size), Y: random.Below(size), Z: random.Below(size)}
	}
	for orb := range s.Orbs.All() {
		if random.Chance(30) {
			orb.Wind = sim.Vec3{X: random.Between(-20, 20), Y: random.Between(-20, 20), Z: random.Between(-20, 20)}
		}
		orb.Pos = r.inside(orb.Pos.Add(orb.Wind))
	}
}

func gather(t *sim.Tick, s *State, ship *Ship) {
	var nearest *Orb
	var least int64
	for orb := range s.Orbs.All() {
		if d := orb.Pos.Sub(ship.Pos); nearest == nil || d.Dot(d) < least {
			nearest = orb
			least = d.Dot(d)
		}
	}
	ship.Nearest = s.Orbs.Ref(nearest)
	if nearest == nil || least > 1000*1000 {
		return
	}
	random := t.Rand(uint64(ship.ID))
	ship.Score = ship.Score + 1
	ship.Luck = uint8(random.Below(256))
	s.Leader = max(s.Leader, ship.Score)
	s.Orbs.Remove(nearest)
	sim.Emit(t, sim.ToSeeing(&nearest.Row), Gathered{ship.Nearest, s.Ships.Ref(ship)})
	sim.Log(t, Harvest{ship.Owner, ship.Score})
	t.Measure(gathered, "", 1)
}
