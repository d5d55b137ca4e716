package stream

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/transport"
)

const (
	// partingTime is the most that Close waits for last words to leave.
	partingTime = 20 * time.Millisecond
	// lastWords is how recent a reliable message must be for Close to wait on its account.
	lastWords = 250 * time.Millisecond
)

// client is a client's end of a connection.
type client struct {
	*session
	inbox     inbox
	connected atomic.Bool // guards session.link
	cancel    context.CancelFunc
	done      chan struct{}

	// The owner's.
	spokeAt time.Time
	closed  bool
}

// Dial returns a client that connects by way of r in the background. It calls r.Release, also when it fails.
func Dial(r Route, c transport.Credentials) (transport.Client, error) {
	if len(c.Ticket) > transport.MaxTicket {
		r.Release()
		return nil, fmt.Errorf("the ticket has %d bytes; the most is %d", len(c.Ticket), transport.MaxTicket)
	}
	ctx, cancel := context.WithCancel(context.Background())
	cl := &client{
		session: newSession(clientSide, r.Multiplexed),
		cancel:  cancel,
		done:    make(chan struct{}),
	}
	cl.inbox.closing = cl.closing
	go func() {
		defer close(cl.done)
		defer r.Release()
		l, refusal := race(ctx, r, c)
		if refusal != nil {
			cl.inbox.end(refusal)
			return
		}
		defer context.AfterFunc(ctx, func() { l.Shut(&transport.Closed{Reason: transport.Left}) })()
		cl.link = l
		cl.connected.Store(true)
		cl.run(&cl.inbox)
	}()
	return cl, nil
}

// Send implements transport.Sender.
func (c *client) Send(lane transport.Lane, msg []byte) error {
	if lane != transport.Unreliable {
		c.spokeAt = time.Now()
	} else if !c.Connected() && len(msg) <= transport.MaxUnreliable {
		return nil
	}
	return c.outbox.Send(lane, msg)
}

// Flush implements transport.Sender.
func (c *client) Flush(now time.Time) error {
	c.flush(now)
	if c.Connected() {
		if why := c.watch(now); why != nil {
			c.inbox.end(why)
		}
	}
	return c.inbox.status()
}

// Poll implements transport.Client.
func (c *client) Poll(_ time.Time, r transport.Receiver) error { return c.inbox.poll(r, &c.closed) }

// Connected implements transport.Client.
func (c *client) Connected() bool { return c.connected.Load() }

// Stats implements transport.Sender.
func (c *client) Stats() transport.Stats {
	if !c.Connected() {
		return transport.Stats{Backlog: int(c.backlog.Load())}
	}
	return c.session.Stats()
}

// Close implements transport.Client. No goroutine outlives it.
func (c *client) Close() {
	if c.closed {
		return
	}
	c.closed = true
	left := &transport.Closed{Reason: transport.Left}
	c.inbox.end(left)
	c.flush(time.Now())
	if c.stop(left) && c.Connected() {
		// QUIC discards what is unsent or unread when it closes, so a last message needs a head start.
		said := c.farewell
		if c.datagrams && time.Since(c.spokeAt) < lastWords {
			said = c.done
		}
		select {
		case <-said:
		case <-time.After(partingTime):
		}
	}
	c.cancel()
	<-c.done
}
