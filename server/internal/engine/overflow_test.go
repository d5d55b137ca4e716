package engine

import (
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/tickhold/tickhold/sim"
)

type crammedMap struct{}

func (*crammedMap) Shape() sim.Shape { return sim.Shape{TickRate: 20} }

type crate struct {
	sim.Row
	Trail [4]sim.Vec2 `net:"server"`
}

type crammed struct {
	Crates sim.Table[crate] `max:"1"`
}

// cramming spawns twice in each tick, and rewinds too far once.
type cramming struct{}

func (cramming) Step(t *sim.Tick, s *crammed, _ []struct{}) {
	s.Crates.Spawn()
	s.Crates.Spawn()
	sim.Rewind(s.Crates.At(0).Trail[:], t.Now(), 4*sim.OneTick)
}
func (cramming) Visible(*crammed, sim.Viewer, *sim.RowSet) {}
func (cramming) Move(*crate, struct{})                     {}
func (cramming) Autopilot(*crammed, sim.Pilot) struct{}    { return struct{}{} }

func TestAFullTableAndAShortTrailAreCountedAndLoggedOnceForAllRooms(t *testing.T) {
	game := sim.Define(sim.Spec{Name: "cram", Version: "1", MaxSeats: 1},
		func(sim.Setup, *crammedMap, *crammed) (cramming, error) { return cramming{}, nil })
	b := newBench(t, game, "", "")
	core, logged := observer.New(zap.WarnLevel)
	b.shard.log.Server = zap.New(core)
	for seed := range uint64(2) {
		r := b.open(seed, nil, nil)
		for range 10 {
			r.advance()
		}
	}
	families, err := b.options.Metrics.(prometheus.Gatherer).Gather()
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]float64{}
	for _, family := range families {
		for _, m := range family.GetMetric() {
			key := family.GetName()
			for _, label := range m.GetLabel() {
				key += " " + label.GetValue()
			}
			counts[key] = m.GetCounter().GetValue()
		}
	}
	for key, want := range map[string]float64{"table cram Crates": 2 * 19, "trail cram Crates": 2 * 10} {
		if got := counts["tickhold_overflows_total "+key]; got != want {
			t.Errorf("%s is %v, want %v", key, got, want)
		}
	}
	var causes []string
	b.shard.log.Close()
	close(b.logs)
	b.logs.Run()
	for _, line := range logged.All() {
		causes = append(causes, line.ContextMap()["cause"].(string))
	}
	if len(causes) != 2 || !strings.Contains(causes[0], "Crates is full") || !strings.Contains(causes[1], "Crates is too short") {
		t.Errorf("the log has %q", causes)
	}
}
