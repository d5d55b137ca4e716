package sim

// Pilot is what the autopilot knows beside its view.
type Pilot struct {
	Seat  Seat
	Team  Team
	Phase Phase
	// Now is the tick of the view, and Before that of the last one on which it played this seat. Views may be skipped.
	Now, Before uint32
	// Cautious is set while it plays for someone who is away.
	Cautious bool
	// Seed differs between rooms, so that bots do not play every match alike. It is not the room's seed.
	Seed uint64

	outbox *[]any
}

// MaxPilotCommands is how many commands the autopilot may send for one seat in one tick.
const MaxPilotCommands = 8

// Send gives a command as a player would: a value of one of Spec.Commands. On a client the view shows its effect only
// a round trip later, so send when Every says, or send what does no harm when it comes twice.
func (p Pilot) Send(command any) {
	if p.outbox != nil {
		*p.outbox = append(*p.outbox, command)
	}
}

// Rand gives this seat random numbers that stay the same for a stretch of ticks, so that a choice can last.
func (p Pilot) Rand(stretch uint32, salt uint64) Rand {
	return NewRand(p.Seed+uint64(p.Seat), p.Now/max(stretch, 1), salt)
}

// Every reports true once in each stretch of so many ticks, whichever views were skipped.
func (p Pilot) Every(ticks uint32) bool { return p.Now/max(ticks, 1) != p.Before/max(ticks, 1) }
