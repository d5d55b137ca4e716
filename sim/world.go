package sim

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/schema/prefetch"
	"github.com/tickhold/tickhold/sim/internal/bind"
)

// World is one room's state and rules. One goroutine owns it. A panic in the game passes through its methods.
type World struct {
	// OnStage, if set, is told of each Tick.Stage.
	OnStage func(name string)

	tables
	content *Content
	seed    uint64
	now     uint32
	tick    Tick
	scratch *Scratch
	result  *Result

	// live and removed leave secret tables out. sight and before hold what each group sees, and saw a tick ago.
	live, removed, public layout.RowSet
	sight, before         []layout.RowSet
	out                   RowSet

	events               []Event
	eventWords, censored []uint32
	eventBytes           []byte
	samples              []Sample
	overflowed           []Overflow
	firstOverflow        Overflow
}

// NewWorld starts a room on this map.
func (c *Content) NewWorld(setup Setup) (*World, error) {
	if err := c.shape.Check(setup); err != nil {
		return nil, err
	}
	w := &World{content: c, seed: setup.Seed, now: setup.Start, scratch: new(Scratch)}
	if err := w.open(c, setup, nil); err != nil {
		return nil, err
	}
	l, groups := c.game.layout, max(c.shape.Teams, 1)
	if c.game.spec.Sight == BySeat {
		groups = setup.Seats
	}
	w.live = l.NewRowSet()
	w.removed = l.NewRowSet()
	w.public = l.NewRowSet()
	n := len(w.live)
	sets := make(layout.RowSet, 2*groups*n)
	for g := range groups {
		w.sight, w.before = append(w.sight, sets[g*n:][:n]), append(w.before, sets[(groups+g)*n:][:n])
	}
	for i := range l.Tables {
		if t := &l.Tables[i]; t.Public {
			for slot := range t.Max {
				w.public.Add(t.First + slot)
			}
		}
	}
	w.Settle()
	return w, nil
}

// NewTurn returns a turn of zero inputs that fits the world.
func (w *World) NewTurn() *Turn {
	n := w.Seats()
	return &Turn{Inputs: make([]uint32, n*len(w.content.game.layout.Input.Words)), Stamps: make([]Stamp, n)}
}

// Step plays one tick. It must not be called once the phase is End.
func (w *World) Step(turn *Turn) {
	w.now++
	w.events = w.events[:0]
	w.eventWords = w.eventWords[:0]
	w.eventBytes = w.eventBytes[:0]
	w.samples = w.samples[:0]
	w.overflowed = w.overflowed[:0]
	overrunsBefore := overruns.count.Load()
	w.tick = Tick{w, turn}
	if w.room().Phase == Init {
		w.tick.SetPhase(Ready)
	}
	for i := range turn.Notices {
		w.notice(&turn.Notices[i])
	}
	for seat := range turn.Stamps {
		w.content.game.plans.input.Fill(w.game.input(seat), turn.Input(Seat(seat)))
	}
	w.game.step(&w.tick)
	w.Settle()
	w.countRefusals()
	w.countOverruns(overrunsBefore)
}

func (w *World) notice(n *Notice) {
	s := w.engine.Seats.At(int(n.Seat))
	switch {
	case s == nil:
	case n.Kind == Joined:
		s.seat(n.Player)
	case n.Kind == Loaded:
		s.Presence = Playing
	case n.Kind == Dropped:
		s.Presence = Away
	case n.Kind == Left && w.content.game.spec.DropIn:
		s.Presence = Empty
	case n.Kind == Left:
		s.Presence = Bot
	}
}

// Settle packs the state and works out who sees what. Step ends with it; a test calls it after changing State.
func (w *World) Settle() {
	g := w.content.game
	w.scratch.owner = nil
	w.Packed()
	for i, s := range w.slots {
		t := &g.layout.Tables[i]
		if !t.Secret {
			copy(w.live.Of(t), s.live)
			copy(w.removed.Of(t), s.freed)
		}
		clear(s.freed)
	}
	w.sight, w.before = w.before, w.sight
	for group, set := range w.sight {
		copy(set, w.public)
		if v, ok := w.viewer(group); ok {
			w.out.bits = set
			w.game.visible(v, &w.out)
		}
		for i := range set {
			set[i] &= w.live[i]
		}
	}
}

func (w *World) viewer(group int) (Viewer, bool) {
	if w.content.game.spec.Sight == BySeat {
		s := w.Seat(Seat(group))
		return Viewer{s.Owner, s.Team}, s.Presence != Empty
	}
	if w.content.shape.Teams == 0 {
		return Viewer{NoSeat, NoTeam}, true
	}
	return Viewer{NoSeat, Team(group)}, true
}

func (w *World) pack(dst layout.State, table int) layout.State {
	s, t := w.slots[table], &w.content.game.layout.Tables[table]
	plan, n := w.content.game.plans.tables[table].plan, len(t.Row.Words)
	at := len(dst)
	dst = extend(dst, 1+s.count*n+len(s.ids)-s.count)
	dst[at] = uint32(len(s.ids))
	at++
	for slot, id := range s.ids {
		if !s.live.Has(slot) {
			dst[at] = uint32(uint16(id))
			at++
			continue
		}
		row := dst[at : at+n]
		at += n
		if table == globalsIndex {
			row[layout.WordID], row[layout.WordOwner], row[layout.WordTeam] = uint32(id), ^uint32(0), ^uint32(0)
		}
		plan.Flatten(row, s.at(slot))
		if row[layout.WordID] != uint32(id) {
			panic(fmt.Sprintf("sim: the sim.Row of %s[%d] was overwritten; set the other fields one by one", t.Name, slot))
		}
	}
	return dst
}

// extend appends n zeros.
func extend(words []uint32, n int) []uint32 {
	words = slices.Grow(words, n)[:len(words)+n]
	clear(words[len(words)-n:])
	return words
}

// Restore puts the world back to a state that Packed gave at a tick. On an error the world is unchanged.
func (w *World) Restore(tick uint32, state layout.State) error {
	g := w.content.game
	rooms, seats := 0, 0
	err := g.layout.Walk(state, func(t *layout.Table, slot int, words []uint32) {
		if len(words) > 1 && t == &g.layout.Tables[0] {
			rooms++
		} else if len(words) > 1 && t == &g.layout.Tables[1] && slot == seats {
			seats++
		}
	})
	if err != nil {
		return err
	}
	if rooms != 1 || seats != w.Seats() {
		return fmt.Errorf("the state is not that of a room with %d seats", w.Seats())
	}
	w.reset()
	w.now = tick
	w.result = nil
	w.events = w.events[:0]
	w.samples = w.samples[:0]
	_ = g.layout.Walk(state, func(t *layout.Table, slot int, words []uint32) {
		w.put(g.plans.tables[g.layout.Table(t.Name)], slot, words)
	})
	w.Settle()
	return nil
}

func (w *World) room() *Room { return &w.engine.Room.rows[0] }

// Content is the map that the world runs on.
func (w *World) Content() *Content { return w.content }

// Now is the number of the latest tick.
func (w *World) Now() uint32 { return w.now }

// State is a pointer to the game's state.
func (w *World) State() any { return w.game.state() }

// Packed is the whole state as words. It holds until the next Step, or the next use of another world that has the
// same Scratch.
func (w *World) Packed() layout.State {
	s := w.scratch
	if s.owner != w {
		s.owner, s.packed = nil, s.packed[:0]
		for table := range w.slots {
			s.packed = w.pack(s.packed, table)
		}
		s.owner = w
	}
	return s.packed
}

// Scratch is memory that the worlds of one goroutine can share, which keeps it in the cache. The zero value is ready.
type Scratch struct {
	packed layout.State
	owner  *World
}

// Share makes the world pack its state in s from now on.
func (w *World) Share(s *Scratch) { w.scratch = s }

// Hash is the hash of the whole state. It would betray hidden state, so it stays on the server during a match.
func (w *World) Hash() uint64 { return HashState(w.now, w.Packed()) }

// HashState is the XXH3 of a packed state's little-endian words, plus the tick.
func HashState(tick uint32, s layout.State) uint64 { return xxh3.Hash(bind.Bytes(s)) + uint64(tick) }

// Room is the engine's row for the room.
func (w *World) Room() Room { return *w.room() }

// Seats is the number of seats.
func (w *World) Seats() int { return w.engine.Seats.Len() }

// Seat is the engine's row for a seat. It must not be changed.
func (w *World) Seat(seat Seat) *Seated { return &w.engine.Seats.rows[seat] }

// Result is what the latest Step gave to Tick.End, or nil.
func (w *World) Result() *Result { return w.result }

// Sight is the rows that each group sees. It holds until the next Step.
func (w *World) Sight() []layout.RowSet { return w.sight }

// Group is the index in Sight of a seat's view, or -1 for NoSeat.
func (w *World) Group(seat Seat) int {
	if seat == NoSeat || w.content.game.spec.Sight == BySeat {
		return int(seat)
	}
	return max(int(w.Seat(seat).Team), 0)
}

// Rows is how many rows the game's tables hold.
func (w *World) Rows() (n int) {
	for _, s := range w.slots[globalsIndex+1:] {
		n += s.count
	}
	return n
}

// Prefetch asks for the memory that the next Step will use.
func (w *World) Prefetch() {
	for _, s := range w.slots {
		prefetch.Value(s)
	}
	for _, set := range [...]layout.RowSet{w.live, w.removed, w.public, w.sight[0][:cap(w.sight[0])], w.before[0][:cap(w.before[0])]} {
		prefetch.Slice(set)
	}
	for _, s := range w.slots {
		prefetch.Slice(s.live)
		prefetch.Slice(s.ids)
		prefetch.Range(s.base.Number(), uintptr(len(s.ids))*s.size)
	}
}
