package recordertest

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/server/internal/recorder"
	"github.com/tickhold/tickhold/server/replay"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
)

// Bubble runs a test on a simulated clock, with a server whose room "a" has just opened.
func Bubble(t *testing.T, o recorder.Options, test func(t *testing.T, dir string, s *Server)) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := Start(t, dir, o, drift.Game)
		s.Play("a", drift.Game, "", "tick_rate: 20\nlength: 2m", 3)
		test(t, dir, s)
	})
}

// Journal opens that of room "a".
func Journal(t *testing.T, dir string) *journal.Journal {
	t.Helper()
	return Open(t, Read(t, dir, "a"))
}

// Verify checks that the rules agree with room a's journal, and that its faults are of these kinds.
func Verify(t *testing.T, dir string, faults ...journal.FaultKind) *replay.Report {
	t.Helper()
	report, err := replay.Verify(Journal(t, dir), []*sim.Game{drift.Game})
	Must(t, err)
	if report.Divergence != nil || !slices.EqualFunc(report.Faults, faults, func(f journal.Fault, k journal.FaultKind) bool { return f.Kind == k }) {
		t.Fatalf("faults %v, want %v; divergence %v", report.Faults, faults, report.Divergence)
	}
	return report
}

// Tick is the latest of room "a".
func Tick(t *testing.T, s *Server) uint32 {
	t.Helper()
	info, err := s.Room("a")
	Must(t, err)
	return info.Tick
}

// Counter reads a metric of the journals.
func Counter(t *testing.T, s *Server, name string) float64 {
	t.Helper()
	families, err := s.Metrics.Gather()
	Must(t, err)
	for _, f := range families {
		if f.GetName() == "tickhold_journal_"+name {
			return f.Metric[0].GetCounter().GetValue() + f.Metric[0].GetGauge().GetValue()
		}
	}
	t.Fatalf("no metric %s", name)
	return 0
}
