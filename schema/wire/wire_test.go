package wire

import (
	"bytes"
	"reflect"
	"testing"
	"time"

	"github.com/tickhold/tickhold/schema/delta"
)

var (
	aJoin    = Join{1, Full, 3, 1<<32 - 2, 77, "0a1b", "2c3d"}
	anInput  = Input{1<<32 - 1, []byte{1, 2, 3}, 9, 12300 * time.Microsecond, 5, 65535, 2, true}
	aFrame   = Frame{Frame: delta.Frame{Tick: 65537, Age: 3, Hash: 0xdeadbeef, Data: []byte{7}}, Acked: true, InputAck: 65535, Lead: -4200 * time.Microsecond}
	aRun     = Events{First: 4, Tick: 5, Data: []byte{6}}
	aWelcome = Welcome{
		Version: 1, Room: "room", Game: "game", Rules: "v2", Map: "map", Seat: -1, Seats: 8, TickRate: 20, SendEvery: 2,
		Epoch: 3, Tick: 4, RestoredTick: 5, NextEvent: 6, MissedEvents: 7, Step: Forced, DeclarationHash: "dh", ContentHash: "ch",
		Declaration: []byte{1}, Content: []byte{2}, Roster: []byte("[]"), Bundle: []byte{3},
	}
)

func samples() [][]byte {
	var b Builder
	return [][]byte{
		bytes.Clone(b.Join(aJoin)), bytes.Clone(b.Input(&anInput)), bytes.Clone(b.Frame(&aFrame)), bytes.Clone(b.Events(aRun)),
		bytes.Clone(b.Welcome(&aWelcome)), bytes.Clone(b.Data(KindCommand, []byte{8})), bytes.Clone(b.Empty(KindLeave)),
	}
}

func read(msg []byte) (any, error) {
	switch KindOf(msg) {
	case KindJoin:
		return ReadJoin(msg)
	case KindInput:
		return ReadInput(msg)
	case KindFrame:
		return ReadFrame(msg, 65530)
	case KindEvents:
		return ReadEvents(msg)
	case KindWelcome:
		return ReadWelcome(msg)
	}
	return ReadData(msg)
}

func TestMessagesComeBackAsTheyWereBuilt(t *testing.T) {
	for i, want := range []any{aJoin, anInput, aFrame, aRun, aWelcome, []byte{8}, []byte(nil)} {
		if got, err := read(samples()[i]); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestCutMessageIsRefusedOrWhole(t *testing.T) {
	for _, msg := range samples() {
		want, _ := read(msg)
		for n := range len(msg) {
			// Only padding can go unnoticed. The rest of the buffer is still there, as in a reused one.
			if got, err := read(msg[:n]); err == nil && !reflect.DeepEqual(got, want) {
				t.Errorf("kind %d cut at %d reads as %+v", msg[0], n, got)
			}
		}
	}
}

func TestFrameAddsNoMoreThanItsStatedOverheadAndAllocatesNothing(t *testing.T) {
	var b Builder
	for n := range 9 {
		f := Frame{Frame: delta.Frame{Data: make([]byte, n)}}
		if size := len(b.Frame(&f)); size > n+FrameOverhead {
			t.Errorf("%d bytes of data make %d", n, size)
		}
	}
	if n := testing.AllocsPerRun(10, func() {
		_, _ = ReadFrame(b.Frame(&aFrame), 0)
		_, _ = ReadInput(b.Input(&anInput))
		_, _ = ReadEvents(b.Events(aRun))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSmallBlockThatClaimsToBeHugeIsRefusedWithoutAllocating(t *testing.T) {
	text := bytes.Repeat([]byte("tick "), 1000)
	for _, data := range [][]byte{text, {}, {1}} {
		if got, err := Unpack(new(Packer).Append(nil, data), MaxUnpacked); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("%d bytes did not come back: %v", len(data), err)
		}
	}
	liar := []byte{0, 0, 0x30, 0, 0x1f, 'a', 1, 0}
	if n := testing.AllocsPerRun(1, func() {
		if _, err := Unpack(liar, MaxUnpacked); err == nil {
			t.Error("it was unpacked")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzVerifier(f *testing.F) {
	for _, msg := range samples() {
		f.Add(msg)
	}
	f.Add(new(Packer).Append(nil, AppendItem(nil, []byte("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"))))
	f.Fuzz(func(t *testing.T, msg []byte) {
		exact, errExact := read(msg[:len(msg):len(msg)])
		roomy, errRoomy := read(append(bytes.Clone(msg), bytes.Repeat([]byte{0xff}, 64)...)[:len(msg)])
		if (errExact == nil) != (errRoomy == nil) || !reflect.DeepEqual(exact, roomy) {
			t.Fatal("bytes past the end changed what was read")
		}
		if data, err := Unpack(msg, 1<<16); err == nil {
			_, _, _ = NextItem(data)
		}
	})
}
