package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/server/replay"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/domination"
	"github.com/tickhold/tickhold/tools/rig"
)

// agrees reports whether a player's newest frame is a recent one, and shows what a witness saw at that tick.
func (w *watcher) agrees(witness *watcher) bool {
	mine := w.latest()
	i := slices.IndexFunc(witness.seen, func(s sighting) bool { return s.tick == mine.tick })
	return i >= 0 && witness.latest().tick-mine.tick <= 4 &&
		mine.points == witness.seen[i].points && mine.score == witness.seen[i].score
}

func TestDominationTenWhoDropFor3sAreRightWithin2s(t *testing.T) {
	onField(t, rig.Options{Quiet: true}, func(t *testing.T, f field) {
		w := f.open(rig.Room{}, mixedBots(16, 10*time.Millisecond)...)
		witness, dropped := w[0], slices.Clone(w[6:])
		f.kickOff(w...)
		f.Await("a score", time.Minute, func() bool { return witness.latest().score != [3]int32{} })
		before := witness.latest()
		for _, p := range dropped {
			p.Link.Cut(3 * time.Second)
		}
		f.Run(3 * time.Second)
		if now := witness.latest(); now.score == before.score || now.points == before.points {
			t.Fatal("nothing changed while they were away")
		}
		f.Await("all ten to have the right points and score", 2*time.Second, func() bool {
			dropped = slices.DeleteFunc(dropped, func(p *watcher) bool { return p.Stats().Reconnects == 1 && p.agrees(witness) })
			return len(dropped) == 0
		})
	})
}

func TestDominationRoomsGoOnWhileAFifthOfAllClientsDropAndReturn(t *testing.T) {
	onLongField(t, rig.Options{Quiet: true}, func(t *testing.T, f field) {
		var all []*watcher
		for _, name := range []string{"harbour", "citadel", "hotpoint", "triad"} {
			all = append(all, f.open(rig.Room{Map: name, Settings: noCountdown}, mixedBots(10, 10*time.Millisecond)...)...)
		}
		f.kickOff(all...)
		for i := 0; i < len(all); i += 5 {
			all[i].Link.Cut(2*time.Second + time.Duration(i)*100*time.Millisecond)
		}
		f.Run(9 * time.Second)
		for i, p := range all {
			stats, dropped := p.Stats(), i%5 == 0
			if !p.Playing() || stats.Mismatches+stats.EventsLost > 0 || stats.Reconnects > 0 != dropped {
				t.Errorf("player %d is %v, with %+v", i, p.Status(), stats)
			}
			if span := int(p.latest().tick-p.seen[0].tick) + 1; !dropped && span != len(p.seen) {
				t.Errorf("player %d got %d frames in %d ticks", i, len(p.seen), span)
			}
			scores := rig.Events[domination.ScoreTick](p.Player)
			if len(scores) < 10 || int(scores[len(scores)-1].Version) != len(scores) {
				t.Errorf("player %d heard the scores %+v; want one for each second", i, scores)
			}
		}
	})
}

func TestDominationAReplayHasTheSameOwnersAndScoreCurve(t *testing.T) {
	data := t.TempDir()
	onLongField(t, rig.Options{Data: data, Quiet: true}, func(t *testing.T, f field) {
		w := f.open(rig.Room{Settings: "match: {target: 40}"}, mixedBots(8, 10*time.Millisecond)...)
		witness := w[0]
		f.Await("the result", 5*time.Minute, func() bool { return witness.Result() != nil })
		f.Stop()

		// Fields are not read from the journal: the rules are stepped through its inputs again.
		var replayed bytes.Buffer
		query := replay.Query{Fields: []string{"Points.OwnedBy", "Globals.Score"}}
		coarse, err := replay.Export(&replayed, dominationJournal(t, data), []*sim.Game{domination.Game}, query)
		if coarse || err != nil {
			t.Fatalf("the export is coarse (%v), or failed: %v", coarse, err)
		}
		type change struct {
			Tick  uint32
			Name  string
			Row   int
			Value int32
		}
		live, again := map[change]bool{}, map[change]bool{}
		for i, s := range witness.seen[1:] {
			for row, p := range s.points {
				if p.OwnedBy != witness.seen[i].points[row].OwnedBy {
					live[change{s.tick, "Points.OwnedBy", row, int32(p.OwnedBy)}] = true
				}
			}
			for team, score := range s.score {
				if score != witness.seen[i].score[team] {
					live[change{s.tick, fmt.Sprintf("Globals.Score[%d]", team), 0, score}] = true
				}
			}
		}
		for lines := json.NewDecoder(&replayed); lines.More(); {
			var c change
			if err := lines.Decode(&c); err != nil {
				t.Fatal(err)
			}
			if c.Tick > witness.seen[0].tick {
				again[c] = true
			}
		}
		if len(live) <= 40 || !maps.Equal(live, again) {
			t.Errorf("a player saw %v\nand the replay has %v", live, again)
		}
	})
}

func dominationJournal(t *testing.T, data string) *journal.Journal {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(data, "journals", "*.thj"))
	if len(files) != 1 {
		t.Fatalf("the journals are %v", files)
	}
	content, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	j, err := journal.Open(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func TestDominationTheReplayLogHasEachKeyframeAndEachResyncWithItsReason(t *testing.T) {
	onField(t, rig.Options{Data: t.TempDir()}, func(t *testing.T, f field) {
		w := f.open(rig.Room{Settings: corridor + middlePoint + noCountdown}, lagging(30, 0, 1), lagging(60, 0, 1))
		f.kickOff(w...)
		w[1].Link.Cut(3 * time.Second)
		f.Run(8 * time.Second)
		var keyframes, resyncs []string
		for _, entry := range f.Logs("replay") {
			switch fields := entry.ContextMap(); entry.Message {
			case "keyframe":
				keyframes = append(keyframes, fmt.Sprint(fields["tick"]))
			case "resync":
				resyncs = append(resyncs, fmt.Sprint(fields["seat"], " ", fields["reason"]))
			}
		}
		if i := slices.Index(keyframes, "40"); i < 0 || !slices.Equal(keyframes[i:min(i+4, len(keyframes))], []string{"40", "80", "120", "160"}) {
			t.Errorf("keyframes are logged at ticks %v; want one every 40", keyframes)
		}
		if !slices.Equal(resyncs, []string{"1 reconnect"}) {
			t.Errorf("the resyncs are %q; want seat 1's reconnect", resyncs)
		}
	})
}
