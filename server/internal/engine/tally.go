package engine

import (
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tickhold/tickhold/schema/delta"
	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/schema/wire"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/host"
	"github.com/tickhold/tickhold/transport"
)

const (
	// maxLabels bounds the values of a game's label on one shard. Further ones count as "other".
	maxLabels = 64
	// timeEvery is how rarely a room's stages are timed, since the clock costs as much as a small stage.
	timeEvery = 64
)

// tally is a shard's side of the metrics: plain sums that it publishes with its chores, and the children of labelled
// families, found once.
type tally struct {
	metrics *metrics
	counts  [counters]uint64
	dropped [dropCauses]uint64
	closed  [transport.RateLimited + 1]uint64
	resyncs [wire.Forced + 1]uint64
	tick    prometheus.Histogram
	busy    prometheus.Gauge

	carriers  map[transport.Carrier]*carrierTally
	stages    map[[2]string]prometheus.Observer
	series    map[*sim.Metric]map[string]*series
	overflows map[overflowKey]*overflowSeries
}

type carrierTally struct {
	connections                                       prometheus.Gauge
	bytesIn, bytesOut, packetsIn, packetsOut, resends prometheus.Counter
}

// series is one label of a game's metric.
type series struct {
	add func(float64)
	per float64
}

func newTally(m *metrics, shard int) tally {
	return tally{
		metrics: m, tick: m.tick, busy: m.busy.WithLabelValues(strconv.Itoa(shard)), carriers: map[transport.Carrier]*carrierTally{},
		stages: map[[2]string]prometheus.Observer{}, series: map[*sim.Metric]map[string]*series{},
		overflows: map[overflowKey]*overflowSeries{},
	}
}

func (t *tally) frame(f delta.Frame) {
	t.counts[countFrames]++
	t.counts[countFrameBytes] += uint64(len(f.Data))
	if f.Partial() {
		t.counts[countPartial]++
	}
}

func (t *tally) publish() {
	m := t.metrics
	each := func(sums []uint64, counter func(i int) prometheus.Counter) {
		for i, n := range sums {
			if n > 0 {
				counter(i).Add(float64(n))
			}
		}
		clear(sums)
	}
	each(t.counts[:], func(i int) prometheus.Counter { return m.counts[i] })
	each(t.dropped[:], func(i int) prometheus.Counter { return m.dropped[i] })
	each(t.closed[:], func(i int) prometheus.Counter { return m.closed.WithLabelValues(transport.Reason(i).String()) })
	each(t.resyncs[:], func(i int) prometheus.Counter { return m.resyncs.WithLabelValues(wire.Step(i).String()) })
}

func (t *tally) carrier(c transport.Carrier) *carrierTally {
	if t.carriers[c] == nil {
		m, name := t.metrics, string(c)
		t.carriers[c] = &carrierTally{
			m.connections.WithLabelValues(name), m.bytes.WithLabelValues(name, "in"), m.bytes.WithLabelValues(name, "out"),
			m.packets.WithLabelValues(name, "in"), m.packets.WithLabelValues(name, "out"), m.resends.WithLabelValues(name),
		}
	}
	return t.carriers[c]
}

// find gives the series of a sample, or nil for a metric that its game did not declare.
func (t *tally) find(s *host.Sample) *series {
	labels, label := t.series[s.Metric], s.Label
	if labels[label] == nil && len(labels) >= maxLabels {
		label = "other"
	}
	if found := labels[label]; found != nil {
		return found
	}
	family := t.metrics.games[s.Metric]
	if family == nil {
		return nil
	}
	if labels == nil {
		labels = map[string]*series{}
		t.series[s.Metric] = labels
	}
	labels[label] = (&series{per: family.per})
	if family.labelled {
		labels[label].add = family.child(strings.ToValidUTF8(label, "?"))
	} else {
		labels[label].add = family.child()
	}
	return labels[label]
}

func (v *viewer) countTraffic() {
	now, was, c := v.conn.Stats(), v.counted, v.shard.tally.carrier(v.conn.Carrier())
	v.counted = now
	c.bytesIn.Add(float64(max(now.BytesIn, was.BytesIn) - was.BytesIn))
	c.bytesOut.Add(float64(max(now.BytesOut, was.BytesOut) - was.BytesOut))
	c.packetsIn.Add(float64(max(now.PacketsIn, was.PacketsIn) - was.PacketsIn))
	c.packetsOut.Add(float64(max(now.PacketsOut, was.PacketsOut) - was.PacketsOut))
	c.resends.Add(float64(max(now.Resends, was.Resends) - was.Resends))
}

func (v *viewer) observeLink() {
	if m := v.shard.engine.metrics; v.stage == synced {
		m.rtt.Observe(v.meter.RTT.Seconds())
		m.jitter.Observe(v.meter.Jitter.Seconds())
		m.ackDelay.Observe(v.meter.AckDelay.Seconds())
		m.loss.Observe(v.meter.Loss)
	}
}

// roomStats is a room's side of the metrics.
type roomStats struct {
	tally *tally
	game  string
	// gauges holds the room's part of each gauge, to be taken back when it closes.
	gauges   map[*series]int64
	entities prometheus.Gauge
	rows     int
	plays    int
	// current is the stage that is being timed since began, or "".
	current string
	began   time.Time
}

func (s *roomStats) begin(r *room) {
	s.tally = &r.shard.tally
	s.game = r.game.Name()
	s.gauges = map[*series]int64{}
	s.entities = s.tally.metrics.entities.WithLabelValues(s.game)
	s.plays = len(r.slot.rooms)
	s.tally.metrics.rooms.WithLabelValues(s.game).Inc()
	r.world.OnStage = s.stage
}

func (s *roomStats) end(r *room, fate journal.Fate) {
	for series, value := range s.gauges {
		series.add(-float64(value) / series.per)
	}
	s.entities.Sub(float64(s.rows))
	s.tally.metrics.rooms.WithLabelValues(s.game).Dec()
	s.tally.metrics.roomsClosed.WithLabelValues(r.game.Name(), string(fate)).Inc()
}

func (s *roomStats) startTiming(r *room) {
	s.plays++
	if s.plays%timeEvery == 0 {
		rows := r.world.Rows()
		s.entities.Add(float64(rows - s.rows))
		s.rows = rows
		s.current = "collect"
		s.began = time.Now()
	}
}

// stage ends the stage that is being timed, if one is, and begins the next.
func (s *roomStats) stage(next string) {
	if s.current == "" {
		return
	}
	now, key := time.Now(), [2]string{s.game, s.current}
	if s.tally.stages[key] == nil && len(s.tally.stages) < 4*maxLabels {
		s.tally.stages[key] = s.tally.metrics.stages.WithLabelValues(s.game, s.current)
	}
	if o := s.tally.stages[key]; o != nil {
		o.Observe(now.Sub(s.began).Seconds())
	}
	s.current, s.began = next, now
}

func (s *roomStats) sample(r *room) {
	s.countOverflows(r)
	samples := r.world.Samples()
	for i := range samples {
		series, value := s.tally.find(&samples[i]), samples[i].Value
		switch kind := samples[i].Metric.Kind; {
		case series == nil, kind == sim.Counter && value <= 0:
			continue
		case kind == sim.Gauge:
			value, s.gauges[series] = value-s.gauges[series], value
		}
		series.add(float64(value) / series.per)
	}
}
