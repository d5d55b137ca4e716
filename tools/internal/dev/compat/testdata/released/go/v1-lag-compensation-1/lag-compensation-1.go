package manual

import "github.com/tickhold/tickhold/sim"

type soldier struct {
	sim.Row
	Pos   sim.Vec2
	Trail [64]sim.Vec2
}

func shoot(t *sim.Tick, s, shooter, target *soldier, end sim.Vec2, radius int32) bool {
	type Soldier struct {
		sim.Row
		Pos   sim.Vec2     `net:"0..128000,lerp"`
		Trail [64]sim.Vec2 `net:"server"`
	}

	sim.Restart(s.Trail[:], s.Pos)           // at a spawn or a teleport
	sim.Remember(s.Trail[:], t.Now(), s.Pos) // each tick, after moving

	seen := sim.Rewind(target.Trail[:], t.Now(), t.Stamp(shooter.Owner).Seen)
	_, hit := sim.Sweep(shooter.Pos, end, seen, radius)
	return hit
}
