package cluster

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/server/internal/engine"
	"github.com/tickhold/tickhold/server/internal/recorder"
)

// holding is a room whose journal this node writes. The file on its disk is the backlog, so NATS can be away for any
// length of time. The cluster's mu guards it.
type holding struct {
	entry
	// size is the file's, sent how much of it the stream has, and last the sequence number of that piece.
	size, sent int64
	last       uint64
	// closed says that no more will be written. taken says that another node has the room.
	closed, taken bool
	wake          chan struct{}
	// done is closed when nothing more will be shipped.
	done chan struct{}
}

func (c *Cluster) path(room string) string { return filepath.Join(c.Folder, room+".thj") }

// hold starts to ship a journal of size bytes, of which the stream has sent.
func (c *Cluster) hold(e entry, size, sent int64, last uint64) *holding {
	h := &holding{entry: e, size: size, sent: sent, last: last, wake: make(chan struct{}, 1), done: make(chan struct{})}
	c.mu.Lock()
	c.held[e.Room] = h
	c.mu.Unlock()
	c.spawn(func() { c.ship(h) })
	return h
}

// change edits a room's holding, if it has one, and wakes its shipper.
func (c *Cluster) change(room string, edit func(h *holding)) *holding {
	c.mu.Lock()
	defer c.mu.Unlock()
	h := c.held[room]
	if h != nil {
		edit(h)
		select {
		case h.wake <- struct{}{}:
		default:
		}
	}
	return h
}

func (c *Cluster) unshipped() (bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, h := range c.held {
		if !h.taken {
			bytes += int(h.size - h.sent)
		}
	}
	return bytes
}

// Moving reports whether rooms are on their way out.
func (c *Cluster) Moving() bool { return c.moving.Load() > 0 }

// Wrap is for recorder.Options. The folder's sink goes on writing, and the cluster learns how far.
func (c *Cluster) Wrap(folder recorder.Sink) recorder.Sink { return sink{folder, c} }

type sink struct {
	recorder.Sink
	c *Cluster
}

func (s sink) Write(room string, offset int64, records []byte) error {
	err := s.Sink.Write(room, offset, records)
	if err == nil {
		s.c.change(room, func(h *holding) { h.size, h.sent = offset+int64(len(records)), min(h.sent, offset) })
	}
	return err
}

func (s sink) Close(room string) {
	s.Sink.Close(room)
	s.c.change(room, func(h *holding) { h.closed = true })
}

// Secure implements node.Fleet. A node that has lost a room cannot write its journal's end.
func (f Fleet) Secure(ctx context.Context, room string) bool {
	h := f.c.change(room, func(*holding) {})
	if h == nil {
		return false
	}
	select {
	case <-h.done:
		return !h.taken
	case <-ctx.Done():
		return false
	}
}

// Retire implements node.Fleet. Once the room is gone, only the stream keeps anything of it.
func (f Fleet) Retire(room string) {
	if f.c.local.Engine.Has(room) {
		return
	}
	f.c.spawn(func() {
		for f.c.strike(room) != nil {
			if !f.c.sleep(callTime) {
				return
			}
		}
		f.c.release(room)
	})
}

// release forgets a room, and deletes its file.
func (c *Cluster) release(room string) {
	ctx, cancel := c.within(slowTime)
	defer cancel()
	if err := c.local.Journals.Delete(ctx, room); err != nil {
		c.Log.Warn("a journal that is in the stream stays on this disk too", zap.String("room", room), zap.Error(err))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.held, room)
}

func (c *Cluster) ship(h *holding) {
	for failing := false; ; {
		more, err := c.shipPiece(h)
		if errors.Is(err, errTaken) {
			c.yield(h)
			return
		}
		if err != nil && !failing && c.ctx.Err() == nil {
			c.Log.Warn("a journal waits on this disk for NATS", zap.String("room", h.Room), zap.Error(err))
		}
		failing = err != nil
		switch {
		case failing && !c.sleep(retryEvery):
			return
		case failing || more:
		case c.finish(h):
			return
		default:
			select {
			case <-h.wake:
			case <-c.ctx.Done():
				return
			}
		}
	}
}

// finish reports whether the stream has the whole of a closed journal.
func (c *Cluster) finish(h *holding) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !h.closed || h.sent < h.size {
		return false
	}
	close(h.done)
	return true
}

func (c *Cluster) shipPiece(h *holding) (more bool, err error) {
	c.mu.Lock()
	from, to := h.sent, min(h.size, h.sent+maxPiece)
	c.mu.Unlock()
	if from == to {
		return false, nil
	}
	file, err := os.Open(c.path(h.Room))
	if err != nil {
		return false, err
	}
	defer file.Close()
	piece := make([]byte, to-from)
	if _, err := file.ReadAt(piece, from); err != nil {
		return false, err
	}
	last, err := c.put(h.Room, h.last, from, piece)
	if errors.Is(err, errTaken) {
		to, last, err = c.realign(h)
	}
	if err == nil {
		c.mu.Lock()
		// Unless the file was cut back meanwhile.
		h.last = last
		if h.sent == from {
			h.sent = min(to, h.size)
		}
		c.mu.Unlock()
	}
	return true, err
}

// realign finds how much the stream has, after it refused a piece. The cause may be harmless: the answer to the last
// piece was lost, or NATS has lost its data.
func (c *Cluster) realign(h *holding) (sent int64, last uint64, err error) {
	ctx, cancel := c.within(callTime)
	defer cancel()
	m, err := c.newest(ctx, h.Room)
	if err != nil {
		return 0, 0, err
	}
	if m != nil && m.Header.Get(writerHeader) == c.id {
		offset, err := strconv.ParseInt(m.Header.Get(offsetHeader), 10, 64)
		return offset + int64(len(m.Data)), m.Sequence, err
	}
	e, err := c.lookup(h.Room)
	if errors.Is(err, engine.ErrNoRoom) {
		// Either another node has finished the match, or the entry was lost too.
		var over bool
		if over, err = c.local.Over(h.Room); err == nil && !over {
			e = h.entry
			e.revision = 0
			e, err = c.take(e)
		}
	}
	if err == nil && e.Node != c.id {
		err = errTaken
	}
	if m != nil {
		last = m.Sequence
	}
	return 0, last, err
}

// yield gives up a room that another node has taken, and all that was played here since.
func (c *Cluster) yield(h *holding) {
	c.mu.Lock()
	h.taken = true
	close(h.done)
	c.mu.Unlock()
	c.moves.WithLabelValues("taken").Inc()
	c.Log.Warn("another node has taken a room while this one was silent", zap.String("room", h.Room))
	_ = c.local.Release(h.Room) // it may have ended
	c.release(h.Room)
}
