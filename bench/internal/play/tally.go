package play

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/bench/internal/figure"
)

// traffic is what a group's players sent and got.
type traffic struct {
	links  []*access
	sent   [flows]float64
	delays [flows]samples
	gaps   samples
	errors float64
}

func (t *traffic) values() figure.Values {
	v := figure.Values{"errors": t.errors}
	for flow, name := range [flows]string{"up", "down", "reliable"} {
		v.Percentiles(name+"_delay_ms", t.delays[flow])
		if flow != flowReliable {
			v.Ratio(name+"_lost_pct", 100*(t.sent[flow]-float64(len(t.delays[flow]))), t.sent[flow])
		}
	}
	v.Percentiles("down_gap_ms", t.gaps)
	return v
}

// tally counts one player's messages into its group's.
type tally struct {
	group *traffic
	// owed holds when each measured reliable message that has not arrived was sent.
	owed    []time.Time
	arrived time.Time
	failed  bool
}

func (t *tally) countSent(n *network, flow int, at time.Time) {
	if !n.measures(at) {
		return
	}
	t.group.sent[flow]++
	if flow == flowReliable {
		t.owed = append(t.owed, at)
	}
}

func (t *tally) countArrival(n *network, flow int, sent, at time.Time) {
	if n.measures(sent) {
		t.group.delays[flow].add(at.Sub(sent))
		if flow == flowDown && !t.arrived.IsZero() {
			t.group.gaps.add(at.Sub(t.arrived))
		}
	}
	if flow == flowDown {
		t.arrived = at
	}
	if i := slices.IndexFunc(t.owed, sent.Equal); flow == flowReliable && i >= 0 {
		t.owed = slices.Delete(t.owed, i, i+1)
	}
}

// giveUp counts each reliable message that never came as late until now, so that losing one cannot better a delay.
func (t *tally) giveUp(now time.Time) {
	for _, sent := range t.owed {
		t.group.delays[flowReliable].add(now.Sub(sent))
	}
	t.owed = nil
}

func (t *tally) fail() {
	if !t.failed {
		t.failed = true
		t.group.errors++
	}
}
