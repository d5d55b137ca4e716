package link

import (
	"sync"
	"time"
)

// courier hands a queue's parcels on as they fall due. It runs on a timer and not a goroutine, so that what was
// written before a Close still leaves, and yet nothing is left running when a synctest bubble ends.
type courier struct {
	queue   *queue
	deliver func(parcel)
	finish  func() // called once, when the queue is closed and empty

	mu    sync.Mutex
	timer *time.Timer
	armed time.Time
	busy  bool // a run is delivering, or finish was called
}

// poke is called after each change to the queue.
func (c *courier) poke() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.busy {
		return
	}
	switch due, waiting, open := c.queue.next(); {
	case waiting && c.timer == nil:
		c.armed = due
		c.timer = time.AfterFunc(time.Until(due), c.run)
	case waiting && !due.Equal(c.armed):
		c.armed = due
		c.timer.Reset(time.Until(due))
	case !waiting && !open:
		c.busy = true
		c.finish()
	}
}

func (c *courier) run() {
	c.mu.Lock()
	wasBusy := c.busy
	c.busy = true
	c.mu.Unlock()
	if wasBusy {
		return
	}
	for p, ok := c.queue.take(time.Now()); ok; p, ok = c.queue.take(time.Now()) {
		c.deliver(p)
	}
	c.mu.Lock()
	c.busy, c.armed = false, time.Time{}
	c.mu.Unlock()
	c.poke()
}
