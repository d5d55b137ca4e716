package link

import (
	"sort"
	"time"
)

// script is one direction's way through a Config's Changes. The first change is how the link starts.
type script struct {
	start   time.Time
	repeat  time.Duration
	changes []Change
	up      bool
}

// at returns the profile that holds at t, and when it ends. That is the zero time if it never does.
func (s *script) at(t time.Time) (p Profile, until time.Time) {
	round := s.start
	elapsed := t.Sub(round)
	if s.repeat > 0 && elapsed > 0 {
		elapsed %= s.repeat
		round = t.Add(-elapsed)
	}
	i := sort.Search(len(s.changes)-1, func(i int) bool { return s.changes[i+1].At > elapsed })
	if i+1 < len(s.changes) {
		until = round.Add(s.changes[i+1].At)
	}
	if s.repeat > 0 {
		until = earlier(until, round.Add(s.repeat))
	}
	if s.up {
		return s.changes[i].Up, until
	}
	return s.changes[i].Down, until
}

// earlier takes the zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
