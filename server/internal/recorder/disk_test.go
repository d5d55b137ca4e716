package recorder_test

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/server/internal/recorder"
	"github.com/tickhold/tickhold/server/internal/recorder/recordertest"
)

func TestABadDiskIsUnhealthyUntilItIsGood(t *testing.T) {
	for _, kind := range []string{"full", "stuck"} {
		t.Run(kind, func(t *testing.T) {
			bubble(t, recorder.Options{}, func(t *testing.T, _ string, s *recordertest.Server) {
				fault := map[string]*atomic.Bool{"full": &s.Disk.Full, "stuck": &s.Disk.Stuck}[kind]
				must(t, s.Store.Healthy())
				fault.Store(true)
				time.Sleep(6 * time.Second)
				if s.Store.Healthy() == nil || counter(t, s, "disk_up") != 0 {
					t.Error("it is healthy")
				}
				fault.Store(false)
				time.Sleep(time.Second)
				must(t, s.Store.Healthy())
			})
		})
	}
}

func TestOneDeletedJournalDoesNotCondemnTheDisk(t *testing.T) {
	bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
		time.Sleep(time.Second)
		must(t, os.Remove(filepath.Join(dir, "a.thj")))
		time.Sleep(2 * time.Second)
		must(t, s.Store.Healthy())
		if s.Logs.FilterMessageSnippet("cannot be written").Len() != 1 {
			t.Error(s.Logs.All())
		}
	})
}

func TestTheReserveIsSpentOnLastRecordsAlone(t *testing.T) {
	for _, ends := range []bool{false, true} {
		bubble(t, recorder.Options{}, func(t *testing.T, dir string, s *recordertest.Server) {
			time.Sleep(time.Second)
			s.Disk.Crammed.Store(true)
			time.Sleep(10 * time.Second)
			if last := read(t, dir).Last; last > 40 {
				t.Errorf("a live room wrote up to tick %d", last)
			}
			if ends {
				must(t, s.Abandon("a"))
				time.Sleep(time.Second)
				s.Crash()
			}
			must(t, s.Shutdown())
			end := read(t, dir).End
			if report := verify(t, dir); report.Ticks < 219 || ends != (end != nil && end.Fate == journal.Abandoned) {
				t.Errorf("%d ticks, and the end is %+v", report.Ticks, end)
			}
		})
	}
}
