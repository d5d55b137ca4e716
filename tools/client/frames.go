package client

import (
	"errors"
	"time"

	"github.com/tickhold/tickhold/schema/delta"
	"github.com/tickhold/tickhold/schema/wire"
	"github.com/tickhold/tickhold/sim"
)

const (
	// maxMismatches frames in a row with a wrong hash mean that the view will not heal by itself.
	maxMismatches = 10
	// A frame that repeats the newest tick after stillAfter is no network's duplicate: the room stands still.
	stillAfter = 200 * time.Millisecond
	// lossMemory is how long after a lost packet the link counts as lossy.
	lossMemory = 5 * time.Second
)

// arrivals is what the frames since the latest Welcome have been like.
type arrivals struct {
	newest uint32
	at     time.Duration
	// frames and mismatches go to the server, and wrap.
	frames, mismatches uint16
	failures           int
	// live is set by the first frame after the bundle, still while the room is paused, and over once the match has
	// ended, when frames become rare.
	live, still, over bool
	loss              float64
	// Frames were lost until shortly before lossyUntil, and inputs before echoUntil. A missing frame alone starts no
	// echoes, since a server that is late skips frames, and twice the packets would not help it.
	lossyUntil, echoUntil time.Duration
}

func (c *core) lossy() bool { return c.now < c.arrived.lossyUntil }

func (c *core) takeFrame(msg []byte, at time.Duration) {
	a := &c.arrived
	a.frames++
	f, err := wire.ReadFrame(msg, a.newest)
	if err == nil {
		err = c.frames.Apply(f.Frame)
	}
	switch {
	case err == nil:
		if c.record != nil {
			c.record.Message(msg)
		}
		c.applied(&f, len(msg), at)
	case errors.Is(err, delta.ErrStale):
		a.still = a.still || f.Tick == a.newest && at-a.at >= stillAfter
	case errors.Is(err, delta.ErrNoBaseline):
	default:
		a.mismatches++
		c.stats.Mismatches++
		a.failures++
		if a.failures == maxMismatches {
			c.resync(wire.Full)
		}
	}
}

func (c *core) applied(f *wire.Frame, size int, at time.Duration) {
	a, k := &c.arrived, &c.clock
	ticks := int(int32(f.Tick - a.newest))
	a.over = c.Phase() >= sim.End
	var jitter time.Duration
	if a.live && !a.still && !a.over {
		jitter = (at - a.at - time.Duration(ticks)*k.period).Abs()
		missed := max(ticks/c.match.SendEvery-1, 0)
		if missed > 0 {
			a.lossyUntil = at + lossMemory
			if at < a.echoUntil {
				a.echoUntil = a.lossyUntil
			}
		}
		for range min(missed, lossWindow) {
			a.loss += (1 - a.loss) / lossWindow
		}
		a.loss -= a.loss / lossWindow
		k.frameArrived(f.Tick, at)
	} else {
		k.anchor(f.Tick, at)
		c.inputs.anchored = c.inputs.next
	}
	a.newest = f.Tick
	a.at = at
	a.failures = 0
	a.live = true
	a.still = false
	c.stats.Frames++
	c.confirm(f, at)
	if !c.idle() && !c.plays() {
		// The server has lost so much time that it would drop the inputs, so no word on them can steer the clock.
		k.measured, c.inputs.anchored = 0, c.inputs.next
		k.send = max(k.send, k.target(c.cfg.Margin))
	}
	c.show()
	if c.cfg.Probes.Frame != nil {
		c.cfg.Probes.Frame(Frame{
			View: c.View(), At: c.origin.Add(at), Bytes: size, Jitter: jitter, Partial: f.Partial(),
			// The server acknowledges an input that is over a second late, but drops it.
			Input: f.Tick + uint32(min(int32(f.InputAck-f.Tick), 0)), HasInput: f.Acked && f.Lead >= -time.Second,
		})
	}
}

// lossWindow is about how many frames Stats.Loss is the average of.
const lossWindow = 64

// show passes the newest view on to prediction and interpolation.
func (c *core) show() {
	if !c.cfg.Headless {
		c.screen.add(c.View(), c.clock.ticks(c.now-c.clock.draw), c.clock.base)
		c.reconcile()
	}
}
