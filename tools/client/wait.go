package client

import (
	"encoding/json"
	"time"

	"github.com/tickhold/tickhold/schema/wire"
)

// Wait says why a spectator has no picture yet.
type Wait struct {
	// Delay is how late spectators see the match, and Left how long until the server has a picture that old.
	Delay, Left time.Duration
}

// waiting is the server's latest Wait since the latest Join.
type waiting struct {
	Wait
	// first and told are when the first and the latest came.
	first, told time.Duration
}

// Waiting reports whether the client is Syncing because it must wait out the spectators' delay.
func (c *core) Waiting() (Wait, bool) {
	if c.status != Syncing {
		return Wait{}, false
	}
	return c.join.wait.Wait, c.join.wait.Delay > 0
}

func (c *core) takeWait(msg []byte, at time.Duration) {
	var said wire.Wait
	data, err := wire.ReadData(msg)
	if c.status != Syncing || err != nil || json.Unmarshal(data, &said) != nil {
		return
	}
	w := &c.join.wait
	if w.Delay == 0 {
		w.first = at
	}
	w.told = at
	w.Wait = Wait{Delay: time.Duration(said.Delay) * time.Millisecond, Left: time.Duration(said.Left) * time.Millisecond}
	// The server is there, so time spent waiting is not time spent failing to reach it.
	c.reached = true
}

// roundTrip is the time from the latest Join to its first answer, given when its Welcome came.
func (j *joining) roundTrip(welcomed time.Duration) time.Duration {
	if j.wait.Delay > 0 {
		return j.wait.first - j.asked
	}
	return welcomed - j.asked
}
