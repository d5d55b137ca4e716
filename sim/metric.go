package sim

import "github.com/tickhold/tickhold/sim/internal/core"

// MetricKind is how the samples of a metric add up.
type MetricKind uint8

// The kinds of metric.
const (
	Counter   MetricKind = iota // samples are added
	Gauge                       // each room's latest sample, summed over rooms
	Histogram                   // samples are counted in Buckets
)

// Metric is a figure that a game reports. The server exports it as tickhold_GAME_NAME.
type Metric struct {
	Name, Help string
	Kind       MetricKind
	// Label names its one label, or is empty. The server keeps at most 64 values of it.
	Label string
	// Per is how many of a sample's units make the exported unit: 1000 for milliseconds shown as seconds. 0 means 1.
	Per int64
	// Buckets are upper bounds, in the samples' units.
	Buckets []int64
}

// Measure reports a figure for a metric of the game's Spec. It changes no state.
func (t *Tick) Measure(m *Metric, label string, value int64) {
	if len(t.samples) == MaxEvents {
		t.in.Out.Overflow(core.SampleBound, m.Name, 1)
		return
	}
	t.samples = append(t.samples, core.Sample[Metric]{Metric: m, Label: label, Value: value})
}

// Stage says which part of Step begins here, so that the server can time the parts. name is a constant.
func (t *Tick) Stage(name string) {
	if t.in.OnStage != nil {
		t.in.OnStage(name)
	}
}
