package simtest

import (
	"cmp"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/host"
)

// Recording is a match as its turns, to be played again without the autopilot: in a benchmark of the rules alone, say.
type Recording struct {
	Content *sim.Content
	Setup   sim.Setup
	Turns   []host.Turn
	// Hashes holds the world's hash after each turn.
	Hashes []uint64
}

// Record has bots play for Options.Ticks, or until the match ends.
func Record(t testing.TB, game *sim.Game, o Options) *Recording {
	t.Helper()
	o.Bots = true
	m := NewMatch(t, game, o)
	m.keep = false
	r := &Recording{Content: m.World.Content(), Setup: m.setup}
	for ticks := cmp.Or(o.Ticks, 30*r.Content.Shape().TickRate); ticks > 0 && !m.Ended(); ticks-- {
		m.step(func() {
			r.Turns = append(r.Turns, host.Turn{
				Inputs: slices.Clone(m.turn.Inputs), Stamps: slices.Clone(m.turn.Stamps), Notices: slices.Clone(m.turn.Notices),
			})
		})
		r.Hashes = append(r.Hashes, m.World.Hash())
	}
	return r
}

// NewWorld is a world that is ready for the first turn.
func (r *Recording) NewWorld(t testing.TB) *host.World {
	t.Helper()
	w, err := host.NewWorld(r.Content, r.Setup)
	must(t, err)
	return w
}
