package protocol1

import (
	"math/bits"

	"github.com/tickhold/tickhold/schema/layout"
)

// What a record does to its slot, as the bits that say so.
const (
	OpChange, OpChangeBits = 0b1, 1
	OpWhole, OpWholeBits   = 0b10, 2
	OpRemove, OpRemoveBits = 0b00, 2
)

// HashRow is one row's share of a view's hash, which is the sum of them all.
func HashRow(table int, row []uint32) uint32 {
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
			sum += HashRow(i, row)
		}
	}
	return sum
}

// Advance moves a row's lerp fields on by their velocities.
func Advance(r *layout.Record, row []uint32, ticks uint32) {
	for _, i := range r.Lerps {
		row[i] += row[i+1] * ticks
	}
}

// Words changes row in place.
func (r *Bits) Words(rec *layout.Record, row []uint32, first int) {
	for i := first - 1; ; {
		gap := r.Number(0)
		if gap == 0 {
			return
		}
		if gap >= uint32(len(row)-i) {
			r.bad = true
			return
		}
		i += int(gap)
		switch d := &rec.Words[i]; {
		case d.Bits == 0 || r.Take(1) == 0:
			row[i] += uint32(r.Signed(2))
		case d.Target < 0:
			row[i] = d.Min + r.Take(uint(d.Bits))
		default:
			row[i] = r.Take(uint(d.Bits)) << 16
			if row[i] != 0 {
				row[i] |= r.Number(2) & 0xffff
			}
		}
	}
}

// change changes a row that is already advanced.
func (r *Bits) change(rec *layout.Record, row []uint32) {
	for _, i := range rec.Lerps {
		if r.Take(1) == 0 {
			continue
		}
		if turn := uint32(r.Signed(3)); turn != 0 {
			row[i] += turn * r.Number(1)
			row[i+1] += turn
		}
		row[i] += uint32(r.Signed(2))
	}
	r.Words(rec, row, 1)
}

func (r *Bits) whole(rec *layout.Record, row []uint32, slot int) {
	clear(row)
	row[layout.WordID] = layout.RowID(slot, uint16(r.Number(0)))
	r.Words(rec, row, 1)
}
