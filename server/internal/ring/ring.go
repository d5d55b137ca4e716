// Package ring is a shard's inbox: a fixed, lock-free queue of packets with many producers and one consumer. It does
// not look inside a packet.
package ring

import (
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/transport"
)

// Share is the most packets of one connection that wait at once, so that its flood leaves the others their slots.
const Share = 64

// Connections are counted in so many buckets, by bits of their ids that no client can choose.
const buckets = 1 << 12

// Ring is the queue. Any goroutine may Push, and one may Drain.
type Ring struct {
	slots   []slot
	mask    uint64
	waiting [buckets]atomic.Int32
	// head and tail have cache lines of their own.
	_    [64]byte
	tail atomic.Uint64
	_    [56]byte
	head uint64
}

// slot is free for the producer of position p when turn is p, and full for the consumer when turn is p+1.
type slot struct {
	turn atomic.Uint64
	conn transport.ConnID
	from netip.AddrPort
	at   time.Time
	size int
	data [transport.MaxDatagram]byte
}

// New makes a ring of 2^order slots.
func New(order int) *Ring {
	r := &Ring{slots: make([]slot, 1<<order), mask: 1<<order - 1}
	for i := range r.slots {
		r.slots[i].turn.Store(uint64(i))
	}
	return r
}

func (r *Ring) count(id transport.ConnID) *atomic.Int32 { return &r.waiting[id>>8%buckets] }

// Push copies a packet in. It reports false if the packet is too large, or the ring or the connection's share is full.
func (r *Ring) Push(p transport.Packet) bool {
	count := r.count(p.Conn)
	if count.Add(1) <= Share && len(p.Data) <= transport.MaxDatagram {
		for {
			at := r.tail.Load()
			s := &r.slots[at&r.mask]
			lag := int64(s.turn.Load() - at)
			if lag < 0 {
				break
			}
			if lag == 0 && r.tail.CompareAndSwap(at, at+1) {
				s.conn = p.Conn
				s.from = p.From
				s.at = p.At
				s.size = copy(s.data[:], p.Data)
				s.turn.Store(at + 1)
				return true
			}
		}
	}
	count.Add(-1)
	return false
}

// Drain hands take what is waiting, in order, and at most one ringful. A packet's data holds only during the call.
func (r *Ring) Drain(take func(transport.Packet)) {
	for range r.slots {
		s := &r.slots[r.head&r.mask]
		if s.turn.Load() != r.head+1 {
			return
		}
		take(transport.Packet{Conn: s.conn, From: s.from, At: s.at, Data: s.data[:s.size:s.size]})
		r.count(s.conn).Add(-1)
		s.turn.Store(r.head + r.mask + 1)
		r.head++
	}
}

// Peek tells the consumer whose packets are next, at most n of them.
func (r *Ring) Peek(n int, see func(transport.ConnID)) {
	for at := r.head; n > 0 && r.slots[at&r.mask].turn.Load() == at+1; at, n = at+1, n-1 {
		see(r.slots[at&r.mask].conn)
	}
}
