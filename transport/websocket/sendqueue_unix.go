//go:build linux || darwin

package websocket

import (
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// unsentBytes is about what the kernel may hold that it has not yet sent: a few frames of state.
const unsentBytes = 1024

// shortenSendQueue makes a stalled socket refuse writes early, so that state waits where a newer one can replace it.
// A socket that lacks the option still works, and only delivers more stale state after a stall.
func shortenSendQueue(conn net.Conn) {
	if c, ok := innermost(conn).(syscall.Conn); ok {
		if raw, err := c.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) {
				_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, unsentBytes)
			})
		}
	}
}

// innermost looks through the wrappers that name what they wrap, as tls.Conn does.
func innermost(conn net.Conn) net.Conn {
	if wrapper, ok := conn.(interface{ NetConn() net.Conn }); ok {
		return innermost(wrapper.NetConn())
	}
	return conn
}
