package sim

import (
	"fmt"
	"reflect"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/sim/internal/bind"
)

// MaxEvents is the most events and log lines of one tick. Later ones are dropped, and counted by World.Overflowed.
const MaxEvents = 4096

// To says who gets an event. The zero To is no one: only the journal has it.
type To struct {
	kind  toKind
	index int32
	seats [2]uint64
}

type toKind uint8

const (
	toSeats toKind = iota
	toAll
	toTeam
	toSeeing
)

// ToAll is every seat, and spectators.
func ToAll() To { return To{kind: toAll} }

// ToTeam is the seats of one team.
func ToTeam(team Team) To { return To{kind: toTeam, index: int32(team)} }

// ToSeats is chosen seats.
func ToSeats(seats ...Seat) (to To) {
	for _, s := range seats {
		if s >= 0 {
			to.seats[s>>6] |= 1 << (s & 63)
		}
	}
	return to
}

// ToSeeing is those who see a row when the tick ends, or saw it last if it was removed; and spectators.
func ToSeeing(r *Row) To { return To{kind: toSeeing, index: r.index} }

// Event is an event or a log line of the latest tick.
type Event struct {
	layout.Message
	to To
}

// Emit sends an event, exactly once and in order. A reference in it is blank for those who do not see its row.
func Emit[E any](t *Tick, to To, event E) { t.w.emit(reflect.TypeFor[E](), to, bind.Of(&event)) }

// Log writes a line to the channel that lists its type, and to the journal.
func Log[L any](t *Tick, line L) { t.w.emit(reflect.TypeFor[L](), To{}, bind.Of(&line)) }

func (w *World) emit(typ reflect.Type, to To, event bind.Addr) {
	g := w.content.game
	kind, ok := g.types.eventKinds[typ]
	if !ok {
		panic(fmt.Sprintf("sim: %s is in neither Events nor Logs of the game's Spec", typ))
	}
	record, plan := &g.layout.Events[kind], g.plans.events[kind].plan
	if len(w.events) == MaxEvents {
		w.overflow(EventBound, record.Name, 1)
		return
	}
	if record.Channel != "" {
		to = To{}
	}
	// When an arena grows, earlier events keep pointing into the old one, which stays whole.
	words, bytes := len(w.eventWords), len(w.eventBytes)
	w.eventWords = extend(w.eventWords, len(record.Words))
	plan.Flatten(w.eventWords[words:], event)
	var cut bool
	w.eventBytes, cut = plan.AppendBlobs(w.eventBytes, w.eventWords[words:], event)
	if cut {
		w.overflow(TextBound, record.Name, 1)
	}
	w.events = append(w.events, Event{layout.Message{Kind: kind, Words: w.eventWords[words:], Bytes: w.eventBytes[bytes:]}, to})
}

func readCommand[C any](g *Game, m layout.Message) (c C, ok bool) {
	kind, ok := g.types.commandKinds[reflect.TypeFor[C]()]
	if !ok {
		panic(fmt.Sprintf("sim: %s is not in Commands of the game's Spec", reflect.TypeFor[C]()))
	}
	if kind != m.Kind {
		return c, false
	}
	plan := g.plans.commands[kind].plan
	plan.Fill(bind.Of(&c), m.Words)
	plan.FillBlobs(bind.Of(&c), m.Words, m.Bytes)
	return c, true
}

// Events is what the latest tick emitted and logged. It holds until the next Step.
func (w *World) Events() []Event { return w.events }

// Decode gives an event as the Go value that the game emitted.
func (w *World) Decode(m layout.Message) any {
	g := w.content.game
	return decode(g.types.events[m.Kind].typ, g.plans.events[m.Kind].plan, m)
}

func decode(typ reflect.Type, plan *bind.Plan, m layout.Message) any {
	v := reflect.New(typ)
	plan.Fill(bind.OfValue(v), m.Words)
	plan.FillBlobs(bind.OfValue(v), m.Words, m.Bytes)
	return v.Elem().Interface()
}

// Private reports whether no client gets the event.
func (e *Event) Private() bool { return e.to == To{} }

// Shared reports whether all seats that share a view get the event alike.
func (e *Event) Shared() bool { return e.to.kind != toSeats }

// Hears reports whether a seat gets an event of the latest tick. NoSeat stands for spectators.
func (w *World) Hears(seat Seat, e *Event) bool {
	switch to := &e.to; {
	case seat == NoSeat:
		return to.kind == toAll || to.kind == toSeeing && w.knows(-1, int(to.index))
	case w.Seat(seat).Presence == Empty:
		return false
	case to.kind == toSeats:
		return to.seats[seat>>6]>>(seat&63)&1 != 0
	case to.kind == toTeam:
		return w.Seat(seat).Team == Team(to.index)
	case to.kind == toSeeing:
		return w.knows(w.Group(seat), int(to.index))
	}
	return true
}

// Censor gives an event as a seat may hear it, with its references to hidden rows blank. The result holds until the
// next call.
func (w *World) Censor(seat Seat, e *Event) layout.Message {
	l := w.content.game.layout
	m, record := e.Message, &l.Events[e.Kind]
	if len(record.Refs) == 0 {
		return m
	}
	w.censored = append(w.censored[:0], m.Words...)
	m.Words = w.censored
	for _, i := range record.Refs {
		s, slot := w.slots[record.Words[i].Target], layout.Slot(m.Words[i])
		if uint(slot) >= uint(len(s.ids)) || s.ids[slot] != ID(m.Words[i]) || !w.knows(w.Group(seat), s.first+slot) {
			m.Words[i] = 0
		}
	}
	return m
}

// knows reports whether a group sees a row, or saw it until this tick removed it. Group -1 sees all that is not secret.
func (w *World) knows(group, index int) bool {
	if group < 0 {
		return w.live.Has(index) || w.removed.Has(index)
	}
	return w.sight[group].Has(index) || w.removed.Has(index) && w.before[group].Has(index)
}
