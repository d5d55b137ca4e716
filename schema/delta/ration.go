package delta

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/schema/protocol1"
)

// pick is a row that a frame could carry.
type pick struct {
	table, slot int32
	// from is the frame that the client's row came from, or -1 if it has none that the history still holds.
	from   int32
	bits   int32
	score  int32
	hash   uint32
	remove bool
	// free rows are predicted by the baseline, so a complete frame need not mention them.
	free   bool
	chosen bool
}

// Scores that put a row ahead of all that are merely stale.
const (
	scoreRemoved = 1 << 26
	scoreOwn     = 1 << 27
	scoreUrgent  = 1 << 28
)

// gapBits is about what it costs to name a row.
const gapBits = 4

// ration codes a frame for a client whose baseline is partial, or whose delta is too large.
func (s *Sender) ration(e *Encoder, frame, base int, held *holding, budget, limit int) (data []byte, hash uint32) {
	h := s.history
	next := s.newHolding(h.ticks[frame])
	s.list(e, frame, base, held, next)

	for i := range e.picks {
		e.picks[i].chosen = !e.picks[i].free
	}
	complete := s.write(e, frame, false) <= budget
	if !complete {
		s.choose(e, frame, budget, limit)
	}
	for _, p := range e.picks {
		if index := h.game.Tables[p.table].First + int(p.slot); p.remove && (complete || p.chosen) {
			next.live.Remove(index)
		} else if complete || p.chosen {
			next.live.Add(index)
			next.rows[index], s.sentAt[index] = heldRow{next.tick, p.hash}, next.tick
		}
	}
	for index := range next.live.All() {
		hash += next.rows[index].hash
	}
	if complete {
		s.spare, s.wholeAt = append(s.spare, next), next.tick
	} else {
		s.partial = append(s.partial, next)
	}
	return e.out.bytes(), hash
}

// list fills next with what the baseline leaves the client holding, and e.picks with the rows that should change.
func (s *Sender) list(e *Encoder, frame, base int, held *holding, next *holding) {
	h := s.history
	now, old := h.lens(frame, s.viewer), h.lens(max(base, 0), s.viewer)
	switch {
	case held != nil:
		copy(next.live, held.live)
	case base >= 0:
		copy(next.live, old.seen)
	default:
		clear(next.live)
	}
	// The client may be showing a row from a frame newer than the baseline, so those are removed by name too.
	e.recent = append(e.recent[:0], next.live...)
	for f := frame; ; f = (f + len(h.ticks) - 1) % len(h.ticks) {
		seen, _ := h.sight(f, s.viewer.Group)
		for i := range seen {
			e.recent[i] |= seen[i]
		}
		if base < 0 || f == base {
			break
		}
	}
	shown := now.seen
	if last := h.find(s.last); last >= 0 {
		shown, _ = h.sight(last, s.viewer.Group)
	}
	e.picks = e.picks[:0]
	for table := range h.rows {
		now.turn(table)
		old.turn(table)
		for slot := range e.recent.Of(now.t).All() {
			index := now.t.First + slot
			p := pick{table: int32(table), slot: int32(slot), from: -1}
			if held != nil && next.live.Has(index) {
				next.rows[index] = held.rows[index]
				p.from = int32(h.find(held.rows[index].source))
			} else if next.live.Has(index) {
				row, alike := old.row(slot, e.guess[:])
				next.rows[index] = heldRow{old.tick, old.hash(slot, row, alike)}
				p.from = int32(base)
			}
			if !now.seen.Has(index) {
				p.remove = true
				p.free = !next.live.Has(index)
				p.bits = protocol1.OpRemoveBits
				p.score = scoreRemoved
			} else if !s.weigh(e, &now, &p, &next.rows[index]) {
				continue
			} else if next.live.Has(index) && !shown.Has(index) {
				// It is back in sight. Held back, it would show where the baseline has it, before it was hidden.
				p.score += scoreRemoved
			}
			e.picks = append(e.picks, p)
		}
	}
}

// weigh finds a row's cost and score. It reports false, and counts the row as fresh, if the client has it already.
func (s *Sender) weigh(e *Encoder, now *lens, p *pick, held *heldRow) bool {
	t, slot := now.t, int(p.slot)
	index := t.First + slot
	row, alike := now.row(slot, e.next[:])
	p.hash = now.hash(slot, row, alike)
	guess, ticks := s.guess(e, p, now.tick)
	weight, behind := uint8(layout.NormalPriority), int32(64)
	if guess != nil {
		behind = min(int32(ticks), behind)
		if changed := priority(&t.Row, guess, row); changed > 0 {
			weight = changed
		} else {
			p.free = true
			if int32(held.source-s.history.notes[index].changed) >= 0 {
				// It stands still, so it does not matter that the client dates it earlier.
				held.source = now.tick
				return false
			}
		}
	} else if s.based && int32(s.sentAt[index]-s.base) > 0 {
		// It is on its way. Sent whole in every frame until that is acknowledged, a crowd that comes into sight would
		// starve the rest.
		behind = 12
	}
	e.out.reset()
	e.record(&e.out, t, guess, row, ticks)
	p.bits = int32(e.out.bitLen())
	// What the player sees is as old as the row's last sending. Its age in the baseline counts too, or a row could
	// keep missing the frames that are acknowledged.
	unsent := int32(min(now.tick-s.sentAt[index], now.tick-s.wholeAt, 1<<16))
	p.score = int32(weight) * (8*unsent + behind)
	if weight == layout.Urgent {
		p.score += scoreUrgent
	} else if s.viewer.Seat >= 0 && int32(row[layout.WordOwner]) == s.viewer.Seat && p.table == int32(s.history.predicted) {
		p.score += scoreOwn
	}
	return true
}

func (s *Sender) guess(e *Encoder, p *pick, tick uint32) (guess []uint32, ticks uint32) {
	if p.from < 0 {
		return nil, 0
	}
	old := s.history.lens(int(p.from), s.viewer)
	old.turn(int(p.table))
	return e.predict(&old, int(p.slot), tick), tick - old.tick
}

// choose takes rows by score while they fit, and writes them.
func (s *Sender) choose(e *Encoder, frame, budget, limit int) {
	e.order = e.order[:0]
	for i := range e.picks {
		e.order = append(e.order, int32(i))
	}
	slices.SortFunc(e.order, func(a, b int32) int { return cmp.Or(cmp.Compare(e.picks[b].score, e.picks[a].score), int(a-b)) })
	frameBits := 2 + len(s.history.rows)
	for room := 8*budget - frameBits; ; {
		left, count := room, 0
		for _, i := range e.order {
			p := &e.picks[i]
			cost := int(p.bits) + gapBits
			// A row that no budget would hold goes alone when its turn comes, or it would never go.
			alone := count == 0 && cost+32 > 8*budget-frameBits && cost+32 <= 8*limit-frameBits
			p.chosen = cost <= left || alone
			if p.chosen {
				left, count = left-cost, count+1
			}
		}
		over := s.write(e, frame, true) - budget
		if over <= 0 || count <= 1 {
			return
		}
		room -= left + 8*over
	}
}

// write codes the chosen rows, and returns the bytes that they take.
func (s *Sender) write(e *Encoder, frame int, partial bool) int {
	w, picks, now := &e.out, e.picks, s.history.lens(frame, s.viewer)
	w.reset()
	if partial {
		w.put(1, 1)
	} else {
		w.put(0, 1)
	}
	for table := range s.history.rows {
		now.turn(table)
		for last := int32(-1); len(picks) > 0 && picks[0].table == int32(table); picks = picks[1:] {
			p := &picks[0]
			if !p.chosen {
				continue
			}
			w.number(uint32(p.slot-last), 0)
			last = p.slot
			if p.remove {
				w.put(protocol1.OpRemove, protocol1.OpRemoveBits)
				continue
			}
			row, _ := now.row(int(p.slot), e.next[:])
			guess, ticks := s.guess(e, p, now.tick)
			e.record(w, now.t, guess, row, ticks)
		}
		w.put(1, 1)
	}
	w.put(0, 1)
	return len(w.bytes())
}
