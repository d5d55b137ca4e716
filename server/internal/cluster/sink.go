package cluster

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tickhold/tickhold/server/internal/recorder"
)

// maxSpill bounds what is kept of one journal in memory: about half an hour of a busy room.
const maxSpill = 32 << 20

var errUnannounced = errors.New("NATS has not taken the room's new epoch")

// Wrap is for recorder.Options. The folder's sink goes on writing, and the cluster learns how far.
func (c *Cluster) Wrap(folder recorder.Sink) recorder.Sink { return sink{folder, c} }

type sink struct {
	recorder.Sink
	c *Cluster
}

// Write waits for the stream only when a room is being resumed. The room does not open if that fails, so the next
// node cannot give out an epoch that clients have heard from this one.
func (s sink) Write(room string, offset int64, records []byte) error {
	if err := s.keep(room, offset, records); err != nil {
		return err
	}
	announcing := false
	h := s.c.change(room, func(h *holding) {
		h.size = offset + int64(len(records))
		h.sent = min(h.sent, offset)
		announcing = h.announcing
		h.announcing = false
	})
	if !announcing {
		return nil
	}
	if err := s.c.shipAll(h); err != nil {
		return fmt.Errorf("%w: %w", errUnannounced, err)
	}
	return nil
}

// keep puts records on the disk. If that is full and the node is draining, they go to the stream by way of memory, so
// that the room can leave.
func (s sink) keep(room string, offset int64, records []byte) (err error) {
	spilling := false
	s.c.change(room, func(h *holding) { spilling = h.spill != nil })
	if !spilling {
		err = s.Sink.Write(room, offset, records)
		if err == nil || !s.c.local.Draining() {
			return err
		}
	}
	s.c.change(room, func(h *holding) {
		if h.spill == nil {
			h.spillAt = offset
		}
		if offset != h.spillAt+int64(len(h.spill)) || len(h.spill)+len(records) > maxSpill {
			err = errors.New("the disk is failing, and no more of the journal fits in memory")
			return
		}
		h.spill = append(h.spill, records...)
		err = nil
	})
	return err
}

func (s sink) Close(room string) {
	s.Sink.Close(room)
	s.c.change(room, func(h *holding) { h.closed = true })
}

// readPiece reads a journal from an offset, up to another or to where its file ends and memory takes over.
func (c *Cluster) readPiece(h *holding, from, to int64) ([]byte, error) {
	c.mu.Lock()
	spill, spillAt := h.spill, h.spillAt
	c.mu.Unlock()
	if spill != nil && from >= spillAt {
		return slices.Clone(spill[from-spillAt : to-spillAt]), nil
	} else if spill != nil {
		to = min(to, spillAt)
	}
	file, err := os.Open(c.path(h.Room))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	piece := make([]byte, to-from)
	_, err = file.ReadAt(piece, from)
	return piece, err
}
