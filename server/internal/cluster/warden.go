package cluster

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// sweepEvery is how often the directory is read when no node has come or gone.
const sweepEvery = time.Minute

// warden finds new homes for the rooms of dead nodes. It acts only on the eldest node.
type warden struct {
	*Cluster
	// company is the live nodes at the last sweep that left no room behind.
	company []string
	swept   time.Time
}

func (w *warden) watch() {
	if !w.peers.sure() || w.peers.eldest() != w.id {
		w.company = nil
		return
	}
	var company []string
	for _, h := range w.peers.live() {
		company = append(company, h.ID)
	}
	if slices.Equal(company, w.company) && time.Since(w.swept) < sweepEvery {
		return
	}
	w.company = company
	w.swept = time.Now()
	if !w.sweep() {
		w.company = nil
		w.sleep(callTime)
	}
}

// sweep reports whether every room now has a live node.
func (w *warden) sweep() bool {
	var orphans []entry
	err := w.snapshot(w.rooms, func(kv jetstream.KeyValueEntry) {
		if e, err := readEntry(kv); err == nil {
			if _, live := w.peers.find(e.Node); !live {
				orphans = append(orphans, e)
			}
		}
	})
	var left atomic.Bool
	inTurns(orphans, atOnce*len(w.company), func(e entry) {
		if _, live := w.peers.find(e.Node); !w.peers.sure() || !live && !w.offer(e) {
			left.Store(true)
		}
	})
	ctx, cancel := w.within(slowTime)
	defer cancel()
	_ = w.rooms.PurgeDeletes(ctx) // the next sweep tries again
	return err == nil && !left.Load()
}
