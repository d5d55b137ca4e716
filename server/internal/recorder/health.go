package recorder

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
)

const (
	// hungAfter is how long one write may take.
	hungAfter = 5 * time.Second
	// A disk is nearly full with less than lowSpace free, or a twentieth of its size if that is less.
	lowSpace = 64 << 20
)

// health is what is known to be wrong with the disk.
type health struct {
	// writing is when the write under way began, in Unix nanoseconds, or 0.
	writing atomic.Int64

	// mu guards what follows, and is never held during I/O.
	mu sync.Mutex
	// refused holds the rooms whose latest write failed.
	refused     map[string]error
	sync, space error
}

// Healthy says why the disk is not fit for one more room, or is nil. It never blocks, and a nil Store is healthy.
func (s *Store) Healthy() error {
	if s == nil {
		return nil
	}
	h := &s.health
	if began := h.writing.Load(); began != 0 && time.Since(time.Unix(0, began)) > hungAfter {
		return errors.New("a write to the disk hangs")
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, err := range h.refused {
		return fmt.Errorf("the disk refuses writes: %w", err)
	}
	if h.sync != nil {
		return fmt.Errorf("the disk cannot be synced: %w", h.sync)
	}
	return h.space
}

// wrote notes how a room's write went. A file that someone deleted or put in the way is that room's trouble alone.
func (h *health) wrote(room string, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) {
		delete(h.refused, room)
		return
	}
	if h.refused == nil {
		h.refused = map[string]error{}
	}
	h.refused[room] = err
}

func (h *health) synced(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sync = err
}

// checkSpace also fills the reserve, as far as there is space to spare.
func (s *Store) checkSpace() {
	spare, err := s.folder.spare()
	if err == nil {
		err = s.folder.reserve(s.reserveWanted(), spare)
	}
	s.health.mu.Lock()
	was := s.health.space
	s.health.space = err
	s.health.mu.Unlock()
	switch {
	case err != nil && was == nil:
		s.options.Log.Error("no rooms are taken until the journals' disk has space", zap.Error(err))
	case err == nil && was != nil:
		s.options.Log.Info("the journals' disk has space again")
	}
}

// spare is how much may be written before the disk is nearly full.
func (f *folder) spare() (int64, error) {
	free, size, err := space(f.dir)
	if err != nil {
		return 0, fmt.Errorf("the folder for journals: %w", err)
	}
	low := min(lowSpace, size/20)
	if free < low {
		return 0, fmt.Errorf("the disk is nearly full: %d KiB are free, and new rooms need %d", free>>10, low>>10)
	}
	return free - low, nil
}
