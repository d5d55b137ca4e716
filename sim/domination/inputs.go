package domination

import "github.com/tickhold/tickhold/sim"

// offence is something that an honest client on a working link does not do.
type offence uint8

const (
	tooFast offence = iota
	tooSudden
	jump
	throughWall
	fromFuture
	tooOld
	staleSequence
	outOfRange
	edgeJitter
	entryDelayed
)

// charge is an offence's name in the logs, and what it adds to the audit score. A bad link can cause the cheap ones.
func (o offence) charge() (name string, points int32) {
	c := [...]struct {
		name   string
		points int32
	}{
		tooFast:       {"speed", 10},
		tooSudden:     {"acceleration", 10},
		jump:          {"jump", 25},
		throughWall:   {"wall", 25},
		fromFuture:    {"stamp_from_future", 5},
		tooOld:        {"stamp_too_old", 1},
		staleSequence: {"stale_sequence", 2},
		outOfRange:    {"out_of_range", 10},
		edgeJitter:    {"edge_jitter", 3},
		entryDelayed:  {"entry_delayed", 1},
	}[o]
	return c.name, c.points
}

// takeInputs gathers each seat's rows, input and stamps, and audits them.
func (m *match) takeInputs(in []Input) {
	m.players = m.players[:0]
	newSecond := m.t.Now()%uint32(m.baked.rate) == 0
	for row := range m.s.Players.All() {
		p, slot, stamp := &m.seats[row.Owner], row.ID.Slot(), m.t.Stamp(row.Owner)
		*p = seated{Player: row, card: m.s.Cards.At(slot), rec: m.s.Records.At(slot), in: in[row.Owner]}
		m.players = append(m.players, p)
		if newSecond {
			p.rec.Reported, p.rec.Crossings = 0, 0
		}
		if m.Lag.Rewind {
			p.made = p.file(sim.Clamp(stamp.Made, 0, sim.Age(m.baked.delay)*sim.OneTick))
			p.seen = sim.Clamp(stamp.Seen, 0, sim.Age(m.baked.delay+m.Lag.DisplayTicks)*sim.OneTick)
		}
		p.clamped = stamp.Flags&(sim.TooOld|sim.FromFuture) != 0
		m.auditStamp(p, stamp.Flags)
		m.auditStick(p)
		p.in.Aim = within(p.in.Aim, MaxAim)
		if p.HP > 0 && p.in.Aim != (sim.Vec2{}) {
			p.Facing = heading(p.in.Aim, facingLength)
		}
	}
}

// file gives the age to file this tick's position under. A run follows from the press that began it, so it keeps that
// press's age. The stamps of a held key would add where in a tick each client samples, and how its clock drifts.
func (p *seated) file(made sim.Age) sim.Age {
	moving := p.in.Move != sim.Vec2{} || p.Vel != sim.Vec2{}
	if p.in.Move != p.rec.Stick || p.dashes(p.in) || !moving {
		// Filed times never run backwards.
		p.rec.Stick, p.rec.Made = p.in.Move, min(made, p.rec.Made+sim.OneTick)
	}
	return p.rec.Made
}

func (m *match) auditStamp(p *seated, flags sim.Flags) {
	if flags&sim.FromFuture != 0 {
		m.suspectOnce(p, fromFuture)
	}
	if flags&sim.TooOld != 0 {
		m.suspectOnce(p, tooOld)
	}
	if flags&sim.OutOfOrder != 0 {
		m.suspectOnce(p, staleSequence)
	}
	if flags&sim.OutOfRange != 0 {
		m.suspectOnce(p, outOfRange)
	}
}

// auditStick names what a stick pushed past its end asks for. Clients send no positions, so this is the only way to
// ask for an impossible move. Move clamps it.
func (m *match) auditStick(p *seated) {
	if p.in.Move == within(p.in.Move, FullStick) {
		return
	}
	top := m.perTick(m.Body.Speed)
	asked := within(p.in.Move, 1000*FullStick).Scale(int64(top), FullStick)
	o := tooFast
	switch {
	case !m.clear(p.Pos, p.Pos.Add(asked)):
		o = throughWall
	case asked.Len() > int32(m.Audit.Jump):
		o = jump
	case p.Vel.Len() < top/2:
		o = tooSudden
	}
	if m.suspectOnce(p, o) {
		name, _ := o.charge()
		m.correct(p, name, sim.NoSeat)
	}
}

// suspectOnce charges an offence at most once a second, so that a cheat cannot flood the log.
func (m *match) suspectOnce(p *seated, o offence) (charged bool) {
	if p.rec.Reported&(1<<o) != 0 {
		return false
	}
	p.rec.Reported |= 1 << o
	m.suspect(p, o)
	return true
}

func (m *match) suspect(p *seated, o offence) {
	name, points := o.charge()
	m.t.Audit(p.Owner, points)
	sim.Log(m.t, suspicion{p.Owner, name, m.t.Now(), points, m.t.Stamp(p.Owner).RTT})
}

func (m *match) correct(p *seated, reason string, by sim.Seat) {
	sim.Log(m.t, correction{p.Owner, reason, m.t.Now(), p.Pos, by})
}
