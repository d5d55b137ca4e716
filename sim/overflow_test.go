package sim_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/host"
	"github.com/tickhold/tickhold/sim/internal/core"
)

func rewindPair(t *sim.Tick, s *holder, age sim.Age) {
	sim.Rewind(s.Rows.At(0).Nested.Pair[:], t.Now(), age)
}

func TestEachBoundIsCountedForTheTickThatRanIntoIt(t *testing.T) {
	w, step := scripted(t)
	step(func(t *sim.Tick, s *holder) {
		s.Rows.Spawn()
		rewindPair(t, s, sim.OneTick)
	})
	equal(t, "the overflow after a rewind to the trail's very end", w.Overflows(), "")
	metric := &sim.Metric{Name: "steps"}
	step(func(t *sim.Tick, s *holder) {
		for range 5 {
			s.Rows.Spawn()
		}
		rewindPair(t, s, sim.OneTick+1)
		sim.Emit(t, sim.ToAll(), note{Text: "too long"})
		for range sim.MaxEvents + 1 {
			sim.Emit(t, sim.ToAll(), note{})
			t.Measure(metric, "", 1)
		}
	})
	want := []host.Overflow{
		{Bound: core.TextBound, Name: "note", Count: 1}, {Bound: core.EventBound, Name: "note", Count: 2},
		{Bound: core.SampleBound, Name: "steps", Count: 1}, {Bound: core.TableBound, Name: "Rows", Count: 3},
		{Bound: core.TrailBound, Name: "Rows", Count: 1},
	}
	if got := w.Overflowed(); !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
	step(func(*sim.Tick, *holder) {})
	if len(w.Overflowed()) != 0 || !strings.Contains(w.Overflows(), "were cut") {
		t.Errorf("a quiet tick later it has %v, and the first reads %q", w.Overflowed(), w.Overflows())
	}
}

func TestOverflowsChangeNoStateAndAllocateNothing(t *testing.T) {
	fill := func(_ *sim.Tick, s *holder) {
		for s.Rows.HasRoom() {
			s.Rows.Spawn()
		}
	}
	overflow := func(t *sim.Tick, s *holder) {
		s.Rows.Spawn()
		rewindPair(t, s, 9*sim.OneTick)
	}
	w, step := scripted(t)
	step(fill)
	equal(t, "allocations", testing.AllocsPerRun(10, func() { step(overflow) }), 0)
	equal(t, "the bounds that it ran into", len(w.Overflowed()), 2)
	twin, stepTwin := scripted(t)
	for twin.Now() < w.Now() {
		stepTwin(fill)
	}
	equal(t, "the hash", w.Hash(), twin.Hash())
}

func TestWorldsThatStepAtOnceCountOnlyTheirOwnRewinds(t *testing.T) {
	var worlds sync.WaitGroup
	for rewinds := range 4 {
		w, step := scripted(t)
		step(func(_ *sim.Tick, s *holder) { s.Rows.Spawn() })
		worlds.Go(func() {
			counted := 0
			for range 500 {
				step(func(t *sim.Tick, s *holder) {
					for range rewinds {
						rewindPair(t, s, 2*sim.OneTick)
					}
				})
				for _, o := range w.Overflowed() {
					counted += o.Count
				}
			}
			equal(t, "the count", counted, 500*rewinds)
		})
	}
	worlds.Wait()
}
