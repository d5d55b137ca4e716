package cluster

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/server/internal/engine"
)

// atOnce is how many rooms a node moves side by side. More would lengthen each room's freeze.
const atOnce = 4

func inTurns[T any](all []T, width int, do func(T)) {
	var wg sync.WaitGroup
	turns := make(chan struct{}, width)
	for _, item := range all {
		turns <- struct{}{}
		wg.Go(func() { do(item); <-turns })
	}
	wg.Wait()
}

// adoption asks a node to take a room from the one that the directory names.
type adoption struct {
	Room string `json:"room"`
	From string `json:"from"`
}

// adopt takes a room over and resumes it from its journal.
func (c *Cluster) adopt(a adoption) error {
	e, err := c.lookup(a.Room)
	if err != nil {
		return err
	}
	if c.change(a.Room, func(*holding) {}) != nil || e.Node != a.From {
		return fmt.Errorf("room %s is no longer %s's, or is still here", a.Room, a.From)
	}
	if e, err = c.take(e); err != nil {
		return fmt.Errorf("room %s: %w", a.Room, err)
	}
	// The room is now this node's alone to bring back, so it keeps trying.
	if err := c.resume(e, a.From); err != nil {
		c.Log.Warn("a room cannot be resumed just now", zap.String("room", a.Room), zap.Error(err))
		c.spawn(func() {
			for c.sleep(callTime) && c.resume(e, a.From) != nil {
			}
		})
	}
	return nil
}

func (c *Cluster) resume(e entry, from string) error {
	if now, err := c.lookup(e.Room); errors.Is(err, engine.ErrNoRoom) || err == nil && now.Node != c.id {
		return nil
	} else if err != nil {
		return err
	}
	data, last, err := c.fetch(e.Room)
	if err == nil {
		last, err = c.put(e.Room, last, int64(len(data)), nil)
	}
	if err != nil {
		return err
	}
	sent := int64(len(data))
	if own, _ := os.ReadFile(c.path(e.Room)); c.wasMe(from) && bytes.HasPrefix(own, data) {
		data = own
	} else if err := os.WriteFile(c.path(e.Room), data, 0o600); err != nil {
		return err
	}
	c.hold(e, int64(len(data)), sent, last)
	c.moves.WithLabelValues("adopted").Inc()
	// Storing an end twice does no harm, so the database is not asked: with it away, the match should go on.
	fate, err := c.local.Restore(e.Room)
	if fate != journal.Live {
		c.change(e.Room, func(h *holding) { h.closed = true })
	}
	return err
}

// wasMe reports whether a node is this one, or was before a restart.
func (c *Cluster) wasMe(node string) bool {
	_, name, _ := strings.Cut(node, "-")
	return name == c.Name
}

// reclaim goes through the journals that an earlier run left on this disk, which may reach further than the stream.
func (c *Cluster) reclaim() {
	rooms, _ := c.local.Journals.Unsettled() // the recorder has just opened that folder
	inTurns(rooms, atOnce, func(room string) {
		e, err := c.lookup(room)
		if err == nil && c.wasMe(e.Node) && c.plays(e) {
			err = c.adopt(adoption{room, e.Node})
		} else if errors.Is(err, engine.ErrNoRoom) || err == nil && !c.wasMe(e.Node) {
			c.release(room)
			return
		}
		if err != nil {
			c.Log.Warn("a room of this node's last run is left to the others", zap.String("room", room), zap.Error(err))
		}
	})
}

func (c *Cluster) plays(e entry) bool { return c.game(e.Game, e.Rules) != nil }

// offer has the best node that will take a room adopt it.
func (c *Cluster) offer(e entry) bool {
	for _, to := range c.peers.rank(e.wish()) {
		c.peers.placed(to.ID)
		if _, err := call[struct{}](c.ctx, c, to.ID, "adopt", slowTime, adoption{e.Room, e.Node}); err == nil {
			return true
		}
	}
	return false
}

// drain hands each live room to another node, while this one is draining. A room that none will take plays on here.
func (c *Cluster) drain() {
	if !c.local.Draining() || c.beat(false) != nil {
		return
	}
	c.mu.Lock()
	live := slices.DeleteFunc(slices.Collect(maps.Values(c.held)), func(h *holding) bool { return h.closed || h.taken })
	c.mu.Unlock()
	inTurns(live, atOnce, func(h *holding) {
		c.moving.Add(1)
		defer c.moving.Add(-1)
		if len(c.peers.rank(h.wish())) > 0 && c.local.Release(h.Room) == nil {
			c.handOver(h)
		}
	})
}

func (c *Cluster) handOver(h *holding) {
	select {
	case <-h.done:
	case <-c.ctx.Done():
		return
	}
	if h.taken {
		return
	}
	c.release(h.Room)
	if c.offer(h.entry) {
		c.moves.WithLabelValues("handed").Inc()
		return
	}
	for c.adopt(adoption{h.Room, c.id}) != nil && c.sleep(callTime) {
		if e, err := c.lookup(h.Room); errors.Is(err, engine.ErrNoRoom) || err == nil && e.Node != c.id {
			return
		}
	}
	// No node would have it after all. It gets some play before the next try.
	c.sleep(c.Lease)
}
