package game

import (
	"testing"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest"
)

func TestZapHitsWhereTheShooterSawItsTarget(t *testing.T) {
	for seen, want := range map[sim.Age]int32{5 * sim.OneTick: 4, 0: 5} {
		m := simtest.NewMatch(t, Game, simtest.Options{Settings: "coins: 1"})
		target := m.World.State().(*State).Players.Owned(1)
		target.Score = 5
		m.Input(1, &Input{Move: sim.Vec2{Y: 1000}})
		m.Run(4)
		m.Input(0, &Input{Zap: sim.Vec2{X: 1000}})
		m.Stamp(0, sim.Stamp{Seen: seen})
		if m.Step(); target.Score != want {
			t.Errorf("seen %d ticks ago, the target has %d coins", seen.Ticks(), target.Score)
		}
	}
}

func TestOthersHearChatButSeeNeitherFarNorHowTiredOneIs(t *testing.T) {
	m := simtest.NewMatch(t, Game, simtest.Options{})
	m.Input(0, &Input{Sprint: true})
	m.Command(0, Say{"hello"})
	m.Step()
	if heard := simtest.Heard[Said](m, 3); len(heard) != 1 || heard[0].Text != "hello" {
		t.Errorf("seat 3 heard %v", heard)
	}
	for seat, want := range []int32{3, 0} {
		if got := m.View(sim.Seat(seat)).(*State).Players.Owned(0).Tired; got != want {
			t.Errorf("seat %d sees a tiredness of %d", seat, got)
		}
	}
	if m.View(3).(*State).Players.Owned(0) != nil {
		t.Error("seat 3 sees a player 24 m away")
	}
}
