package moba

import "github.com/tickhold/tickhold/sim"

const (
	// A bot stops within closeEnough of its goal on each axis. That is more than it overshoots on a slow link.
	closeEnough = 1300
	// postGrain rounds a bot's place on the lane, so that it walks in stretches and does not twitch after the creeps.
	postGrain = 2000
	// castEvery leaves time for a cast's cooldown to show in the view before the bot thinks of another.
	castEvery sim.Millis = 500
)

// scene is what a bot makes of its view in one pass.
type scene struct {
	view *State
	me   *Hero
	// prey is the weakest enemy hero within a few steps of being in reach, and hurt the weakest ally that a Bolt reaches.
	prey, hurt *Hero
	// foes and friends count the heroes about, itself among the friends.
	foes, friends int32
	// creep is the weakest enemy creep in reach, and neutral one worth a detour.
	creep, neutral *Unit
	// vanguard is its side's creep nearest to the enemy's exposed building, and escort how many that building reaches.
	vanguard *Unit
	escort   int32
	// intruder is the enemy creep nearest to its own exposed building.
	intruder *Unit
}

// Autopilot plays to win: it keeps behind its creeps, sieges with them, chases the weak and goes home to heal. In a
// cautious mood it guards its side's foremost building, and chases no one.
func (r *Rules) Autopilot(view *State, p sim.Pilot) (in Input) {
	me := view.Heroes.Owned(p.Seat)
	if me == nil || me.Life != Alive || view.exposed(0) == nil || view.exposed(1) == nil {
		return in
	}
	sc := scene{view: view, me: me}
	r.surveyHeroes(&sc)
	r.surveyUnits(&sc)
	mood := p.Rand(uint32(20*r.b.rate), 0)
	in.Move = r.pilotMove(&sc, p, &mood)
	in.Attack = true
	switch theirs := view.exposed(enemy(me.Team)); {
	case r.underTower(&sc) && r.tottering(view, theirs):
		in.Focus = theirs.actor().target()
	case sc.prey != nil && r.b.within(me.Pos, r.b.kinds[KindHero].reach, &sc.prey.Body) && !r.underTower(&sc):
		in.Focus = sc.prey.actor().target()
	case sc.creep != nil && (sc.foes > 0 || !r.underTower(&sc)):
		in.Focus = sc.creep.actor().target()
	case sc.neutral != nil && !p.Cautious:
		in.Focus = sc.neutral.actor().target()
	default:
		in.Focus = theirs.actor().target()
	}
	if (view.Clock+Time(p.Seat))%r.b.ticks(castEvery) == 0 {
		r.pilotCast(&sc, &in, p.Rand(1, 1))
	}
	return in
}

func (r *Rules) surveyHeroes(sc *scene) {
	me := sc.me
	for h := range sc.view.Heroes.All() {
		if h.HP == 0 || !h.Pos.Within(me.Pos, r.b.kinds[KindHero].sight) {
			continue
		}
		if h.Team == me.Team {
			sc.friends++
			if h.Pos.Within(me.Pos, int32(r.m.Abilities.Bolt.Range)) && (sc.hurt == nil || h.health() < sc.hurt.health()) {
				sc.hurt = h
			}
			continue
		}
		sc.foes++
		if h.Pos.Within(me.Pos, r.b.kinds[KindHero].reach+4000) && (sc.prey == nil || h.HP < sc.prey.HP) {
			sc.prey = h
		}
	}
}

// health is in hundredths.
func (h *Hero) health() int32 { return ratio(h.HP, 100, h.MaxHP) }

func (r *Rules) surveyUnits(sc *scene) {
	me, reach := sc.me, r.b.kinds[KindHero].reach
	ours, theirs := sc.view.exposed(me.Team), sc.view.exposed(enemy(me.Team))
	vanguard, intruder, shelled := int64(1<<62), int64(1<<62), squared(r.b.kinds[theirs.Kind].reach)
	for u := range sc.view.Units.All() {
		switch {
		case u.HP == 0 || u.Kind.building():
		case u.Kind == KindNeutral:
			if u.Pos.Within(me.Pos, r.b.kinds[KindHero].sight) {
				sc.neutral = u
			}
		case u.Team == me.Team:
			d := u.Pos.Dist2(theirs.Pos)
			if d < vanguard {
				sc.vanguard, vanguard = u, d
			}
			if d < shelled {
				sc.escort++
			}
		default:
			if d := u.Pos.Dist2(ours.Pos); d < intruder {
				sc.intruder, intruder = u, d
			}
			if u.Pos.Within(me.Pos, reach) && (sc.creep == nil || u.HP < sc.creep.HP) {
				sc.creep = u
			}
		}
	}
}

func (r *Rules) underTower(sc *scene) bool {
	tower := sc.view.exposed(enemy(sc.me.Team))
	return r.b.within(tower.Pos, r.b.kinds[tower.Kind].reach, &sc.me.Body)
}

// tottering reports whether a few blows would bring a building down, which is worth any risk.
func (r *Rules) tottering(view *State, u *Unit) bool {
	const blows = 12
	return ratio(u.HP, 100+r.b.kinds[u.Kind].armour+r.fortification(view.Clock), 100) < blows*r.b.kinds[KindHero].attack
}

func (r *Rules) pilotMove(sc *scene, p sim.Pilot, mood *sim.Rand) sim.Vec2 {
	me, lane, reach := sc.me, &r.b.lane, r.b.kinds[KindHero].reach
	left := (int32(p.Seat)/2*2 - 3) * int32(r.m.LaneWidth) / 6
	fear, bold := mood.Between(15, 35), mood.Below(3) > 0
	if sc.foes == 0 {
		fear += 10
	}
	if me.health() < fear || me.health() < 90 && r.inFountain(me) {
		home := r.b.spawns[me.Team]
		return r.toward(me.Pos, home.Goal(), home)
	}
	ours, theirs := sc.view.exposed(me.Team), sc.view.exposed(enemy(me.Team))
	post := lane.gained(me.Team, r.b.sites[me.Team][max(sc.view.Standing[me.Team]-1, 0)].along) - slack
	if p.Cautious {
		return r.toPost(me, post, left)
	}
	tower, marked := &r.b.kinds[theirs.Kind], sc.view.Clock < me.Marked
	siege := (sc.escort > 0 || sc.friends > sc.foes+1) && sc.friends >= sc.foes && (!marked || me.health() > 70)
	tottering := r.tottering(sc.view, theirs)
	front := lane.gained(me.Team, r.b.sites[theirs.Team][max(sc.view.Standing[theirs.Team]-1, 0)].along)
	switch prey := sc.prey; {
	case prey != nil && bold && sc.friends >= sc.foes && prey.HP < me.HP && !prey.Pos.Within(theirs.Pos, tower.reach) &&
		r.b.paths.Clear(me.Pos, prey.Pos):
		return r.closeIn(me, &prey.Body)
	case (siege || tottering) && theirs.Pos.Within(me.Pos, 2*reach):
		return r.closeIn(me, &theirs.Body)
	case tottering && bold && sc.friends >= sc.foes:
		return r.toPost(me, front, left)
	case sc.neutral != nil && sc.foes == 0 && sc.creep == nil && me.health() > 50 && r.b.paths.Clear(me.Pos, sc.neutral.Pos):
		return r.closeIn(me, &sc.neutral.Body)
	}
	if sc.vanguard != nil {
		post = max(post, lane.gained(me.Team, lane.locate(sc.vanguard.Pos))-slack)
	}
	if u := sc.intruder; u != nil {
		post = min(post, lane.gained(me.Team, lane.locate(u.Pos))-reach+postGrain)
	}
	if !siege {
		post = min(post, front-tower.reach-closeEnough)
	}
	if sc.foes > sc.friends+1 && !ours.Pos.Within(me.Pos, reach) {
		post -= reach
	}
	return r.toPost(me, post, left)
}

// closeIn walks until a body is well within reach.
func (r *Rules) closeIn(me *Hero, body *Body) sim.Vec2 {
	if r.b.within(me.Pos, r.b.kinds[KindHero].reach-slack/2, body) {
		return sim.Vec2{}
	}
	return r.toward(me.Pos, body.Pos, nil)
}

func (r *Rules) toPost(me *Hero, post, left int32) sim.Vec2 {
	lane := &r.b.lane
	along := lane.gained(me.Team, max(post, 0)/postGrain*postGrain)
	to, route := lane.at(along, left), lane.points[lane.leg(along)].route
	if !r.b.walls.Free(to, r.b.clearance) {
		to = lane.at(along, 0)
	}
	// From afar it follows the lane, leg by leg.
	if mine := lane.locate(me.Pos); sim.Abs(mine-along) > 2*longestLeg {
		heading := sim.Team(0)
		if along < mine {
			heading = 1
		}
		w := &lane.points[lane.ahead(heading, mine)]
		to = w.place(0, left)
		route = w.route
	}
	return r.toward(me.Pos, to, route)
}

// toward moves as a player at a keyboard does, in one of eight directions, unless a wall calls for more care.
func (r *Rules) toward(from, to sim.Vec2, route *sim.Route) sim.Vec2 {
	key := func(d int32) int32 {
		if sim.Abs(d) <= closeEnough {
			return 0
		}
		return sim.Clamp(d, -fullMove, fullMove)
	}
	keys := sim.Vec2{X: key(to.X - from.X), Y: key(to.Y - from.Y)}
	switch {
	case keys == (sim.Vec2{}):
		return keys
	case route != nil && !r.b.paths.Clear(from, to):
		to = route.Next(from)
	case r.b.open(from, keys, 1):
		return keys
	}
	return heading(to.Sub(from), fullMove)
}

func (r *Rules) pilotCast(sc *scene, in *Input, dice sim.Rand) {
	me, now, a := sc.me, sc.view.Clock, &r.m.Abilities
	if me.Casting != NoSlot || me.helpless() || now < me.SilenceUntil || dice.Below(2) == 0 {
		return
	}
	can := func(slot Slot, at sim.Vec2) bool {
		ability := r.b.abilities[slot-Q]
		return now >= me.Cooldowns[slot-Q] && me.Mana >= ability.Mana && me.Pos.Within(at, int32(ability.Range)-slack)
	}
	prey := sc.prey
	if r.underTower(sc) && prey != nil && prey.health() > 30 {
		prey = nil
	}
	switch {
	case prey != nil && (sc.foes >= 2 || prey.Stun > 0) && can(R, prey.Pos):
		in.Cast, in.Aim = R, prey.Pos
	case prey != nil && prey.Stun == 0 && prey.health() <= sc.hurt.health()+20 && can(W, prey.Pos):
		in.Cast = W
		in.Target = prey.actor().target()
	case sc.hurt.health() < 45 && !r.inFountain(sc.hurt) && can(W, sc.hurt.Pos):
		in.Cast = W
		in.Target = sc.hurt.actor().target()
	case prey != nil && can(Q, prey.Pos):
		in.Cast, in.Aim = Q, prey.Pos
	case sc.creep != nil && me.Mana > a.Nova.Mana+a.Bolt.Mana+a.Fireball.Mana && can(Q, sc.creep.Pos):
		in.Cast, in.Aim = Q, sc.creep.Pos
	}
}
