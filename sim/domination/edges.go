package domination

import "github.com/tickhold/tickhold/sim"

// stay is one visit of a seat to a point. Its edges are found in the server's own time, where no stamp can hide or
// stretch a step, and are then filed under the time at which their inputs were made. The row lasts until the judge
// has passed its end.
type stay struct {
	sim.Row
	Point           int32
	Entered, Exited bool
	// Run counts ticks in a row: inside before the entry, and outside after it. Missed counts all those outside.
	Run, Missed      int32
	Passing, Clamped bool
	// From and To are the judged ticks of the edges, and EnterInput and LeaveInput the ticks that confirmed them.
	From, To, EnterInput, LeaveInput uint32
	// Rewound is how far back the entry was filed.
	Rewound sim.Age
	Why     exit
	By      sim.Seat
	// Entry is the point's version at the entry. It is 0 until the judge gets there.
	Entry uint32
}

// exit is why a stay ended.
type exit uint8

const (
	walked exit = iota
	knockedBack
	died
	jittered
	replaced
)

func (e exit) String() string {
	return [...]string{"walked", "knocked_back", "died", "jittered", "replaced"}[min(e, replaced)]
}

// watchEdges finds who entered and left in this tick.
func (m *match) watchEdges() {
	for s := range m.s.Stays.All() {
		switch p := &m.seats[s.Owner]; {
		case s.Exited:
		case s.Team != p.Team:
			m.endStay(p, s, replaced, sim.NoSeat)
		default:
			p.open[s.Point] = s
		}
	}
	for _, p := range m.players {
		p.Point = -1
		for i := range m.Points {
			if in := p.HP > 0 && m.inside(i, p.Pos); in || p.open[i] != nil {
				m.watch(p, i, in)
			}
		}
		if p.rec.Crossings >= m.Audit.Crossings {
			m.suspectOnce(p, edgeJitter)
		}
	}
}

func (m *match) watch(p *seated, point int, in bool) {
	s := p.open[point]
	if s == nil {
		s = m.s.Stays.Spawn()
		if s == nil {
			return
		}
		s.Owner, s.Team, s.Point = p.Owner, p.Team, int32(point)
		s.Passing = !p.Vel.Within(sim.Vec2{}, m.Presence.Passing.Of(m.perTick(m.Body.Speed)))
		p.rec.Crossings++
	}
	switch {
	case p.HP == 0:
		m.endStay(p, s, died, p.attacker)
	case !s.Entered && in:
		m.arrive(p, s)
	case !s.Entered:
		p.rec.Crossings++
		m.t.Measure(enterDebounces, "", 1)
		m.s.Stays.Remove(s)
	case !in:
		m.depart(p, s)
	case s.Run > 0:
		p.rec.Crossings++
		m.t.Measure(leaveDebounces, "", 1)
		s.Run = 0
	}
	if s.Entered && !s.Exited && m.s.Points.At(point).Active {
		p.Point = s.Point
	}
}

func (m *match) arrive(p *seated, s *stay) {
	s.Run++
	s.Clamped = s.Clamped || p.clamped
	need := m.Presence.EnterTicks
	if s.Passing {
		need++
	}
	if s.Clamped {
		need++
	}
	if s.Run < need {
		return
	}
	s.Entered = true
	s.Run = 0
	s.Rewound = p.made
	s.EnterInput = m.t.Now()
	s.From = m.t.Now() - uint32(s.Rewound.Ticks())
	m.measureRewind("enter", s.Rewound)
	if s.Clamped {
		m.suspect(p, entryDelayed)
	}
	if m.s.Points.At(int(s.Point)).Active {
		m.raiseShield(p)
	}
}

func (m *match) depart(p *seated, s *stay) {
	if s.Run == 0 {
		p.rec.Crossings++
	}
	s.Run++
	s.Missed++
	switch left := s.Run >= m.Presence.LeaveTicks; {
	case left && p.rec.Shoved > 0:
		if p.rec.Ousting {
			m.seats[p.rec.Shover].rec.Tally.Knockbacks++
		}
		m.endStay(p, s, knockedBack, p.rec.Shover)
	case left:
		m.endStay(p, s, walked, sim.NoSeat)
	case s.Missed >= m.Presence.EnterTicks+m.ticks(m.Presence.WarmUp):
		// The ticks forgiven outside have used up those that went uncounted inside.
		m.endStay(p, s, jittered, sim.NoSeat)
	}
}

// endStay files an exit at least as far back as its entry, so the stay is no longer than the server saw it to be.
func (m *match) endStay(p *seated, s *stay, why exit, by sim.Seat) {
	if !s.Entered {
		m.s.Stays.Remove(s)
		return
	}
	age := max(p.made, s.Rewound)
	s.Exited = true
	s.Why = why
	s.By = by
	s.LeaveInput = m.t.Now()
	s.To = m.t.Now() - uint32(age.Ticks())
	m.measureRewind("leave", age)
}
