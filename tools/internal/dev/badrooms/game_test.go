// Package badrooms tests that a room whose game code is slow, hangs or kills the process harms no other.
package badrooms

import (
	"encoding/json"
	"fmt"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
)

// badShips is how many ships a room has in which the game misbehaves.
const badShips = 3

var (
	settings = json.RawMessage(`"{tick_rate: 20, orbs: 0}"`)
	badRoom  = api.NewRoom{ID: "bad", Players: badShips, Bots: true, Settings: settings}
)

// fault is called wherever a bad room runs the game's code.
type fault func(where string, tick uint32)

type state drift.State

// stringFault is the fault of String, which has no rules to find one in.
var stringFault fault = func(string, uint32) {}

func (s *state) String() string {
	s.meet(stringFault, "String", 0)
	return fmt.Sprint(s.Ships.Len(), " ships")
}

func (s *state) meet(f fault, where string, tick uint32) {
	if s.Ships.Len() == badShips {
		f(where, tick)
	}
}

type rules struct {
	drift *drift.Rules
	fault fault
	now   uint32
}

func (r *rules) Step(t *sim.Tick, s *state, in []drift.Input) {
	r.now = t.Now()
	s.meet(r.fault, "Step", r.now)
	r.drift.Step(t, (*drift.State)(s), in)
}

func (r *rules) Move(ship *drift.Ship, in drift.Input) { r.drift.Move(ship, in) }

func (r *rules) Visible(s *state, viewer sim.Viewer, out *sim.RowSet) {
	if r.now > 0 {
		s.meet(r.fault, "Visible", r.now)
	}
	r.drift.Visible((*drift.State)(s), viewer, out)
}

func (r *rules) Autopilot(view *state, _ sim.Pilot) drift.Input {
	view.meet(r.fault, "Autopilot", 0)
	return drift.Input{}
}

// game is drift with a fault.
func game(f fault) *sim.Game {
	return sim.Define(drift.Game.Spec(), func(setup sim.Setup, m *drift.Map, s *state) (*rules, error) {
		inner, err := drift.New(setup, m, (*drift.State)(s))
		s.meet(f, "New", 0)
		return &rules{drift: inner, fault: f}, err
	})
}
