package link

import (
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/tickhold/tickhold/transport/internal/socket"
)

// largestDatagram is more than any path of the real internet carries whole. The rest of a longer one is lost.
const largestDatagram = 2048

// mapping ties a user's socket to the inner socket that the world sees.
type mapping struct {
	link    *Link
	address string // where a new inner socket is bound
	in      *queue
	out     courier
	readers sync.WaitGroup

	mu     sync.Mutex
	inner  net.PacketConn
	closed bool
}

// ListenPacket implements transport.Network. What was written before a Close is still delivered.
func (l *Link) ListenPacket(address string) (net.PacketConn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	inner, err := l.inner.ListenPacket(address)
	if err != nil {
		return nil, err
	}
	m := &mapping{link: l, address: net.JoinHostPort(host, "0"), in: newQueue(socketBuffer), inner: inner}
	m.out = courier{queue: newQueue(socketBuffer), deliver: m.deliver, finish: func() { m.current().Close() }}
	m.out.queue.retimed = m.out.poke
	if l.arrived != nil {
		m.out.queue.taken = func(p parcel) { l.arrived(true, len(p.data), time.Since(p.sent)) }
		m.in.taken = func(p parcel) { l.arrived(false, len(p.data), time.Since(p.sent)) }
	}
	m.readers.Go(func() { m.read(inner) })
	l.add(m)
	return &packetConn{in: m.in, local: inner.LocalAddr(), send: m.send, release: m.close}, nil
}

func (m *mapping) current() net.PacketConn {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.inner
}

func (m *mapping) send(b []byte, to netip.AddrPort) {
	m.link.carry(m.link.up, m.out.queue, b, to, time.Now())
	m.out.poke()
}

func (m *mapping) deliver(p parcel) {
	_, _ = m.current().WriteTo(p.data, net.UDPAddrFromAddrPort(p.peer))
}

func (m *mapping) read(inner net.PacketConn) {
	buf := make([]byte, m.link.largest)
	socket.ReadLoop(func() error {
		n, from, err := socket.ReadFrom(inner, buf)
		if err == nil {
			m.link.carry(m.link.down, m.in, buf[:n], from, time.Now())
		}
		return err
	})
}

func (m *mapping) rebind() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil
	}
	inner, err := m.link.inner.ListenPacket(m.address)
	if err != nil {
		return err
	}
	m.inner.Close()
	m.inner = inner
	m.readers.Go(func() { m.read(inner) })
	return nil
}

func (m *mapping) close() {
	m.link.remove(m)
	m.mu.Lock()
	m.closed = true
	_ = m.inner.SetReadDeadline(time.Now())
	m.mu.Unlock()
	m.readers.Wait()
	m.out.queue.closeWrite()
	m.out.poke()
}
