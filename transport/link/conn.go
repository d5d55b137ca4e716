package link

import (
	"fmt"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/transport/internal/socket"
)

const (
	// socketBuffer is how many bytes of datagrams may wait in one direction of a socket.
	socketBuffer = 4 << 20
	// streamBuffer is the same for a stream; past it, writes wait.
	streamBuffer = 128 << 10
	segmentSize  = 1400
)

// packetConn is the user's end of a datagram socket.
type packetConn struct {
	in      *queue
	local   net.Addr
	send    func(b []byte, to netip.AddrPort)
	release func()
	closed  atomic.Bool
}

func (c *packetConn) ReadFrom(b []byte) (int, net.Addr, error) {
	n, from, err := c.in.read(b, false)
	if err != nil {
		return 0, nil, err
	}
	return n, net.UDPAddrFromAddrPort(from), nil
}

func (c *packetConn) WriteTo(b []byte, to net.Addr) (int, error) {
	udp, ok := to.(*net.UDPAddr)
	if !ok {
		return 0, fmt.Errorf("%v is not a UDP address", to)
	}
	if c.closed.Load() {
		return 0, net.ErrClosed
	}
	c.send(b, socket.Unmap(udp.AddrPort()))
	return len(b), nil
}

func (c *packetConn) Close() error {
	if c.closed.Swap(true) {
		return net.ErrClosed
	}
	c.in.closeRead()
	c.release()
	return nil
}

func (c *packetConn) SetReadDeadline(t time.Time) error {
	c.in.change(func() { c.in.readBy = t })
	return nil
}

func (c *packetConn) LocalAddr() net.Addr              { return c.local }
func (c *packetConn) SetDeadline(t time.Time) error    { return c.SetReadDeadline(t) }
func (c *packetConn) SetWriteDeadline(time.Time) error { return nil }

// streamConn is the user's end of a stream.
type streamConn struct {
	in, out       *queue
	local, remote net.Addr
	due           func(size int) (time.Time, turn)
	wrote         func()
	release       func()
	closed        atomic.Bool
}

func (c *streamConn) Read(b []byte) (int, error) {
	for {
		if n, _, err := c.in.read(b, true); n > 0 || err != nil || len(b) == 0 {
			return n, err
		}
	}
}

func (c *streamConn) Write(b []byte) (int, error) {
	for n := 0; n < len(b); n += segmentSize {
		if err := c.out.write(b[n:min(n+segmentSize, len(b))], c.due); err != nil {
			return n, err
		}
		c.wrote()
	}
	return len(b), nil
}

func (c *streamConn) Close() error {
	if c.closed.Swap(true) {
		return net.ErrClosed
	}
	c.in.closeRead()
	c.out.closeWrite()
	c.release()
	return nil
}

func (c *streamConn) SetReadDeadline(t time.Time) error {
	c.in.change(func() { c.in.readBy = t })
	return nil
}

func (c *streamConn) SetWriteDeadline(t time.Time) error {
	c.out.change(func() { c.out.writeBy = t })
	return nil
}

func (c *streamConn) SetDeadline(t time.Time) error {
	_ = c.SetReadDeadline(t)
	return c.SetWriteDeadline(t)
}

func (c *streamConn) LocalAddr() net.Addr  { return c.local }
func (c *streamConn) RemoteAddr() net.Addr { return c.remote }
