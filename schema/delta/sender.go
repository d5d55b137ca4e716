package delta

import (
	"slices"

	"github.com/tickhold/tickhold/schema/layout"
)

// Sender codes one client's frames, each against the newest that the client acknowledged.
type Sender struct {
	history *History
	viewer  Viewer
	shared  bool
	// base is the baseline's tick, if based.
	base  uint32
	based bool
	// partial notes what the client holds after each partial frame from the baseline on, oldest first.
	partial []*holding
	spare   []*holding
	// sentAt is when each row last went out in a partial frame, and wholeAt when every row last did.
	sentAt  []uint32
	wholeAt uint32
	// last is the tick of the latest frame.
	last uint32
}

// holding is the view that a partial frame leaves a client with.
type holding struct {
	tick uint32
	live layout.RowSet
	rows []heldRow
}

type heldRow struct{ source, hash uint32 }

// NewSender starts with no baseline. shared says that other senders have the same group, so that work is shared.
func NewSender(h *History, v Viewer, shared bool) *Sender {
	return &Sender{history: h, viewer: v, shared: shared}
}

// Reset forgets the baseline, so that the next frame is coded against nothing.
func (s *Sender) Reset() {
	s.based = false
	s.forget(len(s.partial))
}

// Ack makes a frame that was sent the baseline, if it is newer. A frame that Encoder.Delta coded counts too.
func (s *Sender) Ack(tick uint32) {
	if s.based && int32(tick-s.base) <= 0 {
		return
	}
	s.base, s.based = tick, true
	n := 0
	for n < len(s.partial) && int32(s.partial[n].tick-tick) < 0 {
		n++
	}
	s.forget(n)
}

func (s *Sender) forget(n int) {
	if n > 0 {
		s.spare = append(s.spare, s.partial[:n]...)
		s.partial = slices.Delete(s.partial, 0, n)
	}
}

// Frame codes the view at a tick, which the history must hold and which must be later than any sent since Reset.
// If it does not fit budget bytes, rows go by priority. Only a single row that is larger may pass budget, up to limit.
func (s *Sender) Frame(e *Encoder, tick uint32, budget, limit int) Frame {
	h := s.history
	f, frame, base := Frame{Tick: tick}, h.find(tick), -1
	if s.based && s.base != tick {
		base = h.find(s.base)
		if base >= 0 {
			f.Age = uint16(tick - s.base)
		}
	}
	// A frame that has left the history can be no baseline.
	for len(s.partial) > 0 && !h.Has(s.partial[0].tick) {
		s.forget(1)
	}
	var held *holding
	if base >= 0 && len(s.partial) > 0 && s.partial[0].tick == s.base {
		held = s.partial[0]
	}
	if held == nil {
		if s.shared {
			f.Data, f.Hash = e.sharedDelta(h, s.viewer, frame, base)
		} else {
			f, _ = e.Delta(h, s.viewer, tick, f.Age)
		}
		if len(f.Data) <= budget {
			s.wholeAt, s.last = tick, tick
			return f
		}
	}
	f.Data, f.Hash = s.ration(e, frame, base, held, budget, limit)
	s.last = tick
	return f
}

func (s *Sender) newHolding(tick uint32) *holding {
	g := s.history.game
	if s.sentAt == nil {
		s.sentAt = slices.Repeat([]uint32{tick - 1<<16}, g.Rows)
	}
	if len(s.spare) == 0 {
		s.spare = append(s.spare, &holding{live: g.NewRowSet(), rows: make([]heldRow, g.Rows)})
	}
	next := s.spare[len(s.spare)-1]
	s.spare, next.tick = s.spare[:len(s.spare)-1], tick
	return next
}
