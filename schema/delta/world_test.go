package delta

import (
	"math/rand/v2"
	"testing"

	"github.com/tickhold/tickhold/schema/layout"
)

// The words of a unit in the test's game.
const (
	wX = layout.HeaderWords + iota
	wSpeed
	wHP
	wAlarm
	wTarget
	wMana
	wPlan
	wSecret
	unitWords
)

func testGame(t testing.TB, units int) *layout.Game {
	fields := []layout.Field{
		{Name: "ID", Kind: layout.Uint32}, {Name: "Owner", Kind: layout.Int32}, {Name: "Team", Kind: layout.Int32},
		{Name: "Jumps", Kind: layout.Uint32},
		{Name: "X", Kind: layout.Int32, Max: 100_000, Lerp: true},
		{Name: "HP", Kind: layout.Int32, Max: 500},
		{Name: "Alarm", Kind: layout.Bool, Priority: layout.Urgent},
		{Name: "Target", Kind: layout.Ref, Table: "Units"},
		{Name: "Mana", Kind: layout.Int32, See: layout.Team},
		{Name: "Plan", Kind: layout.Int32, See: layout.Owner},
		{Name: "Secret", Kind: layout.Int32, See: layout.Server},
	}
	g := &layout.Game{
		Tables: []layout.Table{{Name: "Units", Max: units, Row: layout.Record{Fields: fields}}}, Predicted: "Units",
		Input:  layout.Record{Fields: []layout.Field{{Name: "X", Kind: layout.Int32, Min: -1000, Max: 1000}, {Name: "At", Kind: layout.Ref, Table: "Units"}}},
		Events: []layout.Record{{Fields: []layout.Field{{Name: "N", Kind: layout.Int64}, {Name: "Text", Kind: layout.Text, Max: 20}}}},
	}
	if err := g.Compile(); err != nil {
		t.Fatal(err)
	}
	return g
}

// world is a history of units that wander, fight, die, teleport and slip in and out of team 0's sight.
type world struct {
	*History
	random *rand.Rand
	tick   uint32
	rows   [][]uint32
	speeds []uint32
	sight  layout.RowSet
}

func newWorld(t testing.TB, units int, seed uint64) *world {
	g := testGame(t, units)
	w := &world{History: NewHistory(g, 1, 41), random: rand.New(rand.NewPCG(seed, 0)), tick: 1<<32 - 50, sight: g.NewRowSet()}
	for slot := range units {
		row := make([]uint32, unitWords)
		row[layout.WordID], row[layout.WordOwner], row[layout.WordTeam] = layout.RowID(slot, 0), uint32(slot), uint32(slot%2)
		w.rows, w.speeds = append(w.rows, row), append(w.speeds, 0)
		w.sight.Add(slot)
	}
	return w
}

func (w *world) stir() {
	for slot, row := range w.rows {
		row[wX] += w.speeds[slot]
		switch w.random.IntN(100) {
		case 0, 1, 2, 3, 4, 5:
			w.speeds[slot] = uint32(w.random.IntN(401) - 200)
		case 6:
			w.speeds[slot] = 0
		case 7, 8:
			row[wHP+w.random.IntN(2)*(wMana-wHP)] = w.random.Uint32() >> w.random.IntN(32)
		case 9:
			row[wPlan], row[wSecret] = w.random.Uint32(), w.random.Uint32()
		case 10:
			row[wTarget] = w.rows[w.random.IntN(len(w.rows))][layout.WordID]
		case 11:
			row[wX], row[layout.WordJumps] = w.random.Uint32(), row[layout.WordJumps]+1
		case 12:
			row[layout.WordID] = layout.RowID(slot, uint16(row[layout.WordID])+1)
		case 13:
			w.sight.Remove(slot)
		case 14, 15, 16:
			w.sight.Add(slot)
		case 17:
			row[layout.WordOwner] = uint32(w.random.IntN(4))
		}
	}
	w.push()
}

func (w *world) push() {
	state := layout.State{uint32(len(w.rows))}
	for _, row := range w.rows {
		state = append(state, row...)
	}
	w.tick++
	w.Push(w.tick, state, []layout.RowSet{w.sight})
}

func (w *world) view(v Viewer) *layout.View {
	out := w.game.NewView()
	w.View(w.tick, v, out)
	return out
}

// peer is a client two ticks away in each direction.
type peer struct {
	*Receiver
	sender       *Sender
	frames       []*Frame
	acks         []*uint32
	budget, loss int
	largest      int
	partial      bool
}

func newPeer(w *world, v Viewer, budget, loss int) *peer {
	return &peer{
		Receiver: NewReceiver(w.game.ForClients(), 20, 0), sender: NewSender(w.History, v, true),
		frames: make([]*Frame, 2), acks: make([]*uint32, 2), budget: budget, loss: loss,
	}
}

func (p *peer) tick(t testing.TB, w *world, e *Encoder) {
	if ack := p.acks[0]; ack != nil && w.random.IntN(100) >= p.loss {
		p.sender.Ack(*ack)
	}
	f := p.sender.Frame(e, w.tick, p.budget, p.budget)
	f.Data, p.largest = append([]byte(nil), f.Data...), max(p.largest, len(f.Data))
	var ack *uint32
	if arrived := p.frames[0]; arrived != nil && w.random.IntN(100) >= p.loss {
		if err := p.Apply(*arrived); err != nil {
			t.Fatalf("tick %d: %v", arrived.Tick, err)
		}
		ack = &arrived.Tick
		p.partial = arrived.Partial()
	}
	p.frames, p.acks = append(p.frames[1:], &f), append(p.acks[1:], ack)
}
