package cluster

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Counters count what an operator must hear of.
type Counters struct{ stranded, refused, evicted prometheus.Counter }

// NewCounters registers them, unless metrics is nil.
func NewCounters(metrics prometheus.Registerer) Counters {
	counter := func(name, help string) prometheus.Counter {
		return promauto.With(metrics).NewCounter(prometheus.CounterOpts{Name: "tickhold_cluster_" + name, Help: help})
	}
	return Counters{
		stranded: counter("stranded_rooms_total", "Live rooms that were found on no node, or not in the directory, and seen to."),
		refused:  counter("refused_writes_total", "Writes that NATS refused for want of space."),
		evicted:  counter("evicted_replays_total", "Replays that were deleted before journal.keep, to make space in NATS."),
	}
}

func (c *Cluster) measure(f promauto.Factory) {
	gauge := func(name, help string, read func() int) {
		f.NewGaugeFunc(prometheus.GaugeOpts{Name: "tickhold_cluster_" + name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge("nodes", "Nodes whose lease is good, this one too; 0 while NATS is away.", func() int { return len(c.peers.live()) })
	gauge("unshipped_bytes", "Bytes of journals that are on this disk and not yet in the stream.", c.unshipped)
	c.moves = f.NewCounterVec(prometheus.CounterOpts{
		Name: "tickhold_cluster_moves_total", Help: "Rooms that this node handed over, adopted, or found to have been taken.",
	}, []string{"kind"})
	c.shipped = f.NewCounterVec(prometheus.CounterOpts{
		Name: "tickhold_cluster_shipped_bytes_total", Help: "Bytes of journals written to the stream.",
	}, nil)
}
