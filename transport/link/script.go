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
	current int
}

// follow sets p if another change holds now than at the last call.
func (s *script) follow(p *Profile, now time.Time) {
	elapsed := now.Sub(s.start)
	if s.repeat > 0 && elapsed > 0 {
		elapsed %= s.repeat
	}
	i := sort.Search(len(s.changes)-1, func(i int) bool { return s.changes[i+1].At > elapsed })
	if i == s.current {
		return
	}
	s.current, *p = i, s.changes[i].Down
	if s.up {
		*p = s.changes[i].Up
	}
}
