package delta

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/schema/protocol1"
)

var seat0, seat2 = Viewer{0, 0, 0}, Viewer{0, 2, 0}

func sameRows(a, b *layout.View) bool {
	t := &a.Game.Tables[0]
	for slot, row := range a.Rows(t) {
		if !slices.Equal(row, b.Row(t, slot)) {
			return false
		}
	}
	return slices.Equal(a.Live, b.Live)
}

func TestNumbersAreExponentialGolombCodesLowestBitFirst(t *testing.T) {
	var w writer
	w.number(0, 0)  // 1
	w.number(4, 0)  // 5 is 101: 0 0 1, then its low bits 1 0
	w.signed(-2, 2) // 3+4 is 111: 1, then 1 1
	if want := []byte{0b11_01100_1, 0b1}; !bytes.Equal(w.bytes(), want) {
		t.Fatalf("got %08b, want %08b", w.bytes(), want)
	}
	for k := range uint(5) {
		for shift := range 32 {
			w.reset()
			w.put(5, 3)
			v := ^uint32(0) >> shift
			w.number(v, k)
			w.put(6, 3)
			r := protocol1.Bits{Data: w.bytes()}
			r.Take(3)
			if got := r.Number(k); got != v || r.Take(3) != 6 || r.Failed() || w.bitLen() != 6+int(numberLen(v, k)) {
				t.Fatalf("order %d: %d came back as %d", k, v, got)
			}
		}
	}
}

func TestEverySeatOfATeamGetsItsExactViewOverALossyLink(t *testing.T) {
	for seed := range uint64(10) {
		w, e := newWorld(t, 70, seed), new(Encoder)
		viewers := []Viewer{seat0, seat2, {0, 3, 0}, Spectator()}
		var peers []*peer
		for _, v := range viewers {
			peers = append(peers, newPeer(w, v, 1<<20, 20))
		}
		for range 200 {
			w.stir()
			for i, p := range peers {
				p.tick(t, w, e)
				if shown, want := p.Shown(), w.game.NewView(); shown != nil && w.View(shown.Tick, viewers[i], want) && !sameRows(shown, want) {
					t.Fatalf("seed %d: viewer %d holds a wrong view of tick %d", seed, i, shown.Tick)
				}
			}
		}
	}
}

func TestViewFarLargerThanItsBudgetConverges(t *testing.T) {
	for seed := range uint64(6) {
		w, e := newWorld(t, 600, seed), new(Encoder)
		budget := 200 + 150*int(seed)
		p := newPeer(w, seat0, budget, 10)
		for range 150 {
			w.stir()
			p.tick(t, w, e)
		}
		if !p.partial {
			t.Fatalf("seed %d: the budget held nothing back", seed)
		}
		for range 400 {
			w.push()
			p.tick(t, w, e)
		}
		if !sameRows(p.Shown(), w.view(seat0)) || p.partial || p.largest > budget {
			t.Fatalf("seed %d: it did not converge, or a frame of %d bytes passed the budget of %d", seed, p.largest, budget)
		}
	}
}

func TestUrgentFieldAndOwnRowGoFirstUnderABudget(t *testing.T) {
	w, e := newWorld(t, 200, 1), new(Encoder)
	p := newPeer(w, seat0, 1<<20, 0)
	for i := range 30 {
		if i == 10 {
			p.budget = 64
		}
		for _, row := range w.rows {
			row[wHP] = uint32(i * 37 % 500)
		}
		if i == 27 {
			w.rows[150][wAlarm] = 1
		}
		w.push()
		p.tick(t, w, e)
	}
	shown, units := p.Shown(), &w.game.Tables[0]
	if shown.Row(units, 150)[wAlarm] != 1 || shown.Source[0] != shown.Tick {
		t.Errorf("the alarm is %d, and the seat's own row is %d ticks old", shown.Row(units, 150)[wAlarm], shown.Tick-shown.Source[0])
	}
	for slot := range 200 {
		if age := shown.Tick - shown.Source[slot]; age > 17 {
			t.Fatalf("row %d starved for %d ticks", slot, age)
		}
	}
}

func TestViewHidesFieldsReferencesAndTheVelocityOfARowThatEntersSight(t *testing.T) {
	w := newWorld(t, 4, 1)
	for _, row := range w.rows {
		row[wMana], row[wPlan], row[wSecret] = 7, 8, 9
	}
	w.rows[0][wTarget], w.rows[2][wTarget] = layout.RowID(3, 0), layout.RowID(1, 0)
	w.sight.Remove(1)
	w.sight.Remove(3)
	w.push()
	w.sight.Add(1)
	w.rows[0][wX], w.rows[1][wX] = 50, 60
	w.push()
	view, units := w.view(seat0), &w.game.Tables[0]
	for slot, want := range [][]uint32{{50, 50, 0, 0, 0, 7, 8}, {60, 0, 0, 0, 0, 0, 0}, {0, 0, 0, 0, layout.RowID(1, 0), 7, 0}} {
		if got := view.Row(units, slot)[wX:]; !slices.Equal(got, want) {
			t.Errorf("row %d is %v, want %v", slot, got, want)
		}
	}
	if view.Live.Has(3) {
		t.Error("a hidden row is in the view")
	}
}

func TestSteadyMovementCostsNothing(t *testing.T) {
	w, e := newWorld(t, 60, 1), new(Encoder)
	for range 10 {
		for slot, row := range w.rows {
			row[wX] += uint32(slot)
		}
		w.push()
	}
	if f, _ := e.Delta(w.History, seat0, w.tick, 5); len(f.Data) != 1 {
		t.Fatalf("the delta is %x", f.Data)
	}
}

func TestFrameWithAWrongHashIsRefusedUnlessForced(t *testing.T) {
	w, e := newWorld(t, 8, 1), new(Encoder)
	w.stir()
	r := NewReceiver(w.game, 20, 0)
	f, _ := e.Delta(w.History, seat0, w.tick, 0)
	f.Hash++
	if err := r.Apply(f); !errors.Is(err, ErrMismatch) || r.Shown() != nil {
		t.Fatalf("Apply gave %v", err)
	}
	if err := r.Force(f); err != nil || !errors.Is(r.Force(f), ErrStale) {
		t.Fatalf("Force gave %v, or took the frame twice", err)
	}
}

func TestCodingAndDecodingAllocateNothing(t *testing.T) {
	for _, budget := range []int{1000, 80} {
		w, e := newWorld(t, 70, 1), new(Encoder)
		s, r := NewSender(w.History, seat0, true), NewReceiver(w.game, 20, 3)
		state, sight := layout.State{70}, []layout.RowSet{w.sight}
		for _, row := range w.rows {
			state = append(state, row...)
		}
		tick := func() {
			w.tick++
			for i := range w.rows {
				state[1+i*unitWords+wX] += w.tick % 7
			}
			w.Push(w.tick, state, sight)
			if err := r.Apply(s.Frame(e, w.tick, budget, budget)); err != nil {
				t.Fatal(err)
			}
			s.Ack(w.tick)
		}
		for range 100 {
			tick()
		}
		if n := testing.AllocsPerRun(100, tick); n != 0 {
			t.Errorf("with a budget of %d, a tick allocates %v times", budget, n)
		}
	}
}

func TestInputsAndMessagesComeBackExactly(t *testing.T) {
	g, e := testGame(t, 8), new(Encoder)
	sent := []Input{{1<<32 - 1, 300, 900, []uint32{1000, layout.RowID(3, 9)}}, {2, -5, 1 << 30, []uint32{1 << 31, 0xffffffff}}}
	got, err := new(InputReader).Read(&g.Input, sent[0].Tick, e.Inputs(&g.Input, sent))
	if err != nil || !slices.EqualFunc(got, sent, func(a, b Input) bool {
		return a.Tick == b.Tick && a.Made == b.Made && a.Seen == b.Seen && slices.Equal(a.Words, b.Words)
	}) {
		t.Errorf("inputs came back as %v, %v", got, err)
	}
	var m layout.Message
	data := e.Message(g.Events, layout.Message{Words: []uint32{5, 1 << 31, 2}, Bytes: []byte("hi")})
	if rest, err := ReadMessage(g.Events, append(data, 9), &m); err != nil || string(m.Bytes) != "hi" || m.Words[1] != 1<<31 || len(rest) != 1 {
		t.Errorf("the message came back as %v, %v", m, err)
	}
	long := e.Message(g.Events, layout.Message{Words: []uint32{0, 0, 21}, Bytes: make([]byte, 21)})
	if _, err := ReadMessage(g.Events, long, &m); err == nil {
		t.Error("text over its max was read")
	}
}

func FuzzDecoder(f *testing.F) {
	w, e := newWorld(f, 70, 1), new(Encoder)
	w.stir()
	base, _ := e.Delta(w.History, seat0, w.tick, 0)
	base.Data = slices.Clone(base.Data)
	sender := NewSender(w.History, seat0, true)
	sender.Ack(w.tick)
	for _, budget := range []int{20, 1000} {
		w.stir()
		f.Add(slices.Clone(sender.Frame(e, w.tick, budget, budget).Data))
	}
	f.Add(slices.Clone(e.Inputs(&w.game.Input, []Input{{Words: []uint32{1, 2}}})))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := NewReceiver(w.game, 20, 0)
		if err := r.Apply(base); err != nil {
			t.Fatal(err)
		}
		if r.Force(Frame{Tick: base.Tick + 2, Age: 2, Data: data}) != nil && Hash(r.Shown()) != base.Hash {
			t.Fatal("a refused frame changed the view")
		}
		if inputs, err := new(InputReader).Read(&w.game.Input, 0, data); err == nil && len(inputs) > MaxInputs {
			t.Fatal("too many inputs were read")
		}
		var m layout.Message
		if _, err := ReadMessage(w.game.Events, data, &m); err == nil {
			w.game.Events[0].Values(m, func(*layout.Field, any) {})
		}
	})
}
