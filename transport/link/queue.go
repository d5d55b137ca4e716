package link

import (
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"sync"
	"time"
)

// parcel is a datagram, or a piece of a stream, that may be taken once it is due.
type parcel struct {
	data []byte
	peer netip.AddrPort
	sent time.Time
	due  time.Time
	turn turn
}

// queue holds parcels in order of time. Its waits are on a sync.Cond, which testing/synctest counts as durable.
type queue struct {
	mu      sync.Mutex
	changed sync.Cond
	parcels []parcel
	bytes   int
	limit   int
	// retimed, if set, is called without the lock when parcels have new times.
	retimed func()
	// taken, if set, is called under the lock with each parcel that comes out.
	taken func(parcel)

	readBy, writeBy time.Time
	readerGone      bool
	writerGone      bool
}

// parcelCost is counted on top of a parcel's bytes, so that empty datagrams are bounded too.
const parcelCost = 64

func newQueue(limit int) *queue {
	q := &queue{limit: limit}
	q.changed.L = &q.mu
	return q
}

// change runs f under the lock, and has every waiter look again.
func (q *queue) change(f func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	f()
	q.changed.Broadcast()
}

func (q *queue) closeRead()  { q.change(func() { q.readerGone, q.parcels, q.bytes = true, nil, 0 }) }
func (q *queue) closeWrite() { q.change(func() { q.writerGone = true }) }

// wait returns after a change, or at the earliest of the times that are not zero.
func (q *queue) wait(a, b time.Time) {
	a = earlier(a, b)
	if !a.IsZero() {
		defer time.AfterFunc(time.Until(a), func() { q.change(func() {}) }).Stop()
	}
	q.changed.Wait()
}

func passed(deadline time.Time) bool { return !deadline.IsZero() && !time.Now().Before(deadline) }

// offer adds a copy of a datagram, unless the queue is full.
func (q *queue) offer(p parcel) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.readerGone && q.bytes < q.limit {
		p.due = p.due.Add(p.turn.catchUp())
		q.insert(p)
	}
}

// retime moves the parcels whose turn at the bottleneck has moved. They keep their order.
func (q *queue) retime() {
	q.change(func() {
		var last time.Time
		for i := range q.parcels {
			p := &q.parcels[i]
			p.due = later(p.due.Add(p.turn.catchUp()), last)
			last = p.due
		}
	})
	if q.retimed != nil {
		q.retimed()
	}
}

func (q *queue) insert(p parcel) {
	i := len(q.parcels)
	for i > 0 && q.parcels[i-1].due.After(p.due) {
		i--
	}
	p.data = slices.Clone(p.data)
	q.parcels = slices.Insert(q.parcels, i, p)
	q.bytes += len(p.data) + parcelCost
	q.changed.Broadcast()
}

// write adds a copy of a piece of a stream, waiting for room. Nothing overtakes what was written before it.
func (q *queue) write(b []byte, due func(size int) (time.Time, turn)) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		switch {
		case q.writerGone:
			return net.ErrClosed
		case q.readerGone:
			return io.ErrClosedPipe
		case passed(q.writeBy):
			return os.ErrDeadlineExceeded
		case q.bytes < q.limit:
			p := parcel{data: b}
			p.due, p.turn = due(len(b))
			if n := len(q.parcels); n > 0 {
				p.due = later(p.due, q.parcels[n-1].due)
			}
			q.insert(p)
			return nil
		}
		q.wait(q.writeBy, time.Time{})
	}
}

// read waits for the first parcel and copies it to b. What does not fit stays if keep is set, and is lost otherwise.
func (q *queue) read(b []byte, keep bool) (int, netip.AddrPort, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		var due time.Time
		switch {
		case q.readerGone:
			return 0, netip.AddrPort{}, net.ErrClosed
		case passed(q.readBy):
			return 0, netip.AddrPort{}, os.ErrDeadlineExceeded
		case len(q.parcels) > 0:
			first := &q.parcels[0]
			due = first.due
			if due.After(time.Now()) {
				break
			}
			n, peer := copy(b, first.data), first.peer
			if keep && n < len(first.data) {
				first.data = first.data[n:]
				q.bytes -= n
			} else {
				q.pop()
			}
			return n, peer, nil
		case q.writerGone:
			return 0, netip.AddrPort{}, io.EOF
		}
		q.wait(q.readBy, due)
	}
}

func (q *queue) pop() parcel {
	p := q.parcels[0]
	q.parcels[0] = parcel{}
	q.parcels = q.parcels[1:]
	q.bytes -= len(p.data) + parcelCost
	q.changed.Broadcast()
	if q.taken != nil {
		q.taken(p)
	}
	return p
}

// take returns the first parcel if it is due by now.
func (q *queue) take(now time.Time) (parcel, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.parcels) == 0 || q.parcels[0].due.After(now) {
		return parcel{}, false
	}
	return q.pop(), true
}

// next returns when the first parcel is due, if there is one, and whether more may be written.
func (q *queue) next() (due time.Time, waiting, open bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.parcels) > 0 {
		return q.parcels[0].due, true, !q.writerGone
	}
	return time.Time{}, false, !q.writerGone
}
