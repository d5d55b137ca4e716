package host

import "github.com/tickhold/tickhold/sim"

// NextPresence is a seat's presence after a notice about it. The world and the server's seats both follow it.
func NextPresence(was sim.Presence, n *sim.Notice, dropIn bool) sim.Presence {
	switch {
	case n.Kind == sim.Joined && n.Player.Bot, n.Kind == sim.Left && !dropIn:
		return sim.Bot
	case n.Kind == sim.Joined:
		return sim.Loading
	case n.Kind == sim.Loaded:
		return sim.Playing
	case n.Kind == sim.Dropped:
		return sim.Away
	case n.Kind == sim.Left:
		return sim.Empty
	}
	return was
}

func (ts *tables) notice(n *sim.Notice, dropIn bool) {
	s := ts.engine.Seats.At(int(n.Seat))
	if s == nil {
		return
	}
	s.Presence = NextPresence(s.Presence, n, dropIn)
	if n.Kind == sim.Joined {
		s.Team = n.Player.Team
		s.Audit = 0
	}
}
