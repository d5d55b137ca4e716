package rig

import (
	"slices"
	"sync"
	"time"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/host"
)

// Truth is a room as the server had it after one tick. It never changes.
type Truth struct {
	Tick uint32
	// At is when the server played the tick.
	At time.Time

	content *sim.Content
	state   layout.State
	// rows is indexed by table and slot, sight by group, and groups and events by seat.
	rows   [][]place
	sight  []layout.RowSet
	groups []int
	events []int
}

// place says where a row's words lie in the state. A free slot has none.
type place struct {
	from, to uint32
	changed  uint32
}

func newTruth(w *host.World, before *Truth) *Truth {
	game := w.Content().Game().Layout()
	t := &Truth{
		Tick: w.Now(), At: time.Now(), content: w.Content(), state: slices.Clone(w.Packed()), rows: make([][]place, len(game.Tables)),
	}
	for _, set := range w.Sight() {
		t.sight = append(t.sight, slices.Clone(set))
	}
	for seat := range w.Seats() {
		t.groups = append(t.groups, w.Group(sim.Seat(seat)))
		t.events = append(t.events, countEvents(w, sim.Seat(seat)))
	}
	var at uint32
	for table := range game.Tables {
		t.rows[table] = make([]place, t.state[at])
		at++
		size, public := uint32(len(game.Tables[table].Row.Words)), game.Tables[table].Prefix[layout.All]
		for slot := range t.rows[table] {
			if layout.Slot(t.state[at]) < 0 {
				at++
				continue
			}
			p := place{from: at, to: at + size, changed: t.Tick}
			if old := before.Row(table, slot); old != nil && slices.Equal(old[:public], t.state[at:][:public]) {
				p.changed = before.rows[table][slot].changed
			}
			t.rows[table][slot] = p
			at = p.to
		}
	}
	return t
}

func countEvents(w *host.World, seat sim.Seat) (n int) {
	events := w.Events()
	for i := range events {
		if !events[i].Private() && w.Hears(seat, &events[i]) {
			n++
		}
	}
	return n
}

// Events is how many of the tick's events are for a seat.
func (t *Truth) Events(seat int) int { return t.events[seat] }

// Row gives the words of a row, hidden fields too, by its table's index in the declaration. It is nil for a free slot,
// and for a nil Truth. Velocities are 0.
func (t *Truth) Row(table, slot int) []uint32 {
	if t == nil || slot >= len(t.rows[table]) || t.rows[table][slot].to == 0 {
		return nil
	}
	p := t.rows[table][slot]
	return t.state[p.from:p.to]
}

// Changed is the latest tick at which a row appeared, or changed in a field that all may see. The row must exist.
func (t *Truth) Changed(table, slot int) uint32 { return t.rows[table][slot].changed }

// Sight is the rows that a seat may see.
func (t *Truth) Sight(seat int) layout.RowSet { return t.sight[t.groups[seat]] }

// ServerState gives a Truth as a new value of the game's state type. It is nil for a nil Truth.
func ServerState[S any](t *Truth) *S {
	if t == nil {
		return nil
	}
	w, err := host.NewWorld(t.content, sim.Setup{Seats: len(t.groups)})
	if err == nil {
		err = w.Restore(t.Tick, t.state)
	}
	if err != nil {
		panic(err)
	}
	return w.State().(*S)
}

// Past is a run of a room's ticks, oldest first.
type Past []*Truth

// Newest is the latest tick, or nil.
func (p Past) Newest() *Truth {
	if len(p) == 0 {
		return nil
	}
	return p[len(p)-1]
}

// At finds a tick. It is nil for one that is still to come, or no longer kept.
func (p Past) At(tick uint32) *Truth {
	if len(p) == 0 || tick-p[0].Tick >= uint32(len(p)) {
		return nil
	}
	return p[tick-p[0].Tick]
}

// Past gives the latest ticks of a room, as far back as Options.Past. It panics if that is not set.
func (r *Rig) Past(room string) Past {
	if r.options.Past <= 0 {
		panic("rig: set Options.Past to look at the server's state")
	}
	r.pasts.mu.Lock()
	defer r.pasts.mu.Unlock()
	return slices.Clip(r.pasts.rooms[room])
}

// pasts is written by the shards. An element of a Past is never overwritten, so readers need no copy.
type pasts struct {
	mu    sync.Mutex
	rooms map[string]Past
}

func (r *Rig) stepped(room string, w *host.World) {
	past := r.Past(room)
	before := past.At(w.Now() - 1)
	truth := newTruth(w, before)
	r.pasts.mu.Lock()
	defer r.pasts.mu.Unlock()
	past = r.pasts.rooms[room]
	switch {
	case before == nil:
		past = nil
	case before != past.Newest():
		// A restore took the room back, so the later ticks did not happen.
		past = slices.Clone(past[:w.Now()-past[0].Tick])
	}
	past = append(past, truth)
	for truth.At.Sub(past[0].At) > r.options.Past {
		past = past[1:]
	}
	r.pasts.rooms[room] = past
}
