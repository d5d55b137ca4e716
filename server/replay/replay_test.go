package replay_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/server/internal/recorder"
	"github.com/tickhold/tickhold/server/internal/recorder/recordertest"
	"github.com/tickhold/tickhold/server/replay"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/domination"
	"github.com/tickhold/tickhold/sim/host"
	"github.com/tickhold/tickhold/sim/moba"
	"github.com/tickhold/tickhold/sim/simtest/drift"
)

var (
	games      = []*sim.Game{moba.Game, domination.Game, drift.Game}
	must, open = recordertest.Must, recordertest.Open
)

// record gives the journal of a match of bots, stopped after a time. If watch is set, the match is stepped by
// hand to its end instead, and watch is shown the live state of every tick.
func record(t *testing.T, game *sim.Game, mapName, over string, length time.Duration, watch func(uint32, layout.State)) (data []byte) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := recordertest.Start(t, dir, recorder.Options{}, game)
		s.Play("a", game, mapName, over, 0)
		must(t, s.Pause("a", watch != nil))
		for time.Sleep(length); watch != nil; must(t, s.StepOnce("a")) {
			info, err := s.Room("a")
			_, state, stateErr := s.State("a")
			must(t, errors.Join(err, stateErr))
			if watch(info.Tick, state); info.Phase == "end" {
				break
			}
		}
		must(t, s.Shutdown())
		data = recordertest.Read(t, dir, "a")
	})
	return data
}

func shortDrift(t *testing.T) []byte {
	return record(t, drift.Game, "", "tick_rate: 20\nlength: 7s\norbs: 3\nsize: 10", 8*time.Second, nil)
}

func verify(t *testing.T, j *journal.Journal, games ...*sim.Game) *replay.Report {
	t.Helper()
	report, err := replay.Verify(j, games)
	must(t, err)
	return report
}

func TestAMobaMatchReplays100TimesWithTheSameHashAtEveryTick(t *testing.T) {
	j, times := open(t, record(t, moba.Game, "stress", "", 20*time.Second, nil)), 100
	if testing.Short() {
		times = 2
	}
	for range times {
		if r := verify(t, j, games...); !r.Sound() || r.Ticks != int(j.Last) || r.Ticks < 399 || r.Keyframes < 11 {
			t.Fatalf("%+v", r)
		}
	}
}

func TestPlayPassesADamagedOrMissingKeyframeAndGoesOnAfterDamagedTicks(t *testing.T) {
	data := record(t, moba.Game, "stress", "", 7*time.Second, nil)
	whole := open(t, data)
	want, at := verify(t, whole, games...), whole.Seek(100)
	keyframe, ticks := whole.Records[at], whole.Records[at+1]
	changed := func(r journal.Record) []byte {
		out := slices.Clone(data)
		out[r.Offset+r.Size/2]++
		return out
	}
	for name, c := range map[string]struct {
		data         []byte
		sound        bool
		lost, frames int
	}{
		"damaged keyframe":       {changed(keyframe), false, 0, 1},
		"damaged first keyframe": {changed(whole.Records[1]), false, 0, 1},
		"missing keyframe":       {slices.Concat(data[:keyframe.Offset], data[ticks.Offset:]), true, 0, 1},
		"damaged ticks":          {changed(ticks), false, 40, 1},
	} {
		r := verify(t, open(t, c.data), games...)
		if r.Sound() != c.sound || r.Divergence != nil || r.Ticks != want.Ticks-c.lost || r.Keyframes != want.Keyframes-c.frames || r.Hash != want.Hash {
			t.Errorf("%s: %+v, of %+v", name, r, want)
		}
	}
}

func TestNoCutOrChangedByteGivesAWrongWorld(t *testing.T) {
	hashes := map[uint32]uint64{}
	data := record(t, drift.Game, "", "tick_rate: 20\nlength: 4s\norbs: 2", 0, func(tick uint32, state layout.State) {
		hashes[tick] = host.HashState(tick, state)
	})
	whole := open(t, data)
	// Package journal tries every byte. This checks the worlds that come of it.
	stride := int64(29)
	if testing.Short() {
		stride = 401
	}
	for at := whole.Records[1].Offset; at < int64(len(data)); at += stride {
		changed := slices.Clone(data)
		changed[at] ^= 0x10
		for i, file := range [][]byte{data[:at], changed} {
			r := verify(t, open(t, file), games...)
			if r.Divergence != nil || r.Last > 0 && r.Hash != hashes[r.Last] || i == 1 && r.Sound() {
				t.Fatalf("byte %d: %+v", at, r)
			}
		}
	}
}

// altered is drift with a slip in its rules.
type altered struct {
	*drift.Rules
	slip func(t *sim.Tick, s *drift.State)
}

func (a altered) Step(t *sim.Tick, s *drift.State, in []drift.Input) {
	if a.Rules.Step(t, s, in); t.Now() == 53 {
		a.slip(t, s)
	}
}

func TestVerifyNamesTheFirstTickAndField(t *testing.T) {
	j := open(t, shortDrift(t))
	for want, slip := range map[string]func(*sim.Tick, *drift.State){
		`tick 53 differs from the journal: Ships[2].Pos.Y is `:               func(_ *sim.Tick, s *drift.State) { s.Ships.At(2).Pos.Y += 7 },
		`tick 53 differs from the journal: Ships[1].Pings is 0, then 900000`: func(_ *sim.Tick, s *drift.State) { s.Ships.At(1).Pings = 900000 },
		`tick 53 differs from the journal: the number of events is `:         func(t *sim.Tick, _ *drift.State) { sim.Emit(t, sim.ToAll(), drift.Said{}) },
		`tick 53 differs from the journal: the game panicked: oh`:            func(*sim.Tick, *drift.State) { panic("oh") },
		`tick 53 differs from the journal; at the next keyframe, tick 80, `:  func(_ *sim.Tick, s *drift.State) { s.Orbs.Spawn() },
	} {
		game := sim.Define(drift.Game.Spec(), func(setup sim.Setup, m *drift.Map, s *drift.State) (altered, error) {
			rules, err := drift.New(setup, m, s)
			return altered{rules, slip}, err
		})
		if r := verify(t, j, game); r.Sound() || r.Last != 52 || !strings.HasPrefix(fmt.Sprint(r.Divergence), want) {
			t.Errorf("got %v after tick %d, want %s", r.Divergence, r.Last, want)
		}
	}
}

func TestAJournalOfOtherRulesSaysSoAndCanStillBeRead(t *testing.T) {
	j := open(t, shortDrift(t))
	if _, err := replay.Verify(j, games[:2]); !errors.Is(err, replay.ErrOtherRules) {
		t.Errorf("verify: %v", err)
	}
	s, err := replay.Summarize(j, nil)
	if must(t, err); s.OtherRules == "" || s.State != "finished" || s.Result.Reason != "time" || s.Ticks != 141 || s.Keyframes != 5 || s.Events["Gathered"] == 0 {
		t.Errorf("%+v", s)
	}
	var ours, theirs, fields strings.Builder
	_, err = replay.Export(&ours, j, games, replay.Query{})
	must(t, err)
	if _, err = replay.Export(&theirs, j, nil, replay.Query{}); err != nil || ours.String() != theirs.String() || strings.Count(ours.String(), "\n") != s.Events["Gathered"] {
		t.Errorf("events: %v\n%s", err, theirs.String())
	}
	coarse, err := replay.Export(&fields, j, nil, replay.Query{Fields: []string{"room.phase"}, CSV: true})
	if want := "tick,seconds,kind,name,row,value\n0,0,field,Room.Phase,0,0\n40,2,field,Room.Phase,0,2\n141,7.05,field,Room.Phase,0,4\n"; !coarse || err != nil || fields.String() != want {
		t.Errorf("fields: %v, %v\n%s", coarse, err, fields.String())
	}
}

// The fixture is never written again. It pins how the world hash is taken, whatever becomes of its game.
func TestTheKeyframesOfAStoredJournalHaveTheHashesOfTheirTicks(t *testing.T) {
	data, err := os.ReadFile("testdata/drift.thj")
	must(t, err)
	j, compared := open(t, data), 0
	var hash uint64
	for _, r := range j.Records[2:] {
		switch r.Kind {
		case journal.KindTicks:
			for tick, err := range j.Ticks(r) {
				must(t, err)
				hash = tick.Hash
			}
		case journal.KindKeyframe:
			k, err := j.Keyframe(r)
			if must(t, err); host.HashState(r.Tick, k.State) == hash {
				compared++
			}
		}
	}
	if compared != 4 {
		t.Errorf("%d of 4 keyframes have their hash", compared)
	}
}
