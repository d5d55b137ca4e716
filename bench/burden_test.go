package bench_test

import (
	"bytes"
	"runtime"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tickhold/tickhold/sim"
)

// burden is a game that costs its server what its map says.
var burden = sim.Define(sim.Spec{
	Name: "burden", Version: "1", MaxSeats: 2, Maps: fstest.MapFS{"flat.yaml": {Data: []byte("version: 1")}}, DefaultMap: "flat",
}, func(_ sim.Setup, m *Burden, _ *Yard) (*burdenRules, error) {
	return &burdenRules{m: m}, nil
})

// Burden is the memory that each room holds, and the time that each tick takes.
type Burden struct {
	MB     int `json:"mb"`
	Millis int `json:"millis"`
}

func (*Burden) Shape() sim.Shape { return sim.Shape{TickRate: 20, SendEvery: 1, Seats: 2} }

type Porter struct{ sim.Row }

type Yard struct {
	Porters sim.Table[Porter] `max:"2"`
}

type Rest struct{ On bool }

type burdenRules struct {
	m    *Burden
	held []byte
}

func (r *burdenRules) Step(t *sim.Tick, _ *Yard, _ []Rest) {
	t.SetPhase(sim.Active)
	if r.held == nil {
		r.held = bytes.Repeat([]byte{1}, r.m.MB<<20)
	}
	time.Sleep(time.Duration(r.m.Millis) * time.Millisecond)
}

func (*burdenRules) Move(*Porter, Rest)                     {}
func (*burdenRules) Visible(*Yard, sim.Viewer, *sim.RowSet) {}
func (*burdenRules) Autopilot(*Yard, sim.Pilot) Rest        { return Rest{} }

// A busy machine can only lengthen a tick, so its time has a lower bound alone: that of the histogram's bucket.
func TestAKnownBurdenShowsInTheServersFigures(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux gives these figures")
	}
	if testing.Short() {
		t.Skip("the race detector's own memory would count as resident")
	}
	run(t, `
kind: cost
game: burden
rooms: 2
seeds: 1
warmup: 500ms
duration: 1s
matrix: {settings: ["mb: 0", "{mb: 32, millis: 13}"]}
thresholds:
  - {figure: room_kb, against: {settings: "mb: 0"}, min: 31744, max: 33792}
  - {figure: memory_kb, against: {settings: "mb: 0"}, min: 63488, max: 67584}
  - {figure: room_resident_kb, against: {settings: "mb: 0"}, min: 28672, max: 40960}
  - {figure: tick_ms_p50, where: {settings: "{mb: 32, millis: 13}"}, min: 12}
  - {figure: tick_ms_p95, where: {settings: "{mb: 32, millis: 13}"}, min: 12}
  - {figure: tick_ms_p99, where: {settings: "{mb: 32, millis: 13}"}, min: 12}
`)
}
