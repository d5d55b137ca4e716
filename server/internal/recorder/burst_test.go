package recorder_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/server/internal/recorder"
	"github.com/tickhold/tickhold/server/internal/recorder/recordertest"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
)

type line struct {
	Text string `max:"4096"`
}

// chatty is drift with so many lines in each tick.
type chatty struct {
	*drift.Rules
	lines int
	text  string
}

func (c chatty) Step(t *sim.Tick, _ *drift.State, _ []drift.Input) {
	for range c.lines {
		sim.Emit(t, sim.To{}, line{c.text})
	}
}

func TestARoomThatRecordsMuchGetsNoGap(t *testing.T) {
	for _, c := range []struct {
		lines, bytes int
		play         time.Duration
	}{{100, 100, 5 * time.Second}, {sim.MaxEvents, layout.MaxText, 200 * time.Millisecond}} {
		spec := sim.Spec{Name: "chatty", Version: "1", MaxSeats: 32, Sight: sim.BySeat, Events: []any{line{}}}
		spec.Maps = drift.Game.Spec().Maps
		spec.DefaultMap = "void"
		game := sim.Define(spec, func(setup sim.Setup, m *drift.Map, s *drift.State) (chatty, error) {
			rules, err := drift.New(setup, m, s)
			return chatty{rules, c.lines, strings.Repeat("x", c.bytes)}, err
		})
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			s := recordertest.Start(t, dir, recorder.Options{}, game)
			s.Play("a", game, "", "", 1)
			time.Sleep(c.play)
			must(t, s.Shutdown())
			if j := read(t, dir); len(j.Faults) > 0 || int(j.Last) < int(c.play*60/time.Second)-1 {
				t.Errorf("%+v: faults %v up to tick %d", c, j.Faults, j.Last)
			}
		})
	}
}
