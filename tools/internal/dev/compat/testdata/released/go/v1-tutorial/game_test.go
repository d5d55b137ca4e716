package game

import (
	"testing"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest"
)

func TestRulesAreDeterministicAndHideWhatTheyShould(t *testing.T) {
	simtest.Check(t, Game)
}

func TestPlayerWalksFiveMetresASecond(t *testing.T) {
	m := simtest.NewMatch(t, Game, simtest.Options{})
	me := m.World.State().(*State).Players.Owned(0)
	from := me.Pos
	m.Input(0, &Input{Move: sim.Vec2{X: 1000}})
	m.Run(20)
	if walked := me.Pos.X - from.X; walked != 5000 {
		t.Errorf("it walked %d mm", walked)
	}
}

func TestBotsFinishAMatch(t *testing.T) {
	m := simtest.NewMatch(t, Game, simtest.Options{Bots: true})
	if m.Run(20 * 600); !m.Ended() {
		t.Errorf("after ten minutes %v", m.World.State())
	}
}
