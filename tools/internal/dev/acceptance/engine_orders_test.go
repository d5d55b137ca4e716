package acceptance

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest"
	"github.com/tickhold/tickhold/tools/bots"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
)

// quarry is played by commands alone. Its autopilot digs once a second, and a seat wins with five stones.
type (
	quarryMap struct{}
	digger    struct {
		sim.Row
		Stones int32
	}
	quarryInput struct{ Unused bool }
	quarryState struct {
		Diggers sim.Table[digger] `max:"2" see:"all"`
	}
	quarryRules struct{}
	dig         struct{ Stones uint8 }
)

var quarry = sim.Define(sim.Spec{Name: "quarry", Version: "1", MaxSeats: 2, DefaultMap: "pit", Commands: []any{dig{}}},
	func(setup sim.Setup, _ *quarryMap, s *quarryState) (quarryRules, error) {
		for seat := range sim.Seat(setup.Seats) {
			s.Diggers.Spawn().Owner = seat
		}
		return quarryRules{}, nil
	})

func (*quarryMap) Shape() sim.Shape                               { return sim.Shape{TickRate: 20} }
func (quarryRules) Visible(*quarryState, sim.Viewer, *sim.RowSet) {}
func (quarryRules) Move(*digger, quarryInput)                     {}

func (quarryRules) Autopilot(_ *quarryState, p sim.Pilot) quarryInput {
	if p.Every(20) {
		p.Send(dig{Stones: 1})
	}
	return quarryInput{}
}

func (quarryRules) Step(t *sim.Tick, s *quarryState, _ []quarryInput) {
	t.SetPhase(sim.Active)
	for seat, order := range sim.Commands[dig](t) {
		d := s.Diggers.Owned(seat)
		if d.Stones += int32(order.Stones); d.Stones == 5 {
			t.End(sim.Result{Winner: sim.NoTeam})
		}
	}
}

func TestTheAutopilotPlaysAGameOfCommandsInSimtest(t *testing.T) {
	m := simtest.NewMatch(t, quarry, simtest.Options{Bots: true})
	if m.Run(1000); m.World.Now() != 101 {
		t.Errorf("five digs took %d ticks", m.World.Now())
	}
	simtest.Check(t, quarry)
	recorded := simtest.Record(t, quarry, simtest.Options{})
	again := recorded.NewWorld(t)
	for i := range recorded.Turns {
		again.Step(&recorded.Turns[i])
	}
	if again.Result() == nil {
		t.Error("the recording lacks the commands")
	}
}

func TestTheAutopilotSendsCommandsOnTheServerAndFromClients(t *testing.T) {
	rigtest.Run(t, rig.Options{Games: []*sim.Game{quarry}, Data: t.TempDir()}, func(t *testing.T, r *rigtest.Rig) {
		p := r.Play(rig.Room{Players: 1, Seats: 2, Bots: true}, rig.PlayerOptions{Autopilot: true})[0]
		r.Await("tick 70", 10*time.Second, func() bool { return p.View().Tick >= 70 })
		// The restore steps the journal's ticks again, and so needs the server's own commands there.
		r.Crash()
		r.Resume()
		r.Await("tick 90", 10*time.Second, func() bool { return p.View().Tick >= 90 })
		diggers := &p.State(p.View()).(*quarryState).Diggers
		if own, bot := diggers.Owned(0).Stones, diggers.Owned(1).Stones; own != 4 || bot != 4 {
			t.Errorf("the client has dug %d stones, and the server's bot %d", own, bot)
		}
		report := runCleanBots(t, r, bots.Options{Game: quarry, Rooms: 1, Players: 2, Duration: 8 * time.Second})
		if report.Finished != 2 {
			t.Errorf("%d bots saw their match end", report.Finished)
		}
	})
}
