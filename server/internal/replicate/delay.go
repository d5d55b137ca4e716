package replicate

import (
	"encoding/binary"

	"github.com/tickhold/tickhold/schema/layout"
)

// Delay holds a room's states back, each as the words that differ from the one before. It leaves out what no client
// is sent.
type Delay struct {
	game *layout.Game
	// in is the state that was last packed, and out the one that was last unpacked. Each has, for each table, all its
	// slots at full width, so that a row which comes or goes moves no other.
	in, out [][]uint32
	scratch []byte
}

// NewDelay starts both ends at a state, so that the first change is no larger than any other.
func NewDelay(g *layout.Game, first layout.State) *Delay {
	d := &Delay{game: g, in: make([][]uint32, g.Shown), out: make([][]uint32, g.Shown)}
	d.apply(d.Pack(first))
	d.scratch = nil
	return d
}

// Pack gives the change from the state that was last packed. It holds until the next call.
//
// For each table that is its number of slots; for each word that differs, how far it is from the one before and the
// difference; and a 0.
func (d *Delay) Pack(state layout.State) []byte {
	change := d.scratch[:0]
	for table := range d.in {
		t := &d.game.Tables[table]
		slots, width := int(state[0]), t.Prefix[layout.Owner]
		state = state[1:]
		words := widen(&d.in[table], slots*width)
		change = binary.AppendUvarint(change, uint64(slots))
		last := -1
		for slot := range slots {
			size := len(t.Row.Words)
			if layout.Slot(state[0]) < 0 {
				size = 1
			}
			for i, word := range state[:min(size, width)] {
				if at := slot*width + i; word != words[at] {
					change = binary.AppendUvarint(change, uint64(at-last))
					change = binary.AppendVarint(change, int64(int32(word-words[at])))
					words[at] = word
					last = at
				}
			}
			state = state[size:]
		}
		change = append(change, 0)
	}
	d.scratch = change
	return change
}

// Unpack takes each change that Pack gave, in order, and appends its state to dst, as a delta.History takes it.
func (d *Delay) Unpack(dst layout.State, change []byte) layout.State {
	d.apply(change)
	for table, words := range d.out {
		t := &d.game.Tables[table]
		width := t.Prefix[layout.Owner]
		dst = append(dst, uint32(len(words)/width))
		for ; len(words) > 0; words = words[width:] {
			if layout.Slot(words[0]) < 0 {
				dst = append(dst, words[0])
				continue
			}
			dst = append(dst, words[:width]...)
			dst = append(dst, make([]uint32, len(t.Row.Words)-width)...)
		}
	}
	return dst
}

func (d *Delay) apply(change []byte) {
	next := func() int {
		value, n := binary.Uvarint(change)
		change = change[n:]
		return int(value)
	}
	for table := range d.out {
		words := widen(&d.out[table], next()*d.game.Tables[table].Prefix[layout.Owner])
		at := -1
		for gap := next(); gap != 0; gap = next() {
			difference, n := binary.Varint(change)
			change = change[n:]
			at += gap
			words[at] += uint32(difference)
		}
	}
}

// widen cuts words to a length, or pads them with zeros.
func widen(words *[]uint32, length int) []uint32 {
	kept := min(len(*words), length)
	*words = append((*words)[:kept], make([]uint32, length-kept)...)
	return *words
}
