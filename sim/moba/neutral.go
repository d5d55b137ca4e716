package moba

import "github.com/tickhold/tickhold/sim"

// spawnNeutral gives a camp the one row that it keeps, through every death. These rows follow the buildings'.
func (r *Rules) spawnNeutral(camp int32) {
	r.settleNeutral(r.spawnUnit(KindNeutral, sim.NoTeam, r.m.Camps[camp], camp))
}

func (r *Rules) settleNeutral(u *Unit) {
	u.Pos, u.HP = r.m.Camps[u.Home], r.b.kinds[KindNeutral].hp
	u.Teleport()
	r.rest(u)
}

func (r *Rules) rest(u *Unit) {
	u.Mind = Idle
	u.Until = r.s.Clock + r.b.ticks(r.m.Neutral.Rest)
	r.stand(u, u.Until)
}

// anger is what a hit does to a neutral. One that is on its way home takes no notice.
func (r *Rules) anger(u *Unit) {
	if u.Mind == LeashBack {
		return
	}
	if u.Mind != Fight {
		u.Mind, u.Wake = Fight, min(u.Wake, r.s.Clock+1)
	}
	u.Until = r.s.Clock + r.b.ticks(r.m.Neutral.Patience)
}

func (r *Rules) thinkNeutral(u *Unit) {
	home := r.b.camps[u.Home]
	if u.Mind == Fight && r.brawl(u, home.Goal()) {
		return
	}
	switch u.Mind {
	case Idle:
		if r.s.Clock < u.Until {
			r.stand(u, u.Until)
			return
		}
		u.Mind, u.Count = Patrol, u.Count+1
		fallthrough
	case Patrol:
		// It paces out to each corner of a diamond in turn.
		offset := sim.Vec2{X: int32(r.m.Neutral.Patrol)}
		for range u.Count % 4 {
			offset = leftOf(offset)
		}
		if to := home.Goal().Add(offset); u.Pos.Within(to, arrived) || !r.b.open(u.Pos, to.Sub(u.Pos), 1) {
			r.rest(u)
		} else {
			r.walk(u, to, 0, sim.Vec2{})
		}
	default:
		u.Mind, u.Foe = LeashBack, (Target{})
		if u.Pos.Within(home.Goal(), arrived) {
			u.HP = r.b.kinds[KindNeutral].hp
			r.rest(u)
		} else {
			r.walk(u, home.Next(u.Pos), 0, sim.Vec2{})
		}
	}
}

// brawl fights the hero with the most threat, and reports false when it is time to go home.
func (r *Rules) brawl(u *Unit, home sim.Vec2) bool {
	leash := int32(r.m.Neutral.Leash)
	foe := r.mostThreatening(u, 2*leash)
	if !foe.alive() || r.s.Clock >= u.Until || !u.Pos.Within(home, leash) {
		return false
	}
	r.choose(u, foe)
	if r.reaches(u, foe) {
		r.swing(u, foe)
	} else {
		r.walk(u, foe.Pos, r.b.kinds[KindNeutral].reach, sim.Vec2{})
	}
	u.Wake = min(u.Wake, u.Until)
	return true
}
