package moba

import "github.com/tickhold/tickhold/sim"

// Threat is what one building or neutral holds against the hero of the seat that owns the row.
type Threat struct {
	sim.Row
	Unit sim.Ref[Unit]
	// Amount is as it was at Since. Decay is worked out when it is read.
	Amount int32
	Since  Time
	// ProvokedUntil is set when the hero hurts one of the building's own heroes.
	ProvokedUntil Time
}

func (r *Rules) decayed(t *Threat) int32 {
	return int32(max(int64(t.Amount)-int64(r.m.Threat.Decay)*int64(r.s.Clock-t.Since)/int64(r.b.rate), 0))
}

// threaten spreads the threat of hurting or healing someone: to the neutral hurt, or those that fight the one
// healed, and to the enemy buildings that see either of the two.
func (r *Rules) threaten(h *Hero, to actor, amount int32) {
	for slot := range 2*buildingsPerSide + len(r.m.Camps) {
		u := r.s.Units.At(slot)
		if u.HP == 0 || u.Team == h.Team {
			continue
		}
		if u.Kind != KindNeutral {
			if sight := r.b.kinds[u.Kind].sight; u.Pos.Within(to.Pos, sight) || u.Pos.Within(h.Pos, sight) {
				r.addThreat(u, h, amount, to.Kind == KindHero && to.Team == u.Team)
			}
		} else if to.Row == &u.Row || to.Team == h.Team && u.Foe == to.target() {
			r.addThreat(u, h, amount, false)
		}
	}
}

func (r *Rules) addThreat(u *Unit, h *Hero, amount int32, provoked bool) {
	var t *Threat
	for o := range r.s.Threats.All() {
		if o.Owner == h.Owner && o.Unit == r.s.Units.Ref(u) {
			t = o
		}
	}
	if t == nil {
		t = r.s.Threats.Spawn()
		if t == nil {
			return
		}
		t.Owner = h.Owner
		t.Unit = r.s.Units.Ref(u)
	}
	t.Amount = min(r.decayed(t)+amount, r.m.Threat.Cap)
	t.Since = r.s.Clock
	if provoked {
		t.ProvokedUntil = r.s.Clock + r.b.ticks(r.m.Tower.Provoked)
	}
}

// mostThreatening is the living hero within reach that a unit holds most against. A building counts only those who
// provoked it.
func (r *Rules) mostThreatening(u *Unit, reach int32) (worst actor) {
	most := int32(-1)
	for t := range r.s.Threats.All() {
		if t.Unit != r.s.Units.Ref(u) || u.Kind.building() && r.s.Clock >= t.ProvokedUntil {
			continue
		}
		h := r.s.Heroes.Owned(t.Owner)
		if h.HP == 0 || h.Team == u.Team || !r.b.within(u.Pos, reach, &h.Body) {
			continue
		}
		nearness := r.m.Threat.Nearness * max(reach-h.Pos.Sub(u.Pos).Len(), 0) / 1000
		if threat := min(r.decayed(t)+nearness, r.m.Threat.Cap); threat > most {
			worst = h.actor()
			most = threat
		}
	}
	return worst
}

// forgetThreats drops those that have decayed, unless a neutral is still fighting over them.
func (r *Rules) forgetThreats() {
	for t := range r.s.Threats.All() {
		u := r.s.Units.Get(t.Unit)
		spent := r.decayed(t) == 0 && r.s.Clock >= t.ProvokedUntil
		if u.Kind == KindNeutral {
			spent = u.Mind != Fight
		}
		if spent {
			r.s.Threats.Remove(t)
		}
	}
}
