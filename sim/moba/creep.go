package moba

import "github.com/tickhold/tickhold/sim"

// files is how many creeps walk abreast.
const files = 5

func (r *Rules) thinkCreep(u *Unit) {
	lane, rules := &r.b.lane, &r.m.Creep
	along, off2 := lane.around(u.Pos, u.Count)
	if u.Mind != Retreat {
		if u.Until == 0 && u.HP < rules.LowHealth.Of(r.b.kinds[u.Kind].hp) {
			// Creeps do not heal, so each retreats for its health only once.
			u.Mind = Retreat
			u.Until = r.s.Clock + r.b.ticks(rules.Retreat)
		} else if off2 > squared(int32(rules.Leash)) && u.Foe.Unit != r.s.Units.Ref(r.s.exposed(enemy(u.Team))) {
			u.Mind = Retreat
		}
	}
	// Advancing never takes a creep's waypoint back, so that a way round an obstacle cannot become a loop.
	if next := lane.ahead(u.Team, along); u.Mind != Advance || (next-u.Count)*forward(u.Team) > 0 {
		u.Count = next
	}
	if u.Mind == Retreat && (r.s.Clock < u.Until || off2 > squared(int32(r.m.LaneWidth)/2)) {
		r.retreat(u, along)
		return
	}
	foe := r.creepFoe(u, along)
	r.choose(u, foe)
	if foe.alive() {
		u.Mind = Fight
		r.fight(u, foe)
		return
	}
	u.Mind = Advance
	r.march(u, u.Count, r.fileOffset(u.Home))
}

func squared(n int32) int64 { return int64(n) * int64(n) }

// fileOffset is how far left of the lane's middle a creep walks.
func (r *Rules) fileOffset(home int32) int32 {
	return (home%files - files/2) * max(int32(r.m.LaneWidth)-2*r.b.clearance, 0) / (files - 1)
}

// march walks to a waypoint, in file if the way is clear.
func (r *Rules) march(u *Unit, waypoint, left int32) {
	w := &r.b.lane.points[waypoint]
	to := w.place(0, left)
	if !r.b.paths.Clear(u.Pos, to) {
		to = w.route.Next(u.Pos)
	}
	r.walk(u, to, 0, r.crowding(u))
}

// retreat makes for the lane, a little toward home.
func (r *Rules) retreat(u *Unit, along int32) {
	u.Foe = Target{}
	lane := &r.b.lane
	back := along - 3000*forward(u.Team)
	if to := lane.at(back, r.fileOffset(u.Home)/2); r.b.paths.Clear(u.Pos, to) {
		r.walk(u, to, 0, sim.Vec2{})
	} else {
		r.march(u, sim.Clamp(u.Count-forward(u.Team), 0, int32(len(lane.points))-1), 0)
	}
}

// creepFoe picks a hero before a creep before a building, and then the nearest. It keeps a foe that it is striking
// unless one of a better class comes, and one that it is chasing unless another is clearly nearer.
func (r *Rules) creepFoe(u *Unit, along int32) actor {
	sense := int32(r.m.Creep.Sense)
	foe := r.s.find(u.Foe)
	if !foe.alive() || foe.Kind.building() || !u.Pos.Within(foe.Pos, sense+2*slack) {
		foe = actor{}
	}
	engaged := foe.alive() && r.reaches(u, foe)
	if foe.alive() && !engaged && !r.b.paths.Clear(u.Pos, foe.Pos) {
		foe = actor{}
	}
	if !engaged || foe.Kind != KindHero {
		if hero := r.nearestHero(u, foe, sense); hero.alive() {
			return hero
		}
		if !engaged {
			foe = r.nearestCreep(u, foe, sense)
		}
	}
	if foe.alive() {
		return foe
	}
	building := r.s.exposed(enemy(u.Team))
	passed := (along-r.b.sites[building.Team][building.Home].along)*forward(u.Team) > -slack && r.m.Endless.Fronts == 1
	if u.Foe.Unit == r.s.Units.Ref(building) || passed || r.b.within(u.Pos, sense, &building.Body) {
		return building.actor()
	}
	return actor{}
}

func (r *Rules) nearestHero(u *Unit, foe actor, sense int32) (nearest actor) {
	least := squared(sense) + 1
	if foe.alive() && foe.Kind == KindHero {
		nearest = foe
		least = min(least, u.Pos.Dist2(foe.Pos)/2)
	}
	for h := range r.s.Heroes.All() {
		if d := u.Pos.Dist2(h.Pos); d < least && h.Team != u.Team && h.HP > 0 && r.worthChasing(u, h.actor()) {
			nearest = h.actor()
			least = d
		}
	}
	return nearest
}

func (r *Rules) nearestCreep(u *Unit, foe actor, sense int32) actor {
	least := squared(sense) + 1
	if foe.alive() {
		least = min(least, u.Pos.Dist2(foe.Pos)/2)
	}
	for _, i := range r.crowd.near(u.Pos, sense, enemy(u.Team)) {
		a := r.s.at(i)
		if d := u.Pos.Dist2(a.Pos); d < least && a.HP > 0 && a.Kind.creep() && r.worthChasing(u, a) {
			foe, least = a, d
		}
	}
	return foe
}

// worthChasing leaves out those behind a wall, and those who would lead a creep straight past its leash again.
func (r *Rules) worthChasing(u *Unit, a actor) bool {
	if r.reaches(u, a) {
		return true
	}
	_, off2 := r.b.lane.around(a.Pos, u.Count)
	return off2 <= squared(int32(r.m.Creep.Leash)-slack) && r.b.paths.Clear(u.Pos, a.Pos)
}

func (r *Rules) fight(u *Unit, foe actor) {
	reaches := r.reaches(u, foe)
	if foe.Kind.building() && (!reaches || u.Facing == 0) {
		spots := r.b.sites[foe.Team][r.s.unit(foe).Home].spots
		spot := spots[int(u.Home)%len(spots)]
		if !reaches || u.Kind == KindMelee && !u.Pos.Within(spot.Goal(), arrived) {
			r.walk(u, spot.Next(u.Pos), 0, sim.Vec2{})
			return
		}
	}
	if !reaches {
		r.walk(u, foe.Pos, r.b.kinds[u.Kind].reach, r.crowding(u))
		return
	}
	struck := r.s.Clock >= u.AttackAt
	r.swing(u, foe)
	if struck {
		r.makeRoom(u)
	}
}

// makeRoom takes one short step out of a crowd. It comes once a blow at most, so creeps settle and do not jitter.
func (r *Rules) makeRoom(u *Unit) {
	push := r.crowding(u)
	if push == (sim.Vec2{}) {
		return
	}
	ticks := min(r.b.think, u.Wake-r.s.Clock)
	if vel := heading(push, r.speed(u)/2); r.b.open(u.Pos, vel, ticks) {
		u.Vel, u.Wake = vel, r.s.Clock+ticks
	}
}

// crowding points away from the bodies that overlap a creep deeply.
func (r *Rules) crowding(u *Unit) (push sim.Vec2) {
	radius := r.b.kinds[u.Kind].radius
	for _, i := range r.crowd.near(u.Pos, (radius+r.b.bulk)*5/8, 0, 1) {
		a := r.s.at(i)
		if a.Row == &u.Row || a.HP == 0 || !u.Pos.Within(a.Pos, (radius+r.b.kinds[a.Kind].radius)*5/8) {
			continue
		}
		away := u.Pos.Sub(a.Pos)
		if away == (sim.Vec2{}) {
			away = sim.Vec2{X: r.dice.Between(-8, 8), Y: r.dice.Between(-8, 8)}
		}
		push = push.Add(away)
	}
	return push
}
