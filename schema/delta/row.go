package delta

import (
	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/schema/protocol1"
)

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

// change writes a row against guess, its baseline already advanced by ticks. It overwrites guess.
func (w *writer) change(r *layout.Record, guess, next []uint32, ticks uint32) {
	w.put(protocol1.OpChange, protocol1.OpChangeBits)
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

// whole writes a row against nothing. zeros is at least as long.
func (w *writer) whole(r *layout.Record, zeros, row []uint32) {
	w.put(protocol1.OpWhole, protocol1.OpWholeBits)
	w.number(row[layout.WordID]&0xffff, 0)
	w.words(r, zeros, row, 1)
}
