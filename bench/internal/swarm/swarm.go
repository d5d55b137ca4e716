// Package swarm is the workload of the scenario swarm, as a game: objects that move by themselves, all in view of
// everyone. It is written from the description of StinkySteak/unity-netcode-benchmark, and shares no code with it.
package swarm

import (
	"embed"

	"github.com/tickhold/tickhold/sim"
)

// Name is unlike any that a user's game would have.
const Name = "bench-swarm"

const tickRate = 20

//go:embed maps
var maps embed.FS

// Game is the game.
var Game = sim.Define(sim.Spec{Name: Name, Version: "1", MaxSeats: 16, Maps: maps, DefaultMap: "sine-y"}, newRules)

// Map is the game's settings.
type Map struct {
	Motion  string `json:"motion" oneof:"sine-y|sine-xyz|wander"`
	Objects int    `json:"objects" range:"1..2000"`
}

// Defaults implements settings.Defaulter.
func (m *Map) Defaults() { m.Objects = 500 }

// Shape implements sim.Map.
func (m *Map) Shape() sim.Shape {
	return sim.Shape{TickRate: tickRate, SendEvery: 1, Seats: 1, MinSeats: 1, MaxSeats: 16}
}

// Quaternion is a rotation, in thousandths.
type Quaternion struct{ X, Y, Z, W int32 }

// Object is one of the swarm. Only Pos is interpolated, so that the bench's errors are in millimetres.
type Object struct {
	sim.Row
	Pos sim.Vec3   `net:"lerp"`
	Rot Quaternion `net:"-1000..1000"`

	// A sine has an amplitude in millimetres, and an angle in microradians that grows by Turn in each tick.
	Amplitude   sim.Vec3 `net:"server"`
	Angle, Turn int32    `net:"server"`
	// A wanderer's velocities are in micrometres a second, and Fine is the micrometres that Pos leaves out.
	Velocity, Wish, Fine sim.Vec3 `net:"server"`
}

// Watcher is the row that a player would move. The workload has none.
type Watcher struct{ sim.Row }

// State is the world.
type State struct {
	Watchers sim.Table[Watcher] `max:"16"`
	Objects  sim.Table[Object]  `max:"2000" see:"all"`
}

// Input is empty, since players only watch.
type Input struct{}

type rules struct{ motion string }

func newRules(_ sim.Setup, m *Map, s *State) (*rules, error) {
	for range m.Objects {
		s.Objects.Spawn().Rot.W = 1000
	}
	return &rules{m.Motion}, nil
}

func (r *rules) Step(t *sim.Tick, s *State, _ []Input) {
	t.SetPhase(sim.Active)
	random := t.Rand(0)
	for o := range s.Objects.All() {
		if r.motion == "wander" {
			o.wander(&random)
		} else {
			o.swing(&random, r.motion == "sine-xyz")
		}
	}
}

func (*rules) Visible(*State, sim.Viewer, *sim.RowSet) {}

func (*rules) Move(*Watcher, Input) {}

func (*rules) Autopilot(*State, sim.Pilot) Input { return Input{} }
