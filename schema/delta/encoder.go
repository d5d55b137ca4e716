package delta

import (
	"math/bits"
	"slices"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/schema/protocol1"
)

// Encoder is the scratch that frames are coded in. One goroutine owns it, and may use it for many rooms. The zero
// value is ready. The data of a frame holds until the encoder's next use.
type Encoder struct {
	out writer
	// shared holds passes that serve all who share a group and a baseline. All are of one history and tick.
	shared            []sharedPass
	history           *History
	tick              uint32
	next, guess, zero [layout.MaxWords]uint32
	picks             []pick
	order             []int32
	recent            layout.RowSet
}

type sharedPass struct {
	viewer Viewer
	base   int
	hash   uint32
	bits   writer
}

// Delta codes a viewer's whole view at a tick against its whole view age ticks before, or against nothing for 0.
// It reports false if either frame is not held.
func (e *Encoder) Delta(h *History, v Viewer, tick uint32, age uint16) (Frame, bool) {
	frame, base := h.find(tick), -1
	if age > 0 {
		base = h.find(tick - uint32(age))
	}
	if frame < 0 || age > 0 && base < 0 {
		return Frame{}, false
	}
	e.out.reset()
	e.out.put(0, 1)
	hash := e.pass(&e.out, h, v, frame, base)
	e.out.put(0, 1)
	return Frame{Tick: tick, Age: age, Hash: hash, Data: e.out.bytes()}, true
}

// sharedDelta is Delta for one of several viewers in a group. The group's pass is coded once, and a second pass
// replaces the rows of which this seat sees more.
func (e *Encoder) sharedDelta(h *History, v Viewer, frame, base int) (data []byte, hash uint32) {
	if e.history != h || e.tick != h.ticks[frame] {
		e.history, e.tick, e.shared = h, h.ticks[frame], e.shared[:0]
	}
	group := Viewer{v.Group, -1, v.Team}
	i := 0
	for i < len(e.shared) && (e.shared[i].viewer != group || e.shared[i].base != base) {
		i++
	}
	if i == len(e.shared) {
		e.shared = slices.Grow(e.shared, 1)[:i+1]
		p := &e.shared[i]
		p.viewer, p.base = group, base
		p.bits.reset()
		p.bits.put(0, 1)
		p.hash = e.pass(&p.bits, h, group, frame, base)
	}
	e.out.copyFrom(&e.shared[i].bits)
	hash = e.shared[i].hash
	if v.Seat >= 0 {
		hash += e.ownPass(h, v, frame, base)
	}
	e.out.put(0, 1)
	return e.out.bytes(), hash
}

// pass writes a record for each row that its baseline does not predict, and returns the view's hash.
func (e *Encoder) pass(w *writer, h *History, v Viewer, frame, base int) (hash uint32) {
	now, old := h.lens(frame, v), h.lens(max(base, 0), v)
	for table := range h.rows {
		now.turn(table)
		old.turn(table)
		t, last := now.t, -1
		open := t.Prefix[layout.All] == t.Prefix[layout.Owner]
		for i, end := t.First>>6, (t.First+h.rows[table].slots+63)>>6; i < end; i++ {
			// A row is settled if the baseline has it with its true velocity, and so has this frame.
			seen, held, settled := now.seen[i], old.seen[i], now.steady[i]&old.steady[i]
			if base < 0 {
				held, settled = 0, 0
			}
			for rest := seen | held; rest != 0; rest &= rest - 1 {
				index, bit := i<<6+bits.TrailingZeros64(rest), rest&-rest
				slot, note := index-t.First, &h.notes[index]
				predicted := settled&bit != 0 && int32(old.tick-note.turned) >= 0 && (!note.refers || seenTargets(&now, &old, slot))
				if predicted && open && int32(now.tick-note.changed) >= 0 {
					if note.hashes[layout.All] == 0 {
						note.hashes[layout.All] = protocol1.HashRow(table, now.raw(slot))
					}
					hash += note.hashes[layout.All]
					continue
				}
				if seen&bit == 0 {
					w.number(uint32(slot-last), 0)
					w.put(protocol1.OpRemove, protocol1.OpRemoveBits)
					last = slot
					continue
				}
				row, alike := now.row(slot, e.next[:])
				hash += now.hash(slot, row, alike)
				if predicted {
					continue
				}
				var guess []uint32
				if held&bit != 0 {
					guess = e.predict(&old, slot, now.tick)
					if slices.Equal(guess, row) {
						continue
					}
				}
				w.number(uint32(slot-last), 0)
				e.record(w, t, guess, row, now.tick-old.tick)
				last = slot
			}
		}
		w.put(1, 1)
	}
	return hash
}

// seenTargets reports whether both frames show every row that a slot's row refers to.
func seenTargets(now, old *lens, slot int) bool {
	row := now.raw(slot)
	for _, i := range now.t.Row.Refs {
		if row[i] != 0 && (!now.sees(i, row[i]) || !old.sees(i, row[i])) {
			return false
		}
	}
	return true
}

// predict gives what a client makes of a baseline's row at a later tick.
func (e *Encoder) predict(old *lens, slot int, tick uint32) []uint32 {
	row, _ := old.row(slot, e.guess[:])
	guess := e.guess[:copy(e.guess[:], row)]
	protocol1.Advance(&old.t.Row, guess, tick-old.tick)
	return guess
}

// record writes a row against a guess, which is nil if the client holds nothing to guess from.
func (e *Encoder) record(w *writer, t *layout.Table, guess, row []uint32, ticks uint32) {
	if guess == nil || guess[layout.WordID] != row[layout.WordID] {
		w.whole(&t.Row, e.zero[:], row)
	} else {
		w.change(&t.Row, guess, row, ticks)
	}
}

// ownPass writes the rows that a seat sees more of than its group, now or in the baseline. It returns how the view's
// hash differs from the group's.
func (e *Encoder) ownPass(h *History, v Viewer, frame, base int) (hash uint32) {
	opened := false
	for table := range h.rows {
		t, last := &h.game.Tables[table], -1
		if t.Prefix[layout.All] < t.Prefix[layout.Owner] {
			now, old, group := h.lens(frame, v), h.lens(max(base, 0), v), h.lens(frame, Viewer{v.Group, -1, v.Team})
			now.turn(table)
			old.turn(table)
			group.turn(table)
			for slot := range now.seen.Of(t).All() {
				held := base >= 0 && old.seen.Has(t.First+slot)
				if !now.private(slot) && (!held || !old.private(slot)) {
					continue
				}
				if !opened {
					opened = true
					for range 1 + table {
						e.out.put(1, 1)
					}
				}
				row, alike := group.row(slot, e.next[:])
				hash -= group.hash(slot, row, alike)
				row, alike = now.row(slot, e.next[:])
				hash += now.hash(slot, row, alike)
				var guess []uint32
				if held {
					guess = e.predict(&old, slot, now.tick)
				}
				e.out.number(uint32(slot-last), 0)
				e.record(&e.out, t, guess, row, now.tick-old.tick)
				last = slot
			}
		}
		if opened {
			e.out.put(1, 1)
		}
	}
	return hash
}

// private reports whether the viewer owns a row and so sees more of it than its team does.
func (l *lens) private(slot int) bool {
	row := l.raw(slot)
	if int32(row[layout.WordOwner]) != l.viewer.Seat {
		return false
	}
	return l.t.Prefix[layout.Team] < len(row) || l.viewer.Team < 0 || int32(row[layout.WordTeam]) != l.viewer.Team
}
