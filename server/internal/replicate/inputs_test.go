package replicate

import (
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/schema/delta"
	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/sim"
)

// start is just short of the wrap, and at gives the ticks after it.
const start = 1<<32 - 3

func at(n int) uint32 { return start + uint32(n) }

func newBuffer(t *testing.T) *Inputs {
	g := &layout.Game{Input: layout.Record{Fields: []layout.Field{
		{Name: "Move", Kind: layout.Int32, Min: -9, Max: 9, Hold: true}, {Name: "Fire", Kind: layout.Uint32},
	}}}
	if err := g.Compile(); err != nil {
		t.Fatal(err)
	}
	return NewInputs(&g.Input, sim.Shape{TickRate: 20, SendEvery: 1, TrustMin: 300, TrustMax: 400}, start)
}

func input(n int, move, fire uint32) delta.Input {
	return delta.Input{Tick: at(n), Made: 512, Seen: 1024, Words: []uint32{move, fire}}
}

func take(b *Inputs, from, to int) (played [][2]uint32) {
	for n := from; n <= to; n++ {
		var words [2]uint32
		b.Take(at(n), words[:], 0)
		played = append(played, words)
	}
	return played
}

func expect(t *testing.T, got [][2]uint32, want ...[2]uint32) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("played %v, want %v", got, want)
	}
}

func TestRepeatedInputsArePlayedOnceAndAMissingOneRepeatsOnlyMovement(t *testing.T) {
	b := newBuffer(t)
	b.Add([]delta.Input{input(1, 1, 0), input(2, 2, 7)}, at(1), 0)
	expect(t, take(b, 1, 2), [2]uint32{1, 0}, [2]uint32{2, 7})
	b.Add([]delta.Input{input(1, 1, 0), input(2, 2, 7), input(3, 3, 8)}, at(3), 0)
	played := take(b, 3, 14)
	expect(t, played[:2], [2]uint32{3, 8}, [2]uint32{3, 0})
	expect(t, played[10:], [2]uint32{3, 0}, [2]uint32{0, 0})
}

func TestLateActionsHappenOnceInOrderWithTheirOwnAimAndGainNoStep(t *testing.T) {
	b := newBuffer(t)
	take(b, 1, 3)
	b.Add([]delta.Input{input(1, 1, 5), input(2, 2, 0), input(3, 3, 6), input(4, 4, 7)}, at(4), 0)
	var words [2]uint32
	if stamp := b.Take(at(4), words[:], 0); words != [2]uint32{1, 5} || stamp.Late != 3 || stamp.Seen != 1024+3*256 {
		t.Fatalf("played %v with %+v", words, stamp)
	}
	expect(t, take(b, 5, 7), [2]uint32{3, 6}, [2]uint32{4, 7}, [2]uint32{4, 0})
}

func TestHeldKeyIsNotDelayedForEverByOneLateInput(t *testing.T) {
	b := newBuffer(t)
	take(b, 1, 1)
	for n := 1; n <= 10; n++ {
		b.Add([]delta.Input{input(n, 0, uint32(n))}, at(2), 0)
	}
	expect(t, take(b, 2, 10)[8:], [2]uint32{0, 10})
}

func TestFastClockGainsNothingAndIsToldHowEarlyItIs(t *testing.T) {
	b := newBuffer(t)
	b.Add([]delta.Input{input(1, 1, 0), input(2, 2, 0), input(30, 3, 0)}, at(1), 10*time.Millisecond)
	var words [2]uint32
	if stamp := b.Take(at(1), words[:], 0); words[0] != 1 || stamp.Flags&sim.OutOfOrder == 0 {
		t.Errorf("played %v with %+v", words, stamp)
	}
	if b.Ack != at(30) || b.Lead != 1460*time.Millisecond || b.Received != 2 {
		t.Errorf("the feedback is %d, %v, with %d taken", b.Ack-start, b.Lead, b.Received)
	}
}

func TestStampsAreClampedToTheTrustWindow(t *testing.T) {
	const tick = sim.OneTick
	for _, c := range []struct {
		name               string
		rtt                time.Duration
		made, seen         sim.Age
		wantMade, wantSeen sim.Age
		flags              sim.Flags
	}{
		{"honest", 100, 3 * tick, 7 * tick, 3 * tick, 7 * tick, 0},
		{"too old at a low RTT", 30, 20 * tick, 30 * tick, 6 * tick, 9 * tick, sim.TooOld},
		{"too old at a high RTT", 900, 20 * tick, 30 * tick, 8 * tick, 11 * tick, sim.TooOld},
		{"from the future", 100, -5 * tick, -5 * tick, tick, tick, sim.FromFuture},
	} {
		b, in := newBuffer(t), input(1, 0, 0)
		in.Made, in.Seen = int32(c.made), int32(c.seen)
		b.Add([]delta.Input{in}, at(1), 50*time.Millisecond)
		if s := b.Take(at(1), make([]uint32, 2), c.rtt*time.Millisecond); s.Made != c.wantMade || s.Seen != c.wantSeen || s.Flags != c.flags {
			t.Errorf("%s: got %+v", c.name, s)
		}
	}
}

func TestStampsNeverRunBackwardsAndFieldsStayInRange(t *testing.T) {
	b, first, second := newBuffer(t), input(1, 0, 0), input(2, 1000, 0)
	first.Made, second.Made = 256, 1280
	b.Add([]delta.Input{first, second}, at(1), 0)
	take(b, 1, 1)
	var words [2]uint32
	if s := b.Take(at(2), words[:], 0); s.Made != 512 || s.Flags != sim.TooOld|sim.OutOfRange || words[0] != 9 {
		t.Errorf("played %v with %+v", words, s)
	}
}

func TestLateMovementIsDatedFromItsKey(t *testing.T) {
	for _, batch := range [][]delta.Input{{input(2, 5, 0)}, {input(2, 5, 0), input(3, 5, 0)}} {
		b, words := newBuffer(t), make([]uint32, 2)
		b.Add([]delta.Input{input(1, 0, 0)}, at(1), 0)
		take(b, 1, 2)
		b.Add(batch, at(3), 0)
		if stamp := b.Take(at(3), words, 0); words[0] != 5 || stamp.Made != 512+sim.OneTick || stamp.Flags&sim.TooOld != 0 {
			t.Errorf("played %v with %+v; want the move, made a tick before its stamp says", words, stamp)
		}
	}
}
