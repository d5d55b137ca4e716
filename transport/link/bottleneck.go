package link

import (
	"math"
	"sync/atomic"
	"time"
)

// bottleneck is the queue in front of a pipe's bandwidth. A packet's time of leaving is worked out when it enters,
// through all the rates that are known to come, and again if the rate is changed by hand.
type bottleneck struct {
	// rate gives the profile at a time, and until when it holds.
	rate func(time.Time) (Profile, time.Time)
	// origin is where a Trace's times count from.
	origin  time.Time
	waiting []*place
	bytes   int
	// spent is how many bytes of trace's opportunities are used or wasted.
	trace *Trace
	spent int64
}

// place is one packet's turn at the bottleneck.
type place struct {
	size int
	// From begins on, bits of the packet are still to be sent.
	begins, leaves time.Time
	bits           float64
	// holder is the queue in which the packet awaits its arrival.
	holder *queue
	// moved is by how much leaves has changed since the packet entered. The holder reads it without the Link's lock.
	moved atomic.Int64
}

// release forgets the packets that have left by now.
func (b *bottleneck) release(now time.Time) {
	for len(b.waiting) > 0 && !b.waiting[0].leaves.After(now) {
		b.bytes -= b.waiting[0].size
		b.waiting[0] = nil
		b.waiting = b.waiting[1:]
	}
}

// add puts a packet at the end of the queue.
func (b *bottleneck) add(size int, now time.Time) *place {
	p := &place{size: size, begins: now, bits: float64(8 * size)}
	if n := len(b.waiting); n > 0 {
		p.begins = b.waiting[n-1].leaves
	}
	p.leaves, _ = b.send(p.bits, p.begins, time.Time{})
	b.waiting = append(b.waiting, p)
	b.bytes += size
	return p
}

// send works off bits from the time at. It returns when they are gone, or else stop, unless zero, and what is left then.
func (b *bottleneck) send(bits float64, at, stop time.Time) (time.Time, float64) {
	for {
		profile, until := b.rate(at)
		until = earlier(until, stop)
		switch {
		case profile.Trace == nil:
			at, bits = sendAtRate(profile.Bandwidth, bits, at, until)
		case at.Before(b.origin):
			at, bits = sendAtRate(profile.Bandwidth, bits, at, earlier(until, b.origin))
		default:
			at, bits = b.sendByTrace(profile.Trace, bits, at, until)
		}
		if bits <= 0 || at.Equal(stop) {
			return at, bits
		}
	}
}

func sendAtRate(bandwidth int, bits float64, at, until time.Time) (time.Time, float64) {
	if bandwidth <= 0 {
		return at, 0
	}
	done := at.Add(time.Duration(bits * float64(time.Second) / float64(bandwidth)))
	if until.IsZero() || !done.After(until) {
		return done, 0
	}
	return until, bits - until.Sub(at).Seconds()*float64(bandwidth)
}

func (b *bottleneck) sendByTrace(t *Trace, bits float64, at, until time.Time) (time.Time, float64) {
	if t != b.trace {
		b.trace = t
		b.spent = 0
	}
	from := max(b.spent, t.first(at.Sub(b.origin))*OpportunityBytes)
	b.spent = from + int64(math.Ceil(bits/8))
	done := b.origin.Add(t.when((b.spent - 1) / OpportunityBytes))
	if until.IsZero() || done.Before(until) {
		return done, 0
	}
	b.spent = max(from, t.first(until.Sub(b.origin))*OpportunityBytes)
	return until, bits - float64(8*(b.spent-from))
}

// retime runs change, which alters what rate answers from now on, and gives all that waits its new time.
func (b *bottleneck) retime(now time.Time, change func()) {
	b.release(now)
	b.spent = 0
	if len(b.waiting) > 0 && b.waiting[0].begins.Before(now) {
		head := b.waiting[0]
		_, left := b.send(head.bits, head.begins, now)
		head.bits = max(left, 1)
	}
	change()
	at := now
	for _, p := range b.waiting {
		p.begins = at
		at, _ = b.send(p.bits, at, time.Time{})
		p.moved.Add(int64(at.Sub(p.leaves)))
		p.leaves = at
	}
}

// turn ties a time of arrival to the place that it was worked out from. The zero turn never moves.
type turn struct {
	place *place
	moved time.Duration
}

// catchUp returns how far the place has moved since the last call.
func (t *turn) catchUp() time.Duration {
	if t.place == nil {
		return 0
	}
	before := t.moved
	t.moved = time.Duration(t.place.moved.Load())
	return t.moved - before
}
