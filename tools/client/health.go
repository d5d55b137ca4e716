package client

import "time"

const (
	// A device that on average leaves more than slowPace between polls is slow: under 20 frames a second.
	slowPace = 50 * time.Millisecond
	// A link is weak beyond any of these.
	weakLoss    = 0.08
	weakRTT     = 250 * time.Millisecond
	weakJitter  = 40 * time.Millisecond
	weakSilence = 400 * time.Millisecond
)

// pace is how long the caller keeps the client waiting: on average, and at worst of late.
type pace struct{ usual, worst time.Duration }

// polled takes a poll that came elapsed after the one before, and late after it was wanted.
func (p *pace) polled(elapsed, late time.Duration) {
	p.usual += (late - p.usual) / 8
	p.worst = max(late, p.worst-elapsed/8)
}

func (c *core) slow() bool { return c.pace.usual > slowPace }

// weak judges the link. A busy device notices arrivals late, so what its own pace can explain is not held against it.
func (c *core) weak() bool {
	k, excuse := &c.clock, c.pace.worst
	switch {
	case c.status == Closed || c.arrived.over:
		return false
	case c.status != Playing:
		return c.join.played
	case c.match.Seat >= 0 && k.rtt > weakRTT+2*excuse:
		// A spectator's round trip is only that of its Join, so it does not count.
		return true
	}
	return c.arrived.loss > weakLoss || k.jitter > weakJitter+excuse || c.now-c.heard > weakSilence+k.period*k.sendEvery+excuse
}
