package client

import (
	"time"

	"github.com/tickhold/tickhold/schema/layout"
)

// maxActions bounds the inputs with an action that wait for a tick, and so how many ticks late one can be played.
const maxActions = 4

// controls holds what the player has asked for and no input has carried yet. Every input that it gives is one call of
// set, whole, or the hold fields of the latest: never a blend of two calls.
type controls struct {
	record *layout.Record
	// latest is the latest call, and held its hold fields. If changed is set, those last changed at pressed.
	latest, held []uint32
	pressed      time.Duration
	changed      bool
	// The first waiting of actions go out one a tick.
	actions [maxActions]action
	waiting int
}

// action is a call that had an action, with its hold fields as they were then.
type action struct {
	words   []uint32
	pressed time.Duration
}

func newControls(record *layout.Record) controls {
	n := len(record.Words)
	c := controls{record: record, latest: make([]uint32, n), held: make([]uint32, n)}
	for i := range c.actions {
		c.actions[i].words = make([]uint32, n)
	}
	return c
}

// set takes one call, whose words are in range. It reports whether a waiting action was pushed out.
func (c *controls) set(words []uint32, pressed time.Duration) (dropped bool) {
	var moved, acts, differs bool
	sameFields := true
	newest := c.actions[max(c.waiting-1, 0)].words
	for i, w := range words {
		if c.record.Words[i].Hold {
			moved = moved || w != c.latest[i]
			c.held[i] = w
			continue
		}
		acts = acts || w != 0
		differs = differs || w != 0 && w != c.latest[i]
		sameFields = sameFields && (w != 0) == (c.latest[i] != 0) && (w != 0) == (newest[i] != 0)
	}
	copy(c.latest, words)
	// A key that stays down over many calls is one action for each tick.
	if !acts || c.waiting > 0 && !differs {
		if moved {
			c.pressed = pressed
			c.changed = true
		}
		return false
	}
	switch {
	case c.waiting > 0 && sameFields:
		// A drag gives new values with each call, and only the newest is wanted.
	case c.waiting == maxActions:
		dropped = true
	default:
		c.waiting++
	}
	last := &c.actions[c.waiting-1]
	copy(last.words, words)
	last.pressed = pressed
	c.changed = false
	return dropped
}

// next is the input that take would give now.
func (c *controls) next() []uint32 {
	if c.waiting > 0 {
		return c.actions[0].words
	}
	return c.held
}

// take copies the next input out. It returns when that was pressed, which is now for one with nothing new.
func (c *controls) take(words []uint32, now time.Duration) time.Duration {
	copy(words, c.next())
	if c.waiting > 0 {
		first := c.actions[0]
		copy(c.actions[:], c.actions[1:])
		c.actions[maxActions-1] = first
		c.waiting--
		return first.pressed
	}
	if c.changed {
		c.changed = false
		return c.pressed
	}
	return now
}

// release forgets the actions. The keys that are held stay held.
func (c *controls) release() {
	c.waiting = 0
	c.changed = false
}
