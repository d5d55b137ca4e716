package moba

import "github.com/tickhold/tickhold/sim"

const (
	// slack is the gap between the distances at which a unit takes something up and gives it up, so that it does
	// not flicker between the two.
	slack = 1000
	// arrived is how near to a place counts as being there.
	arrived = 400
)

// thinkUnits lets those units sense, decide and act whose Wake has come. Each sets its next, so a unit that walks
// thinks a few times a second, and one that fights once for each blow.
func (r *Rules) thinkUnits() {
	for u := range r.s.Units.All() {
		switch {
		case r.s.Clock < u.Wake:
		case u.HP == 0:
			r.decay(u)
		case r.s.Clock < u.StunUntil:
			r.stand(u, u.StunUntil)
		case u.Kind.creep():
			r.thinkCreep(u)
		case u.Kind == KindNeutral:
			r.thinkNeutral(u)
		default:
			r.thinkBuilding(u)
		}
	}
}

func (r *Rules) moveBodies(in []Input) {
	for h := range r.s.Heroes.All() {
		r.Move(h, in[h.Owner])
	}
	for u := range r.s.Units.All() {
		u.Pos = u.Pos.Add(u.Vel)
	}
}

// decay takes a corpse away, and in time brings a neutral back. Ruins stay.
func (r *Rules) decay(u *Unit) {
	switch {
	case u.Kind.creep():
		r.s.Units.Remove(u)
	case u.Kind.building():
		u.Wake = 1<<31 - 1
	case u.Mind == Fallen:
		u.Mind = Gone
		u.Wake = r.s.Clock + r.b.ticks(r.m.Neutral.Respawn)
	default:
		r.settleNeutral(u)
	}
}

func (r *Rules) spawnUnit(kind Kind, team sim.Team, at sim.Vec2, home int32) *Unit {
	u := r.s.Units.Spawn()
	u.Team = team
	u.Kind = kind
	u.Pos = at
	u.HP = r.b.kinds[kind].hp
	u.Home = home
	// Units that come together think on different ticks.
	u.Wake = r.s.Clock + 1 + Time(u.ID.Slot())%r.b.think
	return u
}

// choose makes someone a unit's foe, or no one.
func (r *Rules) choose(u *Unit, foe actor) {
	if t := foe.target(); t != u.Foe {
		u.Foe = t
		if foe.alive() {
			sim.Emit(r.t, sim.To{}, TargetChosen{r.s.Units.Ref(u), t})
		}
	}
}

// reaches reports whether a unit can strike a foe. One that is at it already reaches a little further.
func (r *Rules) reaches(u *Unit, foe actor) bool {
	reach := r.b.kinds[u.Kind].reach
	if u.striking(foe) {
		reach += slack / 2
	}
	return r.b.within(u.Pos, reach, foe.Body)
}

func (u *Unit) striking(foe actor) bool { return u.Facing != 0 && u.Foe == foe.target() }

// facing is the nearest of 16 directions, from 1.
func facing(d sim.Vec2) int32 {
	x, y, sector := int64(sim.Abs(d.X)), int64(sim.Abs(d.Y)), int32(0)
	// These are the tangents of the borders between the sectors of a quadrant, in thousandths.
	for _, tangent := range [...]int64{199, 668, 1497, 5027} {
		if 1000*y > tangent*x {
			sector++
		}
	}
	if d.X < 0 {
		sector = 8 - sector
	}
	if d.Y < 0 {
		sector = 16 - sector
	}
	return sector%16 + 1
}

// swing stands, and strikes if it is time to.
func (r *Rules) swing(u *Unit, foe actor) {
	if f := &r.b.kinds[u.Kind]; r.s.Clock >= u.AttackAt {
		u.AttackAt = r.s.Clock + f.period
		r.strike(u.actor(), foe, blow{attack: r.unitPower(u), k: 1000, magical: f.magical})
	}
	u.Vel, u.Wake = sim.Vec2{}, u.AttackAt
	u.face(foe)
}

// face turns a unit to its foe, unless it is only one step off, which is not worth its bytes.
func (u *Unit) face(foe actor) {
	if to := facing(foe.Pos.Sub(u.Pos)); u.Facing == 0 || (to-u.Facing+1)&15 > 2 {
		u.Facing = to
	}
}

func (r *Rules) stand(u *Unit, until Time) { u.Vel, u.Wake, u.Facing = sim.Vec2{}, until, 0 }

// speed is how far a unit walks in a tick.
func (r *Rules) speed(u *Unit) int32 {
	if r.s.Clock < u.SlowUntil {
		return max(r.m.Abilities.Nova.SlowSpeed.Of(r.b.kinds[u.Kind].step), 2)
	}
	return r.b.kinds[u.Kind].step
}

// walk heads for a place, bent by a push that is always the weaker of the two, so no crowd can hold a unit. It
// thinks again in time to stop short by the distance given.
func (r *Rules) walk(u *Unit, to sim.Vec2, short int32, push sim.Vec2) {
	speed, want, ticks := r.speed(u), to.Sub(u.Pos), r.b.think
	if want.Within(sim.Vec2{}, short+speed*int32(ticks)) {
		ticks = Time(max((want.Len()-short)/speed, 1))
	}
	vel := want
	if !want.Within(sim.Vec2{}, speed) {
		vel = u.Vel
		switch {
		case push != (sim.Vec2{}) && vel.Dot(push) <= 0:
			vel = steer(vel, heading(want, 1000).Add(heading(push, 700)), speed)
		case !paced(vel, speed) || vel.Dot(want) <= 0 || sim.Abs(vel.Cross(want)) > int64(short)*int64(speed):
			// The line that it is on does not pass near enough.
			vel = steer(vel, want, speed)
		}
	}
	if !r.b.open(u.Pos, vel, ticks) {
		// The heading kept, or the push, leads into a wall. The true one may not.
		vel = to.Sub(u.Pos).Limit(speed)
		if !r.b.open(u.Pos, vel, ticks) {
			vel = r.b.walls.Slide(u.Pos, vel, r.b.clearance).Sub(u.Pos)
			ticks = 1
		}
	}
	u.Vel, u.Wake, u.Facing = vel, r.s.Clock+ticks, 0
}

// open reports whether a body can keep a velocity for so many ticks.
func (b *baked) open(from, vel sim.Vec2, ticks Time) bool {
	to := from.Add(sim.Vec2{X: vel.X * int32(ticks), Y: vel.Y * int32(ticks)})
	return b.paths.Clear(from, to) && b.field.Contains(to)
}

// paced reports whether a velocity is of a speed, as nearly as heading makes it.
func paced(vel sim.Vec2, speed int32) bool {
	return vel.Within(sim.Vec2{}, speed) && !vel.Within(sim.Vec2{}, speed-3)
}

// steer keeps a velocity that is about right, since a steady one costs no bytes, and otherwise gives the right one.
func steer(vel, want sim.Vec2, speed int32) sim.Vec2 {
	if paced(vel, speed) && 6*sim.Abs(vel.Cross(want)) < vel.Dot(want) {
		return vel
	}
	return heading(want, speed)
}

// heading is WithLen to within 0.1%, where that alone may be 1% short.
func heading(dir sim.Vec2, length int32) sim.Vec2 {
	if dir.Within(sim.Vec2{}, 4096) {
		dir = dir.Scale(1024, 1)
	}
	return dir.WithLen(length)
}
