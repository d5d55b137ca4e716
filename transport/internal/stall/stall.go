// Package stall keeps the time in which a server stood still from counting as its clients' silence.
package stall

import "time"

// after is longer than any tick, in each of which a server flushes every connection.
const after = 2 * time.Second

// Meter notices a gap between two flushes of a connection. The zero value is ready.
type Meter struct{ last time.Time }

// Excuse is called at each flush. After a gap it moves heard on by as much.
func (m *Meter) Excuse(now time.Time, heard *time.Time) {
	if gap := now.Sub(m.last); gap > after && !m.last.IsZero() {
		*heard = heard.Add(min(gap, now.Sub(*heard)))
	}
	m.last = now
}
