package delta

import (
	"math/bits"

	"github.com/tickhold/tickhold/schema/layout"
)

// What a record does to its slot, as the bits that say so.
const (
	opChange, opChangeBits = 0b1, 1
	opWhole, opWholeBits   = 0b10, 2
	opRemove, opRemoveBits = 0b00, 2
)

// hashRow is one row's share of a view's hash, which is the sum of them all.
func hashRow(table int, row []uint32) uint32 {
	h := uint32(table) + 1
	for _, w := range row {
		h = (bits.RotateLeft32(h, 5) ^ w) * 0x9e3779b1
	}
	h = (h ^ h>>15) * 0x85ebca77
	return h ^ h>>13
}

// Hash is the hash of a view.
func Hash(v *layout.View) (sum uint32) {
	for i := range v.Game.Tables[:v.Game.Shown] {
		for _, row := range v.Rows(&v.Game.Tables[i]) {
			sum += hashRow(i, row)
		}
	}
	return sum
}

// advance moves a row's lerp fields on by their velocities.
func advance(r *layout.Record, row []uint32, ticks uint32) {
	for _, i := range r.Lerps {
		row[i] += row[i+1] * ticks
	}
}

// words writes where next differs from old, from index first on.
func (w *writer) words(r *layout.Record, old, next []uint32, first int) {
	last := first - 1
	old = old[:len(next)]
	for i := first; i < len(next); i++ {
		if next[i] != old[i] {
			w.number(uint32(i-last), 0)
			w.word(&r.Words[i], old[i], next[i])
			last = i
		}
	}
	w.put(1, 1)
}

// word writes a value in its declared range, or as a step from the old one, whichever is shorter and exact.
func (w *writer) word(d *layout.Word, old, next uint32) {
	step, n := zigzag(int32(next-old)), uint(d.Bits)
	switch {
	case n == 0:
		w.number(step, 2)
	case d.Target >= 0 && next == 0:
		w.put(1, n+1)
	case d.Target >= 0 && next>>16 != 0 && next>>16>>n == 0:
		w.put(uint64(next>>16)<<1|1, n+1)
		w.number(next&0xffff, 2)
	case d.Target < 0 && uint64(next-d.Min)>>n == 0 && n < numberLen(step, 2):
		w.put(uint64(next-d.Min)<<1|1, n+1)
	default:
		w.put(0, 1)
		w.number(step, 2)
	}
}

// words changes row in place.
func (r *reader) words(rec *layout.Record, row []uint32, first int) {
	for i := first - 1; ; {
		gap := r.number(0)
		if gap == 0 {
			return
		}
		if gap >= uint32(len(row)-i) {
			r.bad = true
			return
		}
		i += int(gap)
		switch d := &rec.Words[i]; {
		case d.Bits == 0 || r.take(1) == 0:
			row[i] += uint32(r.signed(2))
		case d.Target < 0:
			row[i] = d.Min + r.take(uint(d.Bits))
		default:
			row[i] = r.take(uint(d.Bits)) << 16
			if row[i] != 0 {
				row[i] |= r.number(2) & 0xffff
			}
		}
	}
}

// change writes a row against guess, its baseline already advanced by ticks. It overwrites guess.
func (w *writer) change(r *layout.Record, guess, next []uint32, ticks uint32) {
	w.put(opChange, opChangeBits)
	for _, i := range r.Lerps {
		miss, turn := int32(next[i]-guess[i]), int32(next[i+1]-guess[i+1])
		if miss|turn == 0 {
			w.put(0, 1)
			continue
		}
		w.put(1, 1)
		w.signed(turn, 3)
		if turn != 0 {
			// One change of velocity some ticks ago explains the whole miss, and a gradual one most of it.
			since := min(max((2*int64(miss)/int64(turn)+1)/2, 0), int64(ticks))
			w.number(uint32(since), 1)
			miss -= turn * int32(since)
		}
		w.signed(miss, 2)
		guess[i], guess[i+1] = next[i], next[i+1]
	}
	w.words(r, guess, next, 1)
}

// change changes a row that is already advanced.
func (r *reader) change(rec *layout.Record, row []uint32) {
	for _, i := range rec.Lerps {
		if r.take(1) == 0 {
			continue
		}
		if turn := uint32(r.signed(3)); turn != 0 {
			row[i] += turn * r.number(1)
			row[i+1] += turn
		}
		row[i] += uint32(r.signed(2))
	}
	r.words(rec, row, 1)
}

// whole writes a row against nothing. zeros is at least as long.
func (w *writer) whole(r *layout.Record, zeros, row []uint32) {
	w.put(opWhole, opWholeBits)
	w.number(row[layout.WordID]&0xffff, 0)
	w.words(r, zeros, row, 1)
}

func (r *reader) whole(rec *layout.Record, row []uint32, slot int) {
	clear(row)
	row[layout.WordID] = layout.RowID(slot, uint16(r.number(0)))
	r.words(rec, row, 1)
}
