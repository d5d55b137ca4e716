package moba

import "github.com/tickhold/tickhold/sim"

func (r *Rules) heedNotices() {
	for _, n := range r.t.Notices() {
		switch n.Kind {
		case sim.Joined:
			r.seatHero(n.Player)
		case sim.Dropped, sim.Left:
			if h := r.s.Heroes.Owned(n.Seat); h != nil {
				r.dropQueued(h, Cancelled)
			}
		}
	}
}

// started counts down once everyone has loaded, or has had long enough to, and reports whether the match is on.
func (r *Rules) started() bool {
	phase, waited := r.t.Phase()
	if phase != sim.Ready {
		return true
	}
	s := r.s
	if s.Starts == 0 {
		if r.t.Count(sim.Loading) > 0 && Time(waited) < r.b.ticks(r.m.Start.Wait) {
			return false
		}
		s.Starts = int32(r.b.ticks(r.m.Start.Countdown)) + 1
	}
	s.Starts--
	s.Countdown = (s.Starts + r.b.rate - 1) / r.b.rate
	if s.Starts > 0 {
		return false
	}
	r.t.SetPhase(sim.Active)
	for h := range s.Heroes.All() {
		h.Life = Alive
	}
	return true
}

// judge ends the match once a base has fallen.
func (r *Rules) judge() {
	if r.s.Winner == sim.NoTeam {
		return
	}
	for h := range r.s.Heroes.All() {
		if h.Life == Alive {
			h.Life = Waiting
		}
	}
	r.flushMeters(r.pressure())
	r.t.End(r.result())
}
