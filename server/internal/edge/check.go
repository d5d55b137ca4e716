package edge

import (
	"context"
	"time"
)

// Check shares the result of a costly test among all who ask within a period.
type Check struct {
	period time.Duration
	test   func(context.Context) error
	// last holds its one value while no one is testing.
	last chan outcome
}

type outcome struct {
	at  time.Time
	err error
}

// NewCheck runs test one at a time, and no sooner than period after it last returned.
func NewCheck(period time.Duration, test func(context.Context) error) *Check {
	c := &Check{period: period, test: test, last: make(chan outcome, 1)}
	c.last <- outcome{}
	return c
}

// Result is that of a recent test.
func (c *Check) Result(ctx context.Context) error {
	select {
	case last := <-c.last:
		if time.Since(last.at) >= c.period {
			// Others get this result, so a caller who hangs up must not spoil it.
			last.err = c.test(context.WithoutCancel(ctx))
			last.at = time.Now()
		}
		c.last <- last
		return last.err
	case <-ctx.Done():
		return ctx.Err()
	}
}
