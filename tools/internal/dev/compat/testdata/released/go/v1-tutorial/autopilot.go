package game

import "github.com/tickhold/tickhold/sim"

// Autopilot plays bots, empty seats and players who have dropped. It sees only what its seat is sent.
func (r *Rules) Autopilot(view *State, pilot sim.Pilot) Input {
	me := view.Players.Owned(pilot.Seat)
	if me == nil || pilot.Cautious {
		return Input{}
	}
	// With no coin in sight it makes for a place that changes every three seconds.
	random := pilot.Rand(60, 0)
	goal, least := sim.Vec2{X: random.Below(int32(r.m.Size)), Y: random.Below(int32(r.m.Size))}, int64(1<<62)
	for coin := range view.Coins.All() {
		if d := coin.Pos.Dist2(me.Pos); d < least {
			goal, least = coin.Pos, d
		}
	}
	return Input{Move: goal.Sub(me.Pos).Limit(1000)}
}
