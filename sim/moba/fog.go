package moba

import "github.com/tickhold/tickhold/sim"

// fog is the scratch of Visible.
type fog struct {
	eyes *sim.Eyes
	// hints is indexed by team, and then like the crowd.
	hints [2][]uint16
	// others lists the units that a team sees only if they are in its sight.
	others []*Unit
}

func (r *Rules) newFog(units int) fog {
	return fog{
		eyes: sim.NewEyes(r.m.Size, r.b.sight), others: make([]*Unit, 0, units),
		hints: [2][]uint16{make([]uint16, maxHeroes+units), make([]uint16, maxHeroes+units)},
	}
}

// Visible shows a team its own rows, every building, and whatever is within the sight of one of its living bodies.
func (r *Rules) Visible(s *State, v sim.Viewer, out *sim.RowSet) {
	eyes, hints, others, kinds := r.fog.eyes, r.fog.hints[v.Team], r.fog.others[:0], &r.b.kinds
	eyes.Clear()
	for u := range s.Units.All() {
		switch {
		case u.Team == v.Team:
			out.Add(&u.Row)
			if u.HP > 0 {
				eyes.Add(u.Pos, kinds[u.Kind].sight)
			}
		case u.Kind.building():
			out.Add(&u.Row)
		case u.Mind != Gone:
			others = append(others, u)
		}
	}
	for h := range s.Heroes.All() {
		if h.Team == v.Team && h.HP > 0 {
			eyes.Add(h.Pos, kinds[KindHero].sight)
		}
	}
	for _, u := range others {
		if eyes.See(u.Pos, &hints[maxHeroes+u.ID.Slot()]) {
			out.Add(&u.Row)
		}
	}
	show := func(row *sim.Row, at sim.Vec2, hint *uint16) {
		if row.Team == v.Team || eyes.See(at, hint) {
			out.Add(row)
		}
	}
	for h := range s.Heroes.All() {
		show(&h.Row, h.Pos, &hints[h.ID.Slot()])
	}
	var hint uint16
	for shot := range s.Shots.All() {
		show(&shot.Row, shot.Pos, &hint)
	}
	for n := range s.Novas.All() {
		show(&n.Row, n.Pos, &hint)
	}
}

// sees is the same test for one body, during Step.
func (r *Rules) sees(team sim.Team, a actor) bool {
	if a.Team == team || a.Kind.building() {
		return true
	}
	for _, i := range r.crowd.near(a.Pos, r.b.sight+stride, team) {
		if eye := r.s.at(i); eye.alive() && eye.Pos.Within(a.Pos, r.b.kinds[eye.Kind].sight) {
			return true
		}
	}
	return false
}
