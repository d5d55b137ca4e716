package engine

import (
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/sim/host"
)

// overflowKey is one bound of one game. A game's declaration limits how many there are.
type overflowKey struct {
	game  string
	bound host.Bound
	name  string
}

// overflowSeries is shared by all shards, so that a bound which every room runs into is logged once.
type overflowSeries struct {
	count  prometheus.Counter
	logged atomic.Bool
}

func (t *tally) overflow(key overflowKey) *overflowSeries {
	if t.overflows[key] == nil {
		count := t.metrics.overflows.WithLabelValues(key.game, string(key.bound), key.name)
		shared, _ := t.metrics.overflowSeries.LoadOrStore(key, &overflowSeries{count: count})
		t.overflows[key] = shared.(*overflowSeries)
	}
	return t.overflows[key]
}

// countOverflows tells the operator of the bounds that the latest tick ran into.
func (s *roomStats) countOverflows(r *room) {
	for _, o := range r.world.Overflowed() {
		series := s.tally.overflow(overflowKey{s.game, o.Bound, o.Name})
		series.count.Add(float64(o.Count))
		// A log with no room would lose the only line, which therefore waits for a later tick.
		if series.logged.Load() || !r.shard.log.fits(zap.WarnLevel) {
			continue
		}
		first := series.logged.CompareAndSwap(false, true)
		if first {
			r.shard.log.write(r, r.shard.engine.options.Log, zap.WarnLevel,
				"the game ran into a bound; from now on only tickhold_overflows_total counts this one",
				zap.String("game", s.game), zap.Stringer("cause", o))
		}
	}
}
