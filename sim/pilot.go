package sim

// Pilot is what the autopilot knows beside its view.
type Pilot struct {
	Seat  Seat
	Team  Team
	Phase Phase
	// Now is the tick of the view.
	Now uint32
	// Cautious is set while it plays for someone who is away.
	Cautious bool
	// Seed differs between rooms, so that bots do not play every match alike. It is not the room's seed.
	Seed uint64
}

// Rand gives this seat random numbers that stay the same for a stretch of ticks, so that a choice can last.
func (p Pilot) Rand(stretch uint32, salt uint64) Rand {
	return NewRand(p.Seed+uint64(p.Seat), p.Now/max(stretch, 1), salt)
}
