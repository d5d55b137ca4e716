package node_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/server/internal/recorder"
	"github.com/tickhold/tickhold/server/internal/recorder/recordertest"
	"github.com/tickhold/tickhold/server/internal/store"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
)

var (
	must    = recordertest.Must
	bubble  = recordertest.Bubble
	read    = recordertest.Journal
	verify  = recordertest.Verify
	tick    = recordertest.Tick
	counter = recordertest.Counter
)

func restart(t *testing.T, dir string, game *sim.Game) *recordertest.Server {
	t.Helper()
	s := recordertest.Start(t, dir, recorder.Options{}, game)
	must(t, s.Node.RestoreAll())
	synctest.Wait()
	return s
}

func stored(t *testing.T, s *recordertest.Server) api.Match {
	t.Helper()
	m, err := s.Database.Match(t.Context(), "a")
	must(t, err)
	return m
}

func rewrite(t *testing.T, dir string, change func(data []byte, j *journal.Journal) []byte) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, "a.thj"), change(recordertest.Read(t, dir, "a"), read(t, dir)), 0o600))
}

// resumedAt is the tick of the latest restore.
func resumedAt(t *testing.T, dir string) (tick uint32) {
	for _, r := range read(t, dir).Records {
		if r.Kind == journal.KindResumed {
			tick = r.Tick
		}
	}
	return tick
}

func wantAside(t *testing.T, dir string, s *recordertest.Server, cause string) {
	t.Helper()
	end := read(t, dir).End
	if s.Has("a") || stored(t, s).State != api.Failed || counter(t, s, "set_aside_rooms_total") != 1 ||
		end == nil || end.Fate != journal.SetAside || !strings.Contains(end.Cause, cause) {
		t.Fatalf("open %v, stored as %v, end %+v", s.Has("a"), stored(t, s), end)
	}
	must(t, s.Shutdown())
	if s = restart(t, dir, drift.Game); s.Has("a") || counter(t, s, "set_aside_rooms_total") > 0 {
		t.Error("the next start took it up again")
	}
}

func TestADeployLosesNoTickAndNoJoin(t *testing.T) {
	bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
		// More deploys in a row than it takes crashes to set a room aside.
		for range 6 {
			time.Sleep(4321 * time.Millisecond)
			must(t, s.Pause("a", true))
			last := tick(t, s)
			must(t, s.Shutdown())
			if s = restart(t, dir, drift.Game); resumedAt(t, dir) != last || !s.Has("a") {
				t.Fatalf("stopped at %d, resumed at %d", last, resumedAt(t, dir))
			}
		}
		must(t, s.Join("a", sim.Player{Seat: 3, Team: sim.NoTeam, Name: "late", Account: "x", Data: []byte(`{"engine":"fast"}`)}))
		must(t, s.Shutdown())
		info, err := restart(t, dir, drift.Game).Room("a")
		if must(t, err); info.Epoch != 8 || info.Seats[3].Name != "late" {
			t.Errorf("%+v", info)
		}
		verify(t, dir)
	})
}

func TestACrashedMatchGoesOnInTheSameFile(t *testing.T) {
	lastKeyframe := func(j *journal.Journal) journal.Record { return j.Records[j.Seek(j.Last)] }
	// The crash is at 7.9 s, so the write at 7.2 s was the last, and the last keyframe is that of tick 120.
	// back is how many written ticks the damage may cost.
	for name, c := range map[string]struct {
		damage func([]byte, *journal.Journal) []byte
		back   uint32
		faults []journal.FaultKind
	}{
		"whole": {func(data []byte, _ *journal.Journal) []byte { return data }, 0, nil},
		"torn":  {func(data []byte, _ *journal.Journal) []byte { return data[:len(data)-9] }, 17, nil},
		"zeros after a power cut": {
			func(data []byte, _ *journal.Journal) []byte { return append(data, make([]byte, 1<<16)...) }, 0, nil,
		},
		"damaged keyframe": {func(data []byte, j *journal.Journal) []byte {
			data[lastKeyframe(j).Offset+40]++
			return data
		}, 0, []journal.FaultKind{journal.Damaged}},
		"missing keyframe": {func(data []byte, j *journal.Journal) []byte {
			k := lastKeyframe(j)
			return slices.Delete(data, int(k.Offset), int(k.Offset+k.Size))
		}, 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
				time.Sleep(7900 * time.Millisecond)
				s.Crash()
				written := read(t, dir).Last
				rewrite(t, dir, c.damage)
				restart(t, dir, drift.Game)
				if at := resumedAt(t, dir); at > written || at < written-c.back || written < 140 {
					t.Errorf("resumed at %d of %d", at, written)
				}
				time.Sleep(2 * time.Minute)
				if report, j := verify(t, dir, c.faults...), read(t, dir); report.Ticks != 2401 || j.End == nil || j.Epoch != 2 {
					t.Errorf("%+v, end %v, epoch %d", report, j.End, j.Epoch)
				}
			})
		})
	}
}

func TestARoomStoppedInAGapLosesNoPlay(t *testing.T) {
	bubble(t, recorder.Options{Backlog: 1}, func(t *testing.T, dir string, s *recordertest.Server) {
		s.Disk.Full.Store(true)
		time.Sleep(30 * time.Second)
		must(t, s.Pause("a", true))
		last := tick(t, s)
		s.Stop()
		s.Disk.Full.Store(false)
		must(t, s.Shutdown())
		if restart(t, dir, drift.Game); resumedAt(t, dir) != last {
			t.Errorf("stopped at %d, resumed at %d", last, resumedAt(t, dir))
		}
		verify(t, dir, journal.Gap)
	})
}

func TestAnOutcomeIsHandedOverUntilItIsStored(t *testing.T) {
	bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
		must(t, s.Database.Close())
		time.Sleep(121 * time.Second)
		s.Crash()
		s = restart(t, dir, drift.Game)
		if m := stored(t, s); s.Has("a") || m.State != api.Finished || m.Reason != "time" {
			t.Errorf("open %v, stored as %+v", s.Has("a"), m)
		}
	})
}

func TestARoomWhoseEndIsStoredIsNotPlayedAgain(t *testing.T) {
	bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
		time.Sleep(time.Second)
		_, err := s.Database.Settle(t.Context(), store.Ending{Room: "a", State: api.Abandoned}, store.Policy{})
		must(t, err)
		s.Crash()
		if restart(t, dir, drift.Game).Has("a") {
			t.Error("it was restored")
		}
	})
}

func TestUnderOtherRulesARoomIsParked(t *testing.T) {
	bumped := drift.Game.Spec()
	bumped.Version = "2"
	fewer := drift.Game.Spec()
	fewer.Logs = nil
	for cause, game := range map[string]*sim.Game{
		`version "1" of drift`:  sim.Define(bumped, drift.New),
		"declares other fields": sim.Define(fewer, drift.New),
		"does not play as the journal says": sim.Define(drift.Game.Spec(), func(s sim.Setup, m *drift.Map, state *drift.State) (*drift.Rules, error) {
			m.Orbs++
			return drift.New(s, m, state)
		}),
		"out of order": sim.Define(drift.Game.Spec(), func(sim.Setup, *drift.Map, *drift.State) (*drift.Rules, error) {
			panic("out of order")
		}),
	} {
		bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
			time.Sleep(3 * time.Second)
			s.Crash()
			s = restart(t, dir, game)
			if parked := s.Node.Parked(); s.Has("a") || len(parked) != 1 || !strings.Contains(parked[0].Why, cause) {
				t.Fatalf("open %v, parked %+v", s.Has("a"), parked)
			}
			// However often that happens, the right rules take the match up again.
			for range 5 {
				must(t, s.Shutdown())
				s = restart(t, dir, game)
			}
			must(t, s.Shutdown())
			if !restart(t, dir, drift.Game).Has("a") {
				t.Error("it did not go on")
			}
			verify(t, dir)
		})
	}
}

func TestARoomThatTakesTheProcessDownIsSetAsideAlone(t *testing.T) {
	bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
		s.Play("0-innocent", drift.Game, "", "", 1)
		time.Sleep(3 * time.Second)
		s.Crash()
		deadly := sim.Define(drift.Game.Spec(), func(setup sim.Setup, m *drift.Map, state *drift.State) (*drift.Rules, error) {
			if len(setup.Roster) == 3 {
				s.Disk.Dead.Store(true)
			}
			return drift.New(setup, m, state)
		})
		for range 3 {
			s = recordertest.Start(t, dir, recorder.Options{}, deadly)
			must(t, s.Node.RestoreAll())
			s.Crash()
		}
		if s = restart(t, dir, drift.Game); !s.Has("0-innocent") {
			t.Error("the other room went too")
		}
		wantAside(t, dir, s, "while restoring")
	})
}

func TestCrashesInQuickSuccessionEndNoRoom(t *testing.T) {
	bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
		for _, seconds := range []time.Duration{1, 2, 2, 2, 2, 0, 0, 0, 0} {
			time.Sleep(seconds * time.Second)
			s.Crash()
			if s = restart(t, dir, drift.Game); !s.Has("a") {
				t.Fatal("it is set aside")
			}
		}
	})
}

func TestAnUnreadableJournalEndsItsRoomAndIsKept(t *testing.T) {
	bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
		must(t, s.Shutdown())
		rewrite(t, dir, func(data []byte, _ *journal.Journal) []byte { return data[:100] })
		s = restart(t, dir, drift.Game)
		if stored(t, s).State != api.Failed || len(recordertest.Read(t, dir, "a")) != 100 {
			t.Errorf("stored as %v", stored(t, s))
		}
	})
}

func TestNoEpochIsGivenOutUntilItIsWritten(t *testing.T) {
	bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
		time.Sleep(3 * time.Second)
		for range 2 {
			s.Crash()
			s = recordertest.Start(t, dir, recorder.Options{}, drift.Game)
			s.Disk.Full.Store(true)
			must(t, s.Node.RestoreAll())
			time.Sleep(5 * time.Second)
			if s.Has("a") || len(s.Node.Parked()) != 1 {
				t.Fatalf("open %v, parked %+v", s.Has("a"), s.Node.Parked())
			}
		}
		s.Disk.Full.Store(false)
		time.Sleep(10 * time.Second)
		info, err := s.Room("a")
		must(t, err)
		if written := read(t, dir).Epoch; info.Epoch != written || written < 2 || len(s.Node.Parked()) > 0 {
			t.Errorf("epoch %d is played and %d written; parked %+v", info.Epoch, written, s.Node.Parked())
		}
	})
}
