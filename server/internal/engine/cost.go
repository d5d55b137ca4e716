package engine

import (
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/server/internal/telemetry"
	"github.com/tickhold/tickhold/server/internal/watch"
)

const (
	// slowTick is the longest that a room's ticks may keep taking, unless its tick rate leaves them longer.
	slowTick = 100 * time.Millisecond
	// A room is named once its slow ticks add up to warnDebt, and judged at maxDebt. One tick adds at most maxCharge,
	// and each that is not slow takes off half its period.
	warnDebt  = time.Second
	maxDebt   = 3 * time.Second
	maxCharge = 500 * time.Millisecond
)

// cost is what a room takes of its shard's time.
type cost struct {
	// spent sums its turns since busy was worked out, which is in millionths and for any goroutine.
	spent time.Duration
	busy  atomic.Int64
	// tick is how long its latest tick took, without sending.
	tick  time.Duration
	debt  time.Duration
	named bool
	// share is how much of a core the shard got when the debt ran over, or 0. The next tick is judged by it.
	share float64
}

func (c *cost) publish(over time.Duration) {
	c.busy.Store(int64(min(c.spent.Seconds()/over.Seconds(), 1) * 1e6))
	c.spent = 0
}

func (c *cost) ratio() float64 { return float64(c.busy.Load()) / 1e6 }

// overruns reports whether catching up would only put the room, and its neighbours, further behind.
func (r *room) overruns() bool { return r.cost.tick > r.slot.period() }

// judge closes a room that stays too slow by its own doing, and not for want of a core.
func (r *room) judge() {
	c, s := &r.cost, r.shard
	if c.tick <= slowTick && c.debt == 0 {
		return
	}
	bound := max(slowTick, r.slot.period())
	if c.tick <= bound {
		c.debt = max(c.debt-r.slot.period()/2, 0)
		return
	}
	c.debt += min(c.tick, maxCharge)
	if c.debt >= warnDebt && !c.named {
		c.named = true
		r.log(s.log.Server, zap.WarnLevel, "a room's ticks are slow, and hold up the other rooms of its shard",
			zap.String("game", r.game.Name()), zap.Stringer("took", c.tick), zap.Stringer("bound", bound))
	}
	share := c.share
	c.share = 0
	switch {
	case c.debt < maxDebt:
	case s.engine.dog.Lenient():
		c.debt = 0
	case share == 0:
		c.share = watch.CoreShare()
		s.look()
	case c.tick.Seconds()*share <= bound.Seconds():
		c.debt = 0
	default:
		cause := fmt.Sprintf("its ticks kept taking over %v, the last one %v", bound, c.tick.Round(time.Millisecond))
		r.log(s.log.Server, zap.ErrorLevel, "a room is too slow, and is closed", zap.String("game", r.game.Name()), zap.String("cause", cause))
		r.fail(nil, cause)
	}
}

func (e *Engine) costs() []telemetry.Cost {
	e.mu.RLock()
	defer e.mu.RUnlock()
	costs := make([]telemetry.Cost, 0, len(e.rooms))
	for _, r := range e.rooms {
		costs = append(costs, telemetry.Cost{Room: r.id, Game: r.game.Name(), Shard: r.shard.index, Busy: r.cost.ratio()})
	}
	return costs
}
