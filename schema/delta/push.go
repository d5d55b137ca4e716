package delta

import (
	"slices"

	"github.com/tickhold/tickhold/schema/layout"
)

// Push adds the state of a later tick, which must fit the game, and what each group sees of it.
func (h *History) Push(tick uint32, state layout.State, sight []layout.RowSet) {
	before, gap := h.newest, int32(tick-h.Newest())
	h.newest++
	if h.newest == len(h.ticks) {
		h.newest = 0
	}
	h.ticks[h.newest], h.count = tick, min(h.count+1, len(h.ticks))
	if h.count == 1 {
		h.urgentAt = tick
	}
	h.census(state, tick)
	for table := range h.rows {
		state = h.pushTable(table, state, before, gap)
	}
	live, _ := h.sight(h.newest, -1)
	for group := -1; group < h.groups; group++ {
		seen, steady := h.sight(h.newest, group)
		if group >= 0 {
			copy(seen, sight[group])
		}
		earlier, _ := h.sight(before, group)
		for i := range seen {
			seen[i] &= live[i]
			steady[i] = seen[i] & earlier[i]
		}
	}
}

// census notes which rows there are, so that a reference to one that is gone can be blanked once for all viewers.
func (h *History) census(state layout.State, tick uint32) {
	live, _ := h.sight(h.newest, -1)
	clear(live)
	at := 0
	for table := range h.rows {
		t, used := &h.game.Tables[table], int(state[at])
		at++
		if used > h.rows[table].slots {
			h.grow(table, min(t.Max, used+used/8+2))
		}
		notes, n := h.notes[t.First:t.First+used], len(t.Row.Words)
		for slot := range notes {
			id := state[at]
			if layout.Slot(id) < 0 {
				notes[slot].id = 0
				at++
				continue
			}
			at += n
			if notes[slot].id != id {
				notes[slot] = rowNote{id: id, changed: tick, turned: tick}
			}
			live.Add(t.First + slot)
		}
	}
}

func (h *History) pushTable(table int, state layout.State, before int, gap int32) layout.State {
	t, used := &h.game.Tables[table], int(state[0])
	state = state[1:]
	rows, oldRows, tick := h.table(h.newest, table), h.table(before, table), h.Newest()
	plain, notes := h.rows[table].plain, h.notes[t.First:t.First+used]
	n := len(plain)
	for slot := range notes {
		note := &notes[slot]
		if note.id == 0 {
			state = state[1:]
			continue
		}
		row, old := rows[slot*n:][:n], oldRows[slot*n:][:n]
		var turned, moved uint32
		for i, w := range state[:n] {
			row[i] = w
			turned |= (w ^ old[i]) & plain[i]
		}
		state, note.refers = state[len(t.Row.Words):], false
		for _, i := range t.Row.Refs {
			if id := row[i]; id != 0 {
				target := &h.game.Tables[t.Row.Words[i].Target]
				if slot := layout.Slot(id); uint(slot) < uint(target.Max) && h.notes[target.First+slot].id == id {
					note.refers = true
				} else {
					row[i] = 0
				}
			}
			turned |= row[i] ^ old[i]
		}
		if note.turned == tick {
			continue
		}
		for _, i := range t.Row.Lerps {
			step := row[i] - old[i]
			if row[layout.WordJumps] == old[layout.WordJumps] {
				row[i+1] = step
				if gap > 1 {
					row[i+1] = uint32(int32(step) / gap)
				}
			}
			moved, turned = moved|step, turned|(row[i+1]^old[i+1])|(step^old[i+1]*uint32(gap))
		}
		if turned|moved != 0 {
			note.changed, note.hashes = tick, [layout.Server]uint32{}
		}
		if turned != 0 {
			note.turned = tick
			if t.Public && priority(&t.Row, old[:t.Prefix[layout.All]], row) == layout.Urgent {
				h.urgentAt = tick
			}
		}
	}
	return state
}

func (h *History) grow(table, slots int) {
	t, r := &h.game.Tables[table], &h.rows[table]
	n := t.Prefix[layout.Owner]
	words := make([]uint32, len(h.ticks)*slots*n)
	for frame := range h.ticks {
		copy(words[frame*slots*n:], h.table(frame, table))
	}
	r.words = words
	r.slots = slots
	r.plain = slices.Repeat([]uint32{^uint32(0)}, n)
	for _, i := range t.Row.Lerps {
		r.plain[i], r.plain[i+1] = 0, 0
	}
	for _, i := range t.Row.Refs {
		r.plain[i] = 0
	}
}
