package manual

import "github.com/tickhold/tickhold/sim"

type soldier struct {
	sim.Row
	Pos   sim.Vec2
	Trail [64]sim.Vec2
}

func shoot(t *sim.Tick, s, shooter, target *soldier, end sim.Vec2, radius int32) bool {
	// BLOCK
	return hit
}
