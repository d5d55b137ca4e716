package domination

import "github.com/tickhold/tickhold/sim"

// Salts of the autopilot's random numbers.
const (
	goalDice = iota
	spotDice
	tickDice
	aimDice
)

// pilot makes one input for one seat. It remembers nothing: a choice lasts because its dice do.
type pilot struct {
	*Map
	sim.Pilot
	view *State
	me   *Player
	dice sim.Rand
}

// Autopilot goes for the point that most needs it, keeps moving inside, and fights what it sees. When cautious it
// holds the nearest point that it can, shoots back and saves the player's abilities.
func (r *Rules) Autopilot(view *State, seat sim.Pilot) Input {
	me := view.Players.Owned(seat.Seat)
	if me == nil || me.Waiting {
		return Input{}
	}
	if me.HP == 0 {
		return Input{Respawn: me.Respawn == 0}
	}
	p := pilot{r.m, seat, view, me, seat.Rand(1, tickDice)}
	in := Input{Move: p.steer()}
	in.Aim = in.Move
	target := p.target()
	if target != nil {
		in.Aim = p.aimAt(target)
		in.Fire = true
	}
	// A little hesitation keeps a team from casting in unison.
	if !seat.Cautious && p.dice.Below(p.baked.rate) < 2 {
		in.Ability = p.ability(target)
	}
	return in
}

func (p *pilot) lasting(d sim.Millis, salt uint64) sim.Rand {
	// Each seat changes its mind at another moment.
	shifted := p.Pilot
	shifted.Now += uint32(p.Seat) * 37
	return shifted.Rand(uint32(p.ticks(d)), salt)
}

// goal is the point with the least cost: the way there in fifths of a metre, and how little it needs this player.
func (p *pilot) goal() (best *Point) {
	dice, least := p.lasting(30_000, goalDice), 0
	for point := range p.view.Points.All() {
		_, cost := p.downhill(int(point.Index), p.me.Pos, 0)
		whim := int(dice.Below(300))
		switch rivals := point.rivals(p.Team); {
		case !point.Active:
			cost += unreachable
		case p.Cautious:
			whim = 0
			if p.me.Point != point.Index {
				cost += 100 * int(rivals)
			}
		case p.Phase == sim.Overtime && point.Deciding:
			cost -= 1000
		case point.OwnedBy == p.Team && point.Full && rivals == 0:
			cost += 500
		case p.me.Point == point.Index:
			cost -= 250
		}
		cost += whim - int(p.Points[point.Index].Weight)/20
		if best == nil || cost < least {
			best, least = point, cost
		}
	}
	return best
}

func (p *pilot) steer() sim.Vec2 {
	goal := p.goal()
	if goal == nil {
		return sim.Vec2{}
	}
	index, at := int(goal.Index), p.me.Pos
	site := &p.baked.sites[index]
	dice := p.lasting(1500, spotDice)
	if site.steps[p.tile(at)] > 0 {
		turn := dice.Below(8)
		next, _ := p.downhill(index, at, turn)
		// Looking two tiles ahead rounds the corners, and allows for the lag of a view.
		if beyond, _ := p.downhill(index, next, turn); site.steps[p.tile(next)] > 0 && p.walkable(at, beyond) {
			next = beyond
		}
		return heading(next.Sub(at), FullStick)
	}
	for range 3 {
		way := site.spots[dice.Below(int32(len(site.spots)))].Sub(at)
		ahead := at.Add(way.Limit(2 * metre))
		if site.steps[p.tile(ahead)] == 0 && p.walkable(at, ahead) {
			return way.Scale(1, 2).Limit(FullStick)
		}
	}
	return sim.Vec2{}
}

func (p *pilot) walkable(from, to sim.Vec2) bool {
	_, hit := p.baked.walls.Cast(from, to, int32(p.Body.Radius))
	return !hit
}

// target is the nearest rival that a shot can reach.
func (p *pilot) target() (best *Player) {
	least := int64(p.Attack.Range) * int64(p.Attack.Range)
	for other := range p.view.Players.All() {
		if d := p.me.Pos.Dist2(other.Pos); other.Team != p.Team && other.HP > 0 && d < least && p.clear(p.me.Pos, other.Pos) {
			best, least = other, d
		}
	}
	return best
}

// aimAt misses by up to an eighth of the distance each way, so that a person can win a fight.
func (p *pilot) aimAt(target *Player) sim.Vec2 {
	aim, dice := target.Pos.Sub(p.me.Pos), p.lasting(300, aimDice)
	return within(aim.Add(sim.Vec2{X: -aim.Y, Y: aim.X}.Scale(int64(dice.Between(-125, 125)), 1000)), MaxAim)
}

func (p *pilot) ability(target *Player) Ability {
	me := p.me
	near := func(reach sim.Milli) bool { return target != nil && me.Pos.Within(target.Pos, int32(reach)) }
	var wanted [abilities]bool
	switch me.Role {
	case Vanguard:
		wanted[Dash-1] = near(p.Dash.Speed*sim.Milli(p.Dash.Lasts)/1000) && target.Point >= 0
	case Disruptor:
		wanted[ThrowSmoke-1] = target != nil && me.HP < p.Body.Health*2/3
		wanted[CastSilence-1] = near(p.Silence.Range)
		wanted[PlaceTrap-1] = me.Point >= 0
	case Support:
		wanted[Heal-1] = p.someoneHurt()
		wanted[Aura-1] = me.Point < 0
	}
	for a := Ability(1); a <= abilities; a++ {
		if wanted[a-1] && me.can(a) {
			return a
		}
	}
	return NoAbility
}

func (p *pilot) someoneHurt() bool {
	for other := range p.view.Players.All() {
		if other.Team == p.Team && other.HP > 0 && other.HP <= p.Body.Health-p.Heal.Health &&
			p.me.Pos.Within(other.Pos, int32(p.Heal.Radius)) {
			return true
		}
	}
	return false
}
