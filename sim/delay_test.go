package sim_test

import (
	"testing"

	"github.com/tickhold/tickhold/sim"
)

type idleRules[S, A any] struct{}

func (idleRules[S, A]) Step(*sim.Tick, *S, []stride)        {}
func (idleRules[S, A]) Visible(*S, sim.Viewer, *sim.RowSet) {}
func (idleRules[S, A]) Move(*A, stride)                     {}
func (idleRules[S, A]) Autopilot(*S, sim.Pilot) stride      { return stride{} }

type silentMap struct{}

func (*silentMap) Shape() sim.Shape { return sim.Shape{TickRate: 20} }

func usualDelay[S, A any](t *testing.T) sim.Millis {
	t.Helper()
	game := sim.Define(sim.Spec{Name: "idle", Version: "1", MaxSeats: 2}, func(sim.Setup, *silentMap, *S) (idleRules[S, A], error) {
		return idleRules[S, A]{}, nil
	})
	content, err := game.Open("any", []byte("{}"))
	if err != nil {
		t.Fatal(err)
	}
	return content.Shape().SpectatorDelay
}

func TestSpectatorsAre30SecondsLateWhereAnythingCanBeHiddenFromAPlayer(t *testing.T) {
	type Piece struct {
		sim.Row
		Square int32
	}
	type Hand struct {
		sim.Row
		Card int32 `net:"owner"`
	}
	type Open struct {
		Pieces sim.Table[Piece] `max:"2" see:"all"`
	}
	type Fogged struct {
		Pieces sim.Table[Piece] `max:"2"`
	}
	type Cards struct {
		Hands sim.Table[Hand] `max:"2" see:"all"`
	}
	open, fogged, cards := usualDelay[Open, Piece](t), usualDelay[Fogged, Piece](t), usualDelay[Cards, Hand](t)
	if open != 2000 || fogged != 30_000 || cards != 30_000 {
		t.Errorf("the delay is %d ms with nothing hidden, %d with rows, and %d with a field", open, fogged, cards)
	}
}

type stride struct{ Metres int32 }
