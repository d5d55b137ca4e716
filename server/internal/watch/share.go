package watch

import "time"

const (
	// probeTime spans two of the periods in which a container's CPU quota is dealt out.
	probeTime = 200 * time.Millisecond
	// descheduled is a gap between two readings of the clock that shows that the goroutine did not run.
	descheduled = time.Millisecond
	// maxStill readings of one time mean a simulated clock, which does not move while code runs.
	maxStill = 1 << 20
)

// CoreShare measures how much of a core a busy goroutine gets just now, from 0 to 1, by being one for 200 ms.
func CoreShare() float64 {
	began := time.Now()
	var last, ran time.Duration
	for still := 0; last < probeTime; still++ {
		now := time.Since(began)
		switch gap := now - last; {
		case gap == 0 && still > maxStill:
			return 1
		case gap == 0:
			continue
		case gap <= descheduled:
			ran += gap
		}
		last = now
		still = 0
	}
	return ran.Seconds() / last.Seconds()
}
