package replay

import (
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/schema/pack"
	"github.com/tickhold/tickhold/schema/protocol1"
	"github.com/tickhold/tickhold/schema/recording"
)

// tape is a client's recording, sorted by what is compared, and without the ticks that a crash took back.
type tape struct {
	journal *journal.Journal
	seat    int
	frames  []tapedFrame
	// The rest is by tick.
	inputs, predictions map[uint32][]uint32
	events              map[uint32][]layout.Message
	// heard holds the stretches of ticks in which the client must have got every event.
	heard []stretch

	// Reading keeps these. Ticks after limit are not compared.
	near, limit uint32
	undone      int
}

type tapedFrame struct {
	protocol1.FrameMessage
	// fresh marks the first after a Welcome.
	fresh bool
}

type stretch struct {
	first, last uint32
	begun       bool
}

func readTape(j *journal.Journal, file []byte) (*tape, error) {
	items, err := recording.Items(file, recording.Client)
	if err != nil && !errors.Is(err, recording.ErrCut) {
		return nil, fmt.Errorf("this is not a client's recording: %w", err)
	}
	if len(items) == 0 || protocol1.KindOf(items[0]) != protocol1.KindWelcome {
		return nil, errors.New("the recording does not start with a Welcome: its client never joined")
	}
	t := &tape{
		journal: j, inputs: map[uint32][]uint32{}, predictions: map[uint32][]uint32{},
		events: map[uint32][]layout.Message{}, heard: []stretch{{}},
	}
	for i, item := range items {
		switch protocol1.KindOf(item) {
		case protocol1.KindWelcome:
			err = t.welcome(item)
		case protocol1.KindFrame:
			err = t.frame(item, false)
		case recording.KindInput, recording.KindPrediction, recording.KindEvent:
			err = t.note(item)
		default:
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("item %d of the recording: %w", i+1, err)
		}
	}
	return t, nil
}

func (t *tape) welcome(msg []byte) error {
	w, err := protocol1.ReadWelcome(msg)
	if err != nil {
		return err
	}
	if h := &t.journal.Header; w.Room != h.Room || w.Game != h.Game {
		return fmt.Errorf("it is of room %q, and the journal of room %q", w.Room, h.Room)
	}
	t.seat, t.near, t.limit = w.Seat, w.Tick, t.journal.Last
	for _, r := range t.journal.Records {
		if r.Kind == journal.KindResumed && r.Epoch > w.Epoch {
			t.limit = r.Tick
			break
		}
	}
	if w.MissedEvents > 0 || w.Seat < 0 {
		t.heard = append(t.heard, stretch{})
	}
	bundle, err := pack.Unpack(w.Bundle, protocol1.MaxUnpacked)
	for fresh := true; len(bundle) > 0 && err == nil; {
		if msg, bundle, err = pack.NextItem(bundle); err == nil && protocol1.KindOf(msg) == protocol1.KindFrame {
			err = t.frame(msg, fresh)
			fresh = false
		}
	}
	return err
}

func (t *tape) counts(tick uint32) bool {
	if int32(tick-t.limit) > 0 {
		t.undone++
		return false
	}
	return true
}

func (t *tape) frame(msg []byte, fresh bool) error {
	f, err := protocol1.ReadFrame(msg, t.near)
	if err == nil {
		t.near = f.Tick
		if t.counts(f.Tick) {
			t.frames = append(t.frames, tapedFrame{f, fresh})
		}
	}
	return err
}

func (t *tape) note(item []byte) error {
	tick, m, err := recording.ReadNote(item)
	if err != nil || !t.counts(tick) {
		return err
	}
	switch events := t.journal.Header.Declaration.Events; protocol1.KindOf(item) {
	case recording.KindInput:
		t.inputs[tick] = m.Words
	case recording.KindPrediction:
		if t.predictions[tick] == nil {
			t.predictions[tick] = m.Words
		}
	default:
		if m.Kind < 0 || m.Kind >= len(events) || len(m.Words) != len(events[m.Kind].Words) {
			return errors.New("the journal has no such event")
		}
		t.events[tick] = append(t.events[tick], m)
		s := &t.heard[len(t.heard)-1]
		if !s.begun {
			s.first, s.begun = tick, true
		}
		s.last = tick
	}
	return nil
}

// mustHear reports whether a tick lies strictly inside a stretch. At its ends the client may hold only some events.
func (t *tape) mustHear(tick uint32) bool {
	for _, s := range t.heard {
		if s.begun && int32(tick-s.first) > 0 && int32(s.last-tick) > 0 {
			return true
		}
	}
	return false
}
