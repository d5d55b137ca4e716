package sim

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/sim/internal/bind"
)

// Pilot is what the autopilot knows beside its view.
type Pilot struct {
	Seat  Seat
	Team  Team
	Phase Phase
	// Now is the tick of the view.
	Now uint32
	// Cautious is set while it plays for someone who is away.
	Cautious bool
	// Seed differs between rooms, so that bots do not play every match alike. It is not the room's seed.
	Seed uint64
}

// Rand gives this seat random numbers that stay the same for a stretch of ticks, so that a choice can last.
func (p Pilot) Rand(stretch uint32, salt uint64) Rand {
	return NewRand(p.Seed+uint64(p.Seat), p.Now/max(stretch, 1), salt)
}

// Replica holds a view as the game's own Go types, for clients and for the autopilot. It pairs them with the
// server's declaration by name, so it ignores what the server has added. One goroutine owns it.
type Replica struct {
	tables
	def    *Game
	server *layout.Game
	plans  *plans
	now    uint32
	moved  binding
	// scratch is a row of the predicted type.
	scratch bind.Addr
}

// NewReplica makes a replica of a room on this map. server is the declaration that the room's views follow.
func (c *Content) NewReplica(setup Setup, server *layout.Game) (*Replica, error) {
	if err := c.shape.Check(setup); err != nil {
		return nil, err
	}
	if server == c.game.layout {
		server = server.ForClients()
	}
	plans, err := c.game.types.bind(server)
	if err != nil {
		return nil, err
	}
	moved := server.Table(c.game.layout.Predicted)
	if moved < 0 || server.Table("Room") < 0 || server.Table("Seats") < 0 {
		return nil, fmt.Errorf("the server's %s has no table %s", server.Name, c.game.layout.Predicted)
	}
	r := &Replica{def: c.game, server: server, plans: plans, moved: plans.tables[moved]}
	if err := r.open(c, setup, server); err != nil {
		return nil, err
	}
	// The constructor may have filled fields that no view holds, and an autopilot must not see those.
	for i, t := range c.game.layout.Tables {
		zeros := make([]uint32, len(t.Row.Words))
		for slot := range r.slots[i].ids {
			c.game.plans.tables[i].plan.Fill(r.slots[i].at(slot), zeros)
		}
	}
	r.reset()
	return r, nil
}

// Load replaces the replica's rows with those of a view.
func (r *Replica) Load(v *layout.View) {
	r.reset()
	r.now = v.Tick
	for i, b := range r.plans.tables {
		if b.plan != nil {
			for slot, words := range v.Rows(&r.server.Tables[i]) {
				r.put(b, slot, words)
			}
		}
	}
}

// State is a pointer to the game's state, as the view shows it.
func (r *Replica) State() any { return r.game.state() }

// Room is the engine's row for the room.
func (r *Replica) Room() Room { return r.engine.Room.rows[0] }

// Seat is the engine's row for a seat, or nil.
func (r *Replica) Seat(seat Seat) *Seated { return r.engine.Seats.At(int(seat)) }

// Autopilot writes into dst the words of the input that the autopilot gives a seat. The engine's rows say the rest.
func (r *Replica) Autopilot(dst []uint32, seat Seat, cautious bool, seed uint64) {
	clear(dst)
	if s := r.Seat(seat); s != nil {
		r.game.autopilot(Pilot{seat, s.Team, r.Room().Phase, r.now, cautious, seed})
		r.plans.input.Flatten(dst, r.game.input(0))
	}
}

// Move runs the game's Move on the words of a row of the predicted table. It leaves State as it was.
func (r *Replica) Move(row, input []uint32) {
	if r.scratch == (bind.Addr{}) {
		r.scratch = bind.OfValue(reflect.New(r.def.types.tables[r.moved.local].typ))
	}
	r.moved.plan.Fill(r.scratch, row)
	r.plans.input.Fill(r.game.input(0), input)
	r.game.move(r.scratch)
	r.moved.plan.Flatten(row, r.scratch)
}

// Input writes into dst the words of an input, given as a pointer to the game's input type.
func (r *Replica) Input(dst []uint32, input any) error {
	v := reflect.ValueOf(input)
	if want := r.def.types.input.typ; v.Kind() != reflect.Pointer || v.Type().Elem() != want || v.IsNil() {
		return fmt.Errorf("the input is a %T; %s takes a *%s", input, r.server.Name, want)
	}
	clear(dst)
	r.plans.input.Flatten(dst, bind.OfValue(v))
	return nil
}

// Event gives an event as the game's Go value, or nil for a kind that these rules do not know.
func (r *Replica) Event(m layout.Message) any {
	b := r.plans.events[m.Kind]
	if b.plan == nil {
		return nil
	}
	return decode(r.def.types.events[b.local].typ, b.plan, m)
}

// Command flattens a value of one of the game's command types.
func (r *Replica) Command(command any) (layout.Message, error) {
	local, ok := r.def.types.commandKinds[reflect.TypeOf(command)]
	kind := slices.IndexFunc(r.plans.commands, func(b binding) bool { return b.local == local })
	if !ok || kind < 0 {
		return layout.Message{}, fmt.Errorf("%T is no command of the server's %s", command, r.server.Name)
	}
	v := reflect.New(reflect.TypeOf(command))
	v.Elem().Set(reflect.ValueOf(command))
	m, plan := layout.Message{Kind: kind, Words: make([]uint32, len(r.server.Commands[kind].Words))}, r.plans.commands[kind].plan
	plan.Flatten(m.Words, bind.OfValue(v))
	var cut bool
	m.Bytes, cut = plan.AppendBlobs(nil, m.Words, bind.OfValue(v))
	if cut {
		return layout.Message{}, fmt.Errorf("%T holds text or bytes longer than their max", command)
	}
	return m, nil
}
