package moba

import "github.com/tickhold/tickhold/sim"

// assistWindow is how long a hero's attackers keep their claim on its death.
const assistWindow sim.Millis = 10_000

// blow is a hit before defence.
type blow struct {
	attack, flat int32
	k            sim.Milli
	magical      bool
	slot         Slot
}

// against is (attack × k + flat) × factor × (1 − defence / (defence + 100)), rounded down once, and at least 1.
func (b blow) against(defence int32, factor sim.Milli) int32 {
	raw := (int64(b.attack)*int64(b.k) + 1000*int64(b.flat)) * int64(factor)
	return int32(max(1, raw*100/(1000*1000*int64(defence+100))))
}

// exposed is the one building of a team that can be hurt: the outermost that stands, or the ruin of its base.
func (s *State) exposed(team sim.Team) *Unit {
	return s.Units.At(int(team)*buildingsPerSide + int(max(s.Standing[team]-1, 0)))
}

func (r *Rules) canHurt(team sim.Team, a actor) bool {
	return a.alive() && a.Team != team && (!a.Kind.building() || a.ID == r.s.exposed(a.Team).ID)
}

// audience is the players to tell of a hit: the victim's, and the attacker's unless the victim is hidden from it.
func (r *Rules) audience(from, to actor) sim.To {
	if r.sees(from.Team, to) {
		return tell(from, to)
	}
	return sim.ToSeats(to.Owner)
}

func (r *Rules) strike(from, to actor, b blow) {
	f, factor := &r.b.kinds[to.Kind], sim.Milli(1000)
	defence := f.armour
	if b.magical {
		defence = f.resist
	}
	if to.Kind.building() {
		defence += r.fortification(r.s.Clock)
	}
	critical := from.Kind == KindHero && r.dice.Chance(r.m.Hero.CritChance)
	if critical {
		factor = r.m.Hero.CritFactor
	}
	amount := min(b.against(defence, factor), to.HP)
	var audience sim.To
	if critical || b.slot != NoSlot {
		audience = r.audience(from, to)
	}
	sim.Emit(r.t, audience, Damage{from.target(), to.target(), amount, b.slot, b.magical, critical})
	to.HP -= amount
	r.recordDamage(from, to, amount)
	if from.Kind == KindHero {
		r.blame(r.s.hero(from), to, amount)
	}
	if to.HP == 0 {
		r.kill(from, to)
	}
}

// blame makes others remember that a hero hurt someone.
func (r *Rules) blame(h *Hero, victim actor, amount int32) {
	r.threaten(h, victim, r.m.Threat.Damage.Of(amount))
	if v := r.s.hero(victim); v != nil {
		v.Attackers = r.attackers(v) | 1<<h.ID.Slot()
		v.HurtAt = r.s.Clock
	} else if victim.Kind == KindNeutral {
		r.anger(r.s.unit(victim))
	}
}

func (r *Rules) attackers(h *Hero) int32 {
	if r.s.Clock-h.HurtAt > r.b.ticks(assistWindow) {
		return 0
	}
	return h.Attackers
}

func (r *Rules) heal(from *Hero, to actor, amount int32) {
	full := r.b.kinds[to.Kind].hp
	if h := r.s.hero(to); h != nil {
		full = h.MaxHP
	}
	amount = min(amount, full-to.HP)
	to.HP += amount
	from.Totals.Healing += amount
	r.threaten(from, to, r.m.Threat.Healing.Of(amount))
	sim.Emit(r.t, tell(from.actor(), to), Healed{from.actor().target(), to.target(), amount})
}

func (r *Rules) kill(by, dead actor) {
	if dead.Kind.building() && r.m.Endless.Creeps > 0 {
		dead.HP = r.b.kinds[dead.Kind].hp
		return
	}
	var audience sim.To
	if !dead.Kind.creep() {
		audience = sim.ToSeeing(dead.Row)
	}
	sim.Emit(r.t, audience, Death{dead.target(), by.target(), dead.Kind, dead.Team, dead.Owner})
	if dead.Kind == KindNeutral {
		r.shareXP(dead, by.Team)
	} else {
		r.shareXP(dead, enemy(dead.Team))
	}
	if h := r.s.hero(dead); h != nil {
		r.killHero(by, h)
	} else {
		r.killUnit(by, r.s.unit(dead))
	}
}

func (r *Rules) killHero(by actor, h *Hero) {
	r.abort(h, NotAlive)
	r.dropQueued(h, NotAlive)
	attackers := r.attackers(h)
	for o := range r.s.Heroes.All() {
		if o == r.s.hero(by) {
			o.Kills++
		} else if attackers>>o.ID.Slot()&1 != 0 {
			o.Assists++
		}
	}
	if by.Team != sim.NoTeam {
		r.s.Kills[by.Team]++
		r.period().Kills[by.Team]++
	}
	h.Deaths, h.Striking = h.Deaths+1, Target{}
	h.Life = Dead
	h.Stun = 0
	h.Slow = 0
	h.Knock = 0
	h.SilenceUntil = 0
	h.BuffUntil = 0
	h.Attackers = 0
	h.RespawnAt = r.s.Clock + r.b.ticks(r.m.Hero.Respawn+sim.Millis(h.Level-1)*r.m.Hero.RespawnPerLevel)
}

func (r *Rules) killUnit(by actor, u *Unit) {
	u.Mind, u.Foe = Fallen, Target{}
	r.stand(u, r.s.Clock+r.b.linger)
	switch killer := r.s.hero(by); {
	case u.Kind.creep():
		r.recordCreepKill(by)
		r.reinforce(u)
	case u.Kind == KindNeutral && killer.Life == Alive:
		killer.BuffUntil = r.s.Clock + r.b.ticks(r.m.Neutral.Buff)
	case u.Kind.building():
		r.s.Standing[u.Team]--
		if u.Kind == KindBase && r.s.Winner == sim.NoTeam {
			r.s.Winner = enemy(u.Team)
		}
	}
}
