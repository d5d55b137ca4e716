package engine

import (
	"testing"

	"github.com/tickhold/tickhold/schema/wire"
	"github.com/tickhold/tickhold/server/internal/replicate"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/moba"
)

func TestARoomHasAGalleryOnlyWhileItIsWatched(t *testing.T) {
	b := newBench(t, moba.Game, "", "")
	r := b.open(1, nil, nil)
	b.run(20)
	if r.gallery != nil {
		t.Fatal("a room that no one has watched has a gallery")
	}
	spectator := b.connect(r, sim.NoSeat, wire.Join{})
	b.run(20)
	spectator.post(b.builder.Empty(wire.KindLeave))
	b.run(29 * 20)
	if r.gallery == nil {
		t.Fatal("one who comes back within 30 s must wait again")
	}
	b.run(2 * 20)
	if r.gallery != nil {
		t.Error("the gallery outlasts its last spectator by over 30 s")
	}
}

func TestEventsPastAGallerysBoundAreCountedAsMissed(t *testing.T) {
	b := newBench(t, moba.Game, "", "spectator_delay: 1s")
	r := b.open(1, nil, nil)
	spectator := b.connect(r, sim.NoSeat, wire.Join{})
	b.run(30)
	for range 1000 {
		r.holdEvent(make([]byte, 1000))
	}
	if held := r.gallery.eventBytes; held > replicate.MaxEventBytes+eventRate+1000+heldEventSize {
		t.Errorf("%d bytes of events are held", held)
	}
	b.run(30)
	spectator.post(b.builder.Join(wire.Join{Version: wire.Version, Epoch: 1, Tick: spectator.tick}))
	b.run(1)
	if missed := spectator.welcome.MissedEvents; missed != 1000 {
		t.Errorf("the spectator is told of %d missed events; want 1000", missed)
	}
}

func TestFramesPastAGallerysBoundAreLeftOut(t *testing.T) {
	b := newBench(t, moba.Game, "", "")
	r := b.open(1, nil, nil)
	b.connect(r, sim.NoSeat, wire.Join{})
	b.run(2)
	held := len(r.gallery.frames)
	// As if the latest frame had taken a whole second's bytes.
	r.gallery.debt = stateRate
	b.run(2 * 20)
	if got := len(r.gallery.frames) - held; got != 10 {
		t.Errorf("%d frames were held in 2 s; want the second one's 10", got)
	}
}
