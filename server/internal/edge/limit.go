package edge

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// maxSpare bounds the connections that are held past the limit.
const maxSpare = 1024

// Limit counts a listener's connections. Those past the limit are still accepted, so that a probe can be answered and
// anyone else told; PastLimit knows their requests. The oldest of them makes way for the newest.
func Limit(l net.Listener, limit int) net.Listener {
	return &limited{Listener: l, limit: int64(limit)}
}

type limited struct {
	net.Listener
	limit int64
	open  atomic.Int64
	// Only the goroutine that accepts uses these.
	spare [maxSpare]net.Conn
	next  int
}

type counted struct {
	net.Conn
	release func()
}

func (c *counted) Close() error {
	c.release()
	return c.Conn.Close()
}

// NetConn lets the WebSocket carrier set options on the socket.
func (c *counted) NetConn() net.Conn { return c.Conn }

type spare struct{ net.Conn }

func (l *limited) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	if l.open.Load() < l.limit {
		l.open.Add(1)
		return &counted{Conn: conn, release: sync.OnceFunc(func() { l.open.Add(-1) })}, nil
	}
	if oldest := l.spare[l.next]; oldest != nil {
		oldest.Close()
	}
	l.spare[l.next] = conn
	l.next = (l.next + 1) % maxSpare
	return &spare{conn}, nil
}

type spareKey struct{}

// ConnContext is the http.Server's field of that name, which PastLimit needs.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if _, ok := conn.(*spare); ok {
		return context.WithValue(ctx, spareKey{}, true)
	}
	return ctx
}

// PastLimit reports whether a request came on a connection for which Limit had no room.
func PastLimit(r *http.Request) bool { return r.Context().Value(spareKey{}) != nil }
