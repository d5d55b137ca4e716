package delta

import (
	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/schema/protocol1"
)

// lens shows one frame of a history as one viewer may see it. Every word that is coded for a viewer passes through row.
type lens struct {
	h            *History
	viewer       Viewer
	frame        int
	tick         uint32
	seen, steady layout.RowSet

	// The table that turn chose.
	table int
	t     *layout.Table
	rows  []uint32
}

func (h *History) lens(frame int, v Viewer) lens {
	seen, steady := h.sight(frame, v.Group)
	return lens{h: h, viewer: v, frame: frame, tick: h.ticks[frame], seen: seen, steady: steady}
}

func (l *lens) turn(table int) {
	l.table = table
	l.t = &l.h.game.Tables[table]
	l.rows = l.h.table(l.frame, table)
}

func (l *lens) raw(slot int) []uint32 {
	n := l.t.Prefix[layout.Owner]
	return l.rows[slot*n:][:n]
}

func (l *lens) audience(raw []uint32) layout.Audience {
	switch v := &l.viewer; {
	case l.t.Prefix[layout.All] == len(raw):
		return layout.All
	case v.Seat >= 0 && int32(raw[layout.WordOwner]) == v.Seat:
		return layout.Owner
	case v.Group < 0 || v.Team >= 0 && int32(raw[layout.WordTeam]) == v.Team:
		return layout.Team
	}
	return layout.All
}

// row gives a slot's row: the history's own words, which must not be changed, or a censored copy in scratch.
// alike reports that every viewer of the row's audience gets the same words.
func (l *lens) row(slot int, scratch []uint32) (row []uint32, alike bool) {
	row = l.raw(slot)
	alike = true
	shown, entering := l.t.Prefix[l.audience(row)], len(l.t.Row.Lerps) > 0 && !l.steady.Has(l.t.First+slot)
	scratch = scratch[:len(row)]
	copied := shown < len(row) || entering
	if copied {
		clear(scratch[copy(scratch, row[:shown]):])
		row = scratch
	}
	if entering {
		// Its velocity would tell where it was while hidden.
		for _, i := range l.t.Row.Lerps {
			row[i+1], alike = 0, false
		}
	}
	for _, i := range l.t.Row.Refs {
		if row[i] != 0 && !l.sees(i, row[i]) {
			if !copied {
				copy(scratch, row)
				row, copied = scratch, true
			}
			row[i], alike = 0, false
		}
	}
	return row, alike
}

// sees reports whether the viewer sees the row that a reference points to. Push has blanked those that point to none.
func (l *lens) sees(word int, id uint32) bool {
	return l.seen.Has(l.h.game.Tables[l.t.Row.Words[word].Target].First + layout.Slot(id))
}

// hash is the hash of what row gave.
func (l *lens) hash(slot int, row []uint32, alike bool) uint32 {
	note := &l.h.notes[l.t.First+slot]
	if !alike || int32(l.tick-note.changed) < 0 {
		return protocol1.HashRow(l.table, row)
	}
	shared := &note.hashes[l.audience(row)]
	if *shared == 0 {
		*shared = protocol1.HashRow(l.table, row)
	}
	return *shared
}

// View writes a viewer's whole view at a tick into out. It reports false if that frame is not held.
func (h *History) View(tick uint32, v Viewer, out *layout.View) bool {
	frame := h.find(tick)
	if frame < 0 {
		return false
	}
	l := h.lens(frame, v)
	out.Tick = tick
	copy(out.Live, l.seen)
	for table := range h.rows {
		l.turn(table)
		t := &out.Game.Tables[table]
		for slot := range l.seen.Of(l.t).All() {
			dst := out.Row(t, slot)
			row, _ := l.row(slot, dst)
			copy(dst, row)
			out.Source[t.First+slot] = tick
		}
	}
	return true
}
