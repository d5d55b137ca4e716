package lobby

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/server/internal/engine"
	"github.com/tickhold/tickhold/server/internal/store"
	"github.com/tickhold/tickhold/sim"
)

const (
	retryEvery = time.Second
	sweepEvery = time.Minute
)

// An ending is news of a room for the store: its outcome, or that it is gone from its node.
type ending struct {
	room    string
	outcome *engine.Outcome
	fate    engine.Fate
}

// endings wait here for the store. They are bounded by the rooms, since none opens while the store is away.
type endings struct {
	wake chan struct{}
	mu   sync.Mutex
	list []ending
}

func (e *endings) nudge() {
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

func (e *endings) edit(change func([]ending) []ending) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.list = change(e.list)
}

func (e *endings) add(news ending) {
	e.edit(func(list []ending) []ending { return append(list, news) })
	e.nudge()
}

func (e *endings) all() []ending {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.list)
}

func (e *endings) has(room string) bool {
	return slices.ContainsFunc(e.all(), func(news ending) bool { return news.room == room })
}

// Ended is the one way in which results arrive. It does not block, and may be told the same outcome again.
func (l *Lobby) Ended(o engine.Outcome) { l.endings.add(ending{room: o.Room, outcome: &o}) }

// Closed is told that a room is gone from its node. One that was suspended stays live in the store.
func (l *Lobby) Closed(room string, fate engine.Fate) {
	if fate != engine.Suspended {
		l.endings.add(ending{room: room, fate: fate})
	}
}

// Pending is how many calls of Ended and Closed the store has yet to hear of.
func (l *Lobby) Pending() int { return len(l.endings.all()) }

// Run stores endings and deletes the replays that may not be kept, until ctx ends and it has tried once more.
func (l *Lobby) Run(ctx context.Context) {
	for stopping := false; ; {
		pause := sweepEvery
		if err := errors.Join(l.storeEndings(context.WithoutCancel(ctx)), l.sweep(context.WithoutCancel(ctx))); err != nil {
			l.Log.Error("results wait for the database", zap.Int("waiting", l.Pending()), zap.Error(err))
			pause = retryEvery
		}
		if stopping {
			return
		}
		select {
		case <-ctx.Done():
			stopping = true
		case <-l.endings.wake:
		case <-time.After(pause):
		}
	}
}

func (l *Lobby) storeEndings(ctx context.Context) error {
	for _, news := range l.endings.all() {
		if err := l.settle(ctx, news); err != nil {
			// Its room goes to the back, in order, so that one bad result holds up no other.
			l.endings.edit(func(list []ending) []ending {
				own := slices.DeleteFunc(slices.Clone(list), func(e ending) bool { return e.room != news.room })
				return append(slices.DeleteFunc(list, func(e ending) bool { return e.room == news.room }), own...)
			})
			return err
		}
		l.endings.edit(func(list []ending) []ending { return list[1:] })
	}
	return nil
}

func (l *Lobby) settle(ctx context.Context, news ending) error {
	room, err := l.Store.Room(ctx, news.room)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	outcome := engine.Outcome{Fate: news.fate, Room: news.room, Result: sim.Result{Winner: sim.NoTeam}}
	if news.outcome != nil {
		outcome = *news.outcome
	} else if news.fate == engine.Finished {
		outcome.Fate = engine.Abandoned // its outcome came first, if it had one
	}
	e := l.ending(outcome)
	applied, err := l.Store.Settle(ctx, e, l.Policy)
	if err != nil {
		return err
	}
	if applied {
		l.matches.WithLabelValues(room.Game, string(e.State)).Inc()
		l.Log.Debug("a match ended", zap.String("room", e.Room), zap.String("state", string(e.State)))
	}
	if l.Settled != nil {
		l.Settled(news.room)
	}
	if news.outcome != nil {
		return nil
	}
	return l.Store.Release(ctx, news.room)
}

func (l *Lobby) ending(o engine.Outcome) store.Ending {
	e := store.Ending{
		Room: o.Room, State: api.MatchState(o.Fate.String()), Seconds: o.Seconds, Winner: int(o.Result.Winner), Flagged: o.Flagged,
		Reason: strings.ToValidUTF8(strings.ReplaceAll(o.Result.Reason, "\x00", ""), ""),
	}
	if game, err := l.Maps.Game(o.Game); err == nil {
		e.Rewards = game.Spec().Rewards
		e.Quests = game.Spec().Quests
	}
	if o.Result.Report != nil {
		var err error
		if e.Report, err = json.Marshal(o.Result.Report); err != nil {
			l.Log.Error("a game's report is not JSON, and is left out", zap.String("room", o.Room), zap.Error(err))
		}
	}
	for _, p := range o.Players {
		seat := api.MatchPlayer{Account: p.Account, Seat: int(p.Seat), Team: int(p.Team), Left: p.Left, Audit: int64(p.Audit)}
		if o.Fate == engine.Finished {
			own := o.Result.Of(p.Seat, p.Team)
			seat.Rank = own.Rank
			seat.Stats = own.Stats
		}
		e.Seats = append(e.Seats, store.Finisher{MatchPlayer: seat, Unearned: p.Unearned})
	}
	return e
}

func (l *Lobby) sweep(ctx context.Context) error {
	rooms, err := l.Store.DoomedReplays(ctx, l.Policy.Evidence)
	for i := 0; i < len(rooms) && err == nil; i++ {
		if problem := l.Replays.Delete(rooms[i]); problem != nil && !errors.Is(problem, fs.ErrNotExist) {
			l.Log.Error("a replay that may not be kept cannot be deleted", zap.String("room", rooms[i]), zap.Error(problem))
		} else {
			err = l.Store.ReplayGone(ctx, rooms[i])
		}
	}
	return err
}
