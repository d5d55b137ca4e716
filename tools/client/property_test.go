package client_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/transport/link"
)

// known is a value of a row that the viewer was sent or predicted.
type known struct {
	tick uint32
	at   time.Duration
	row  []uint32
}

// witness keeps what a viewer knew, and holds each draw to it.
type witness struct {
	t               *testing.T
	take            *take
	sent, predicted []known
	drawn           client.Drawn
	// checked counts the drawn rows of others and the viewer's own.
	checked, checkedOwn int
}

func pawns(v *layout.View) *layout.Table { return &v.Game.Tables[v.Game.Table("Pawns")] }

func sameLife(a, b []uint32) bool {
	return a[layout.WordID] == b[layout.WordID] && a[layout.WordJumps] == b[layout.WordJumps]
}

func (w *witness) watch(k *take, cfg *client.Config) {
	w.take = k
	cfg.Probes.Drawn = func(d client.Drawn) { w.drawn = d }
	cfg.Probes.Input = func(_ client.Input, row []uint32) { w.predict(row) }
	cfg.Probes.Frame = func(f client.Frame) {
		for _, row := range f.View.Rows(pawns(f.View)) {
			w.sent = append(w.sent, known{tick: f.View.Tick, row: slices.Clone(row)})
		}
	}
}

func (w *witness) predict(row []uint32) {
	if row != nil {
		w.predicted = append(w.predicted, known{at: w.take.now, row: slices.Clone(row)})
	}
}

func (w *witness) drew(v *layout.View) {
	for _, row := range v.Rows(pawns(v)) {
		var ends [][]uint32
		if row[layout.WordOwner] == 0 {
			w.checkedOwn++
			ends = w.ownEnds(row)
		} else {
			w.checked++
		}
		if len(ends) == 0 || len(w.predicted) == 1 {
			ends = append(ends, w.sentEnds(row, v.Tick)...)
		}
		for _, word := range []int{wordX, wordY} {
			below := slices.ContainsFunc(ends, func(end []uint32) bool { return int32(end[word]) <= int32(row[word]) })
			above := slices.ContainsFunc(ends, func(end []uint32) bool { return int32(end[word]) >= int32(row[word]) })
			if (!below || !above) && !w.t.Failed() {
				w.t.Errorf("at %v, the row%s is drawn outside %v", w.take.now, signed(row), ends)
			}
		}
	}
}

// sentEnds is the row in the frame that a draw starts from, and in the next. Only a draw that says it is past the newest
// frame has another end: two ticks on, at the velocity that was sent.
func (w *witness) sentEnds(row []uint32, tick uint32) (ends [][]uint32) {
	for _, s := range w.sent {
		if s.tick == tick && sameLife(s.row, row) {
			ends = [][]uint32{s.row}
		}
		if s.tick > tick && sameLife(s.row, row) && len(ends) == 1 {
			ends = append(ends, s.row)
		}
	}
	if len(ends) == 1 && w.drawn.Shown > 0 {
		far := slices.Clone(ends[0])
		far[wordX] += 2 * far[wordX+1]
		far[wordY] += 2 * far[wordY+1]
		ends = append(ends, far)
	}
	return ends
}

// ownEnds is what was predicted in the last 600 ms, in which an offset fades to nothing. That takes in where the input
// that is still to be made leads.
func (w *witness) ownEnds(row []uint32) (ends [][]uint32) {
	now := w.take.client.Predicted()
	if now == nil {
		return nil
	}
	if len(w.predicted) > 0 {
		next := slices.Clone(now)
		movePawn(next, w.take.client.NextInput())
		w.predict(next)
	}
	w.predict(now)
	for _, p := range w.predicted {
		if w.take.now-p.at <= 600*ms && sameLife(p.row, row) {
			ends = append(ends, p.row)
		}
	}
	return ends
}

// fidget wanders, clicks with one aim and moves on to another, and has the server shove and teleport it.
func fidget(k *take) {
	wander(k)
	switch k.chance.IntN(k.scene.fps * 2) {
	case 0, 1, 2, 3:
		k.set(Steer{k.chance.Int32N(100), k.chance.Int32N(100), 1 + k.chance.Int32N(100)})
		k.set(k.steer)
	case 4, 5, 6:
		k.command(shove, []uint32{uint32(k.chance.Int32N(500) - 250)})
	case 7:
		k.command(warp, []uint32{k.chance.Uint32N(50_000)})
	}
}

// asked lists the player's calls, in order.
func (k *take) asked() (calls []Steer) {
	for _, line := range k.lines {
		if rest, ok := strings.CutPrefix(line, "input "); ok {
			var in Steer
			var pressed int
			_, _ = fmt.Sscan(rest, &pressed, &in.DX, &in.DY, &in.Dash)
			calls = append(calls, in)
		}
	}
	return calls
}

func randomScene(seed uint64) scene {
	chance := rand.New(rand.NewPCG(seed, 2))
	profile := func() link.Profile {
		return link.Profile{
			Delay: time.Duration(5+chance.IntN(120)) * ms, Jitter: time.Duration(chance.IntN(15)) * ms,
			Loss: chance.Float64() / 8, Burst: 4 * chance.Float64(), Reorder: chance.Float64() / 20,
		}
	}
	return scene{
		hz: 20 + chance.IntN(109), sendEvery: 1 + chance.IntN(3), fps: 30 + chance.IntN(211), length: 6 * time.Second, app: fidget,
		link: link.Config{
			Seed: seed, Up: profile(), Down: profile(),
			Changes: []link.Change{{At: 2 * time.Second, Up: profile(), Down: profile()}},
			Outages: []link.Outage{{At: 3 * time.Second, For: time.Duration(chance.IntN(1500)) * ms}},
		},
	}
}

func TestNothingIsDrawnThatNeverWasOrPlayedThatNoOneAskedFor(t *testing.T) {
	seeds := uint64(12)
	if testing.Short() {
		seeds = 5
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &witness{t: t}
			sc := randomScene(seed)
			sc.watch = w.watch
			sc.drew = w.drew
			k := record(t, sc)
			calls := k.asked()
			for _, played := range k.dashes() {
				i := slices.Index(calls, played)
				if i < 0 {
					t.Fatalf("the server played %+v, which the player did not ask for, or not again", played)
				}
				calls = calls[i+1:]
			}
			if len(k.dashes()) < 3 || w.checked < 100 || w.checkedOwn < 100 {
				t.Errorf("only %d actions and %d and %d rows were checked", len(k.dashes()), w.checked, w.checkedOwn)
			}
		})
	}
}
