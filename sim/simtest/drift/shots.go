package drift

import "github.com/tickhold/tickhold/sim"

// In millimetres.
const (
	reach = 20_000
	hull  = 500
)

// shoot judges a shot against where the shooter saw the other ships.
func (r *Rules) shoot(t *sim.Tick, s *State, by *Ship, aim sim.Vec3) {
	var seen sim.Age
	if r.m.Rewind {
		seen = t.Stamp(by.Owner).Seen
	}
	var hit *Ship
	end, nearest := by.Pos.Add(aim.Scale(100, 1).WithLen(reach)), int32(sim.Whole+1)
	for other := range s.Ships.All() {
		if along, ok := sim.Sweep3(by.Pos, end, sim.Rewind(other.Trail[:], t.Now(), seen), hull); ok && other != by && along < nearest {
			hit, nearest = other, along
		}
	}
	sim.Emit(t, sim.ToSeeing(&by.Row), Shot{s.Ships.Ref(by), s.Ships.Ref(hit), aim, t.Cause(by.Owner)})
	if hit == nil {
		return
	}
	hit.Hits++
	if hit.Hits == 3 {
		random, size := t.Rand(uint64(hit.ID)+1), int32(r.m.Size)
		hit.Hits = 0
		hit.Pos = sim.Vec3{X: random.Below(size), Y: random.Below(size), Z: random.Below(size)}
		hit.Teleport()
		sim.Restart(hit.Trail[:], hit.Pos)
		by.Score++
		s.Leader = max(s.Leader, by.Score)
	}
}
