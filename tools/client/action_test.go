package client_test

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
)

// Hop is an action whose range leaves out 0.
type Hop struct {
	Far int32 `net:"1..3"`
}

func hoppingStage() *sim.Game {
	move := func(w *Walker, in Hop) { w.X += in.Far }
	step := func(_ *sim.Tick, s *Stage, in []Hop) {
		for s.Walkers.Len() < len(in) {
			seat := sim.Seat(s.Walkers.Len())
			s.Walkers.Spawn().Owner = seat
		}
		for w := range s.Walkers.All() {
			move(w, in[w.Owner])
		}
	}
	return defineStage(nil, stageRules[Stage, Hop, Walker]{step, move})
}

func TestAnActionWhoseRangeLeavesOutZeroIsPlayedAndPredictedOnce(t *testing.T) {
	rigtest.Run(t, serving(hoppingStage()), func(t *testing.T, r *rigtest.Rig) {
		p := r.Play(rig.Room{Players: 1}, far())[0]
		r.Run(time.Second)
		hop := Hop{Far: 2}
		p.Script = func(p *rig.Player, _ uint32) {
			p.Set(&hop)
			hop = Hop{}
		}
		r.Run(2 * time.Second)
		played, drawn := rig.State[Stage](p).Walkers, p.State(p.Draw(time.Now())).(*Stage).Walkers
		if played.Owned(0).X != 2 || drawn.Owned(0).X != 2 {
			t.Errorf("one hop of 2 ends at %d, and is drawn at %d", played.Owned(0).X, drawn.Owned(0).X)
		}
		if x := played.Owned(1).X; x != 0 {
			t.Errorf("the bot never hops, but is at %d", x)
		}
	})
}

func TestABotInSimtestTakesNoActionThatItDidNotAskFor(t *testing.T) {
	m := simtest.NewMatch(t, hoppingStage(), simtest.Options{Bots: true})
	m.Run(5)
	if x := m.World.State().(*Stage).Walkers.Owned(0).X; x != 0 {
		t.Errorf("the bot never hops, but is at %d", x)
	}
}
