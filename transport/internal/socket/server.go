package socket

import (
	"net"

	"github.com/tickhold/tickhold/transport"
)

// serverBuffer holds about half a second of the inputs of 10,000 players.
const serverBuffer = 6 << 20

// Server is one UDP port, shared by shards. Where the kernel can steer, a datagram whose first byte is the steered kind
// and whose second is a shard's index waits for that Shard's Poll. Serve gets all others.
type Server struct {
	Shards []Shard

	conn        net.PacketConn
	read        func(b []byte) (int, Route, error)
	write       func(b []byte, r Route)
	closeShards func()
}

// Listen binds address.
func Listen(n transport.Network, address string, shards int, steered byte) (*Server, error) {
	if _, ok := n.(transport.OS); ok {
		return listenOS(address, shards, steered)
	}
	return listenPortable(n, address, shards)
}

// Addr is the address that was bound.
func (s *Server) Addr() net.Addr { return s.conn.LocalAddr() }

// Serve hands f each datagram that no Shard gets, and the way back to its sender, until Close.
func (s *Server) Serve(f func(b []byte, back Route)) {
	b := make([]byte, readSize)
	ReadLoop(func() error {
		n, back, err := s.read(b)
		if err == nil {
			f(b[:n], back)
		}
		return err
	})
}

// Write sends a datagram. Any goroutine may call it, and it may block.
func (s *Server) Write(b []byte, r Route) { s.write(b, r) }

// Close frees the port, after what the Shards have flushed is written. They may still be called, and do nothing.
func (s *Server) Close() error {
	s.closeShards()
	return s.conn.Close()
}
