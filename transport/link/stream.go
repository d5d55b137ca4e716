package link

import (
	"context"
	"net"
	"sync"
	"time"
)

// linger is how long a closed stream waits for its peer to take what was still on its way.
const linger = 30 * time.Second

// DialContext implements transport.Network. It takes a round trip, as TCP's handshake does. On the stream, a loss holds
// up all that follows for about as long as a retransmission takes; no byte goes missing.
func (l *Link) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	for _, pipe := range []*Pipe{l.up, l.down} {
		due, _ := l.segment(pipe, 0, nil)
		select {
		case <-time.After(time.Until(due)):
		case <-ctx.Done():
			return nil, &net.OpError{Op: "dial", Net: network + " " + address, Err: ctx.Err()}
		}
	}
	inner, err := l.inner.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return l.wrap(inner), nil
}

// Listen implements transport.Network. The streams that it accepts pass through the Link.
func (l *Link) Listen(address string) (net.Listener, error) {
	inner, err := l.inner.Listen(address)
	if err != nil {
		return nil, err
	}
	return &wrappingListener{inner, l}, nil
}

type wrappingListener struct {
	net.Listener
	link *Link
}

func (w *wrappingListener) Accept() (net.Conn, error) {
	inner, err := w.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return w.link.wrap(inner), nil
}

func (l *Link) wrap(inner net.Conn) net.Conn {
	in, out := newQueue(streamBuffer), newQueue(streamBuffer)
	sender := &courier{queue: out, finish: func() { inner.Close() }, deliver: func(p parcel) {
		if _, err := inner.Write(p.data); err != nil {
			out.closeRead()
		}
	}}
	out.retimed = sender.poke
	var reader sync.WaitGroup
	reader.Go(func() { l.receive(inner, in) })
	return &streamConn{
		in: in, out: out, local: inner.LocalAddr(), remote: inner.RemoteAddr(), wrote: sender.poke,
		due: func(size int) (time.Time, turn) { return l.segment(l.up, size, out) },
		release: func() {
			_ = inner.SetReadDeadline(time.Now())
			_ = inner.SetWriteDeadline(time.Now().Add(linger))
			reader.Wait()
			sender.poke()
		},
	}
}

func (l *Link) receive(inner net.Conn, in *queue) {
	defer in.closeWrite()
	due := func(size int) (time.Time, turn) { return l.segment(l.down, size, in) }
	buf := make([]byte, segmentSize)
	for {
		// The end of the stream travels as an empty parcel, so that it is delayed like the rest.
		n, err := inner.Read(buf)
		if in.write(buf[:n], due) != nil || err != nil {
			return
		}
	}
}
