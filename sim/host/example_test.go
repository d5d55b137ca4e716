package host_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/host"
)

// Track is what a map file holds.
type Track struct {
	Length sim.Milli `json:"length" range:"1..100"`
}

func (*Track) Shape() sim.Shape { return sim.Shape{TickRate: 20, Teams: 2} }

type Runner struct {
	sim.Row
	Metres int32 `net:"0..100,lerp"`
}

type Race struct {
	Runners sim.Table[Runner] `max:"2"`
}

type Stride struct {
	Metres int32 `net:"0..2,hold"`
}

type Arrived struct{ Seat sim.Seat }

type Referee struct{ finish int32 }

func NewReferee(setup sim.Setup, track *Track, s *Race) (*Referee, error) {
	for _, p := range setup.Roster {
		runner := s.Runners.Spawn()
		runner.Owner, runner.Team = p.Seat, p.Team
	}
	return &Referee{finish: int32(track.Length) / 1000}, nil
}

func (r *Referee) Step(t *sim.Tick, s *Race, in []Stride) {
	for runner := range s.Runners.All() {
		if runner.Metres >= r.finish {
			continue
		}
		if r.Move(runner, in[runner.Owner]); runner.Metres >= r.finish {
			sim.Emit(t, sim.ToTeam(runner.Team), Arrived{runner.Owner})
		}
	}
}

func (*Referee) Move(runner *Runner, in Stride) { runner.Metres += in.Metres }

func (*Referee) Visible(s *Race, _ sim.Viewer, out *sim.RowSet) {
	for runner := range s.Runners.All() {
		out.Add(&runner.Row)
	}
}

func (*Referee) Autopilot(*Race, sim.Pilot) Stride { return Stride{Metres: 1} }

// A whole game, stepped as a server would. Only a runner's own team hears that it has arrived.
func Example() {
	game := sim.Define(sim.Spec{
		Name: "race", Version: "1", MaxSeats: 2, Sight: sim.ByTeam, Events: []any{Arrived{}},
		Maps: fstest.MapFS{"maps/dash.yaml": {Data: []byte("length: 10")}}, DefaultMap: "dash",
	}, NewReferee)
	content, err := game.Load("dash")
	if err != nil {
		log.Fatal(err)
	}
	world, err := host.NewWorld(content, sim.Setup{Seats: 2, Roster: []sim.Player{{Seat: 0, Team: 0}, {Seat: 1, Team: 1}}})
	if err != nil {
		log.Fatal(err)
	}
	turn := world.NewTurn()
	turn.Input(0)[0], turn.Input(1)[0] = 1, 2
	for range 10 {
		world.Step(turn)
		for _, e := range world.Events() {
			fmt.Printf("tick %d: %+v, heard by seat 0: %t\n", world.Now(), world.Decode(e.Message), world.Hears(0, &e))
		}
	}
	// Output:
	// tick 5: {Seat:1}, heard by seat 0: false
	// tick 10: {Seat:0}, heard by seat 0: true
}
