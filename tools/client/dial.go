package client

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/quic"
	"github.com/tickhold/tickhold/transport/udp"
	"github.com/tickhold/tickhold/transport/websocket"
	"github.com/tickhold/tickhold/transport/webtransport"
)

const (
	// headStart is how long a carrier is tried before the next joins the race.
	headStart = time.Second
	// firstPatience bounds the wait for a first connection.
	firstPatience = 15 * time.Second
	// For the first eager seconds, dialling never rests for longer than quickRetry. Later rounds of dialling last
	// roundLength for each carrier, with rests that grow to longestRest.
	eager       = 10 * time.Second
	quickRetry  = 200 * time.Millisecond
	roundLength = 2 * time.Second
	longestRest = 4 * time.Second
	// The lobby is asked for the seat after askEvery without an answer, and has askPatience to reply.
	askEvery    = time.Second
	askPatience = 3 * time.Second
)

// Dial is the transport.Dialer for every carrier.
func Dial(n transport.Network, e transport.Endpoint, c transport.Credentials) (transport.Client, error) {
	switch e.Carrier {
	case transport.UDP, transport.KCP:
		return udp.Dial(n, e, c)
	case transport.QUIC:
		return quic.Dial(n, e, c)
	case transport.WebTransport:
		return webtransport.Dial(n, e, c)
	case transport.WebSocket:
		return websocket.Dial(n, e, c)
	}
	return nil, fmt.Errorf("there is no carrier %q", e.Carrier)
}

// dialling is the search for a connection. Carriers race, and only the winner sends a Join, so only it takes the seat.
type dialling struct {
	attempts []attempt
	// A round starts with the carrier first, and has started so many.
	first, started int
	// began is when the client was last playing, and next when the next carrier is due.
	began, next time.Duration
	// failures counts the connections and rounds that have failed since then.
	failures int
	cause    error
	// parked is what the lobby last said of a match that is on hold, at parkedAt.
	parked   string
	parkedAt time.Duration

	// chance gives a time from 0 up to its argument.
	chance func(time.Duration) time.Duration

	askAt  time.Duration
	answer chan answer // nil unless the lobby is being asked
}

type attempt struct {
	conn    transport.Client
	carrier int
}

type answer struct {
	seat Seat
	err  error
}

// lose drops the connection, and dials again if the cause allows.
func (c *Client) lose(cause error) {
	c.hangUp()
	d := &c.dial
	if c.status == Playing {
		d.began, d.failures = c.now, 0
	}
	d.next, d.askAt = c.now, c.now+askEvery
	d.failures++
	if d.failures > 1 {
		d.next += c.rest()
	}
	c.judge(cause)
	if c.err == nil {
		c.drop(cause)
	}
}

// judge acts on the reason for which a connection ended or was refused.
func (c *Client) judge(cause error) {
	c.dial.cause = cause
	closed, ok := errors.AsType[*transport.Closed](cause)
	if !ok {
		return
	}
	switch closed.Reason {
	case transport.TimedOut, transport.Restarting:
	case transport.Moved, transport.NoRoom, transport.TicketExpired:
		if !c.hasLobby() {
			c.err = cause
		} else if c.dial.failures <= 1 {
			c.dial.askAt = c.now
		}
	case transport.BadTicket:
		// Revoked keys void a ticket, but not a guest's credential.
		if !c.hasLobby() || c.seat.Credential == "" {
			c.err = cause
		}
	case transport.ServerFull, transport.RateLimited:
		// These pass, and one who is in a match has nowhere else to go.
		if c.match.Epoch == 0 {
			c.err = cause
		}
	default:
		c.err = cause
	}
}

// Parked is the lobby's word to the player while the match is on hold, and otherwise "". The client waits for as
// long as that lasts.
func (c *Client) Parked() string { return c.dial.parked }

func (c *Client) hasLobby() bool { return c.seat.Server != "" && c.seat.Rejoin != "" }

// rest is the pause before the next round. Chance keeps the clients of a restarted server from coming all at once.
func (c *Client) rest() time.Duration {
	longest := min(max((c.now-c.dial.began-eager)/4, quickRetry), longestRest)
	return longest/2 + c.dial.chance(longest/2)
}

func (c *Client) hangUp() {
	if c.conn != nil {
		c.stats.Traffic = sum(c.stats.Traffic, c.conn.Stats())
		c.stats.Traffic.Backlog = 0
		c.chores.Go(c.conn.Close)
		c.conn = nil
	}
	for _, a := range c.dial.attempts {
		c.chores.Go(a.conn.Close)
	}
	c.dial.attempts, c.dial.started = nil, 0
}

func (c *Client) redial(now time.Time) {
	d, carriers := &c.dial, len(c.cfg.Carriers)
	c.hearLobby()
	switch {
	case c.err != nil || c.now < d.next:
	case d.started < carriers:
		c.startAttempt()
	case c.now-d.began > eager && c.now-d.next > roundLength-headStart:
		c.endRound()
	}
	c.pollAttempts(now)
	if c.conn != nil || c.err != nil {
		return
	}
	c.askLobby()
	if len(d.attempts) == 0 && d.started == carriers {
		c.endRound()
	}
	patience := c.cfg.Patience
	if c.match.Epoch == 0 {
		patience = min(patience, firstPatience)
	}
	if c.now-max(d.began, d.parkedAt) > patience {
		if d.cause == nil {
			d.cause = &transport.Closed{Reason: transport.TimedOut, Detail: "the server does not answer"}
		}
		c.err = fmt.Errorf("no connection over %v in %v: %w", c.cfg.Carriers, patience, d.cause)
	}
}

func (c *Client) startAttempt() {
	d := &c.dial
	carrier := (d.first + d.started) % len(c.cfg.Carriers)
	d.started++
	if d.askAt == 0 {
		d.askAt = c.now + askEvery
	}
	endpoint, offered := c.seat.Endpoint(c.cfg.Carriers[carrier])
	if !offered {
		return
	}
	creds, _ := c.seat.Credentials() // checked when the seat came
	conn, err := c.cfg.Dial(c.cfg.Network, endpoint, creds)
	if err != nil {
		c.judge(err)
		return
	}
	d.attempts, d.next = append(d.attempts, attempt{conn, carrier}), c.now+headStart
}

func (c *Client) endRound() {
	c.hangUp()
	c.dial.failures++
	c.dial.next = c.now + c.rest()
}

func (c *Client) pollAttempts(now time.Time) {
	d := &c.dial
	for i := 0; i < len(d.attempts) && c.err == nil; i++ {
		a := d.attempts[i]
		err := a.conn.Poll(now, deaf{})
		if err == nil {
			err = a.conn.Flush(now)
		}
		if err == nil && !a.conn.Connected() {
			continue
		}
		d.attempts = slices.Delete(d.attempts, i, i+1)
		if err == nil {
			c.hangUp()
			c.conn = a.conn
			d.first = a.carrier
			d.answer = nil
			d.parked = ""
			c.open(c.cfg.Carriers[a.carrier], a.conn.Send)
			return
		}
		c.chores.Go(a.conn.Close)
		c.judge(err)
		d.next = min(d.next, c.now)
		i--
	}
}

func (c *Client) askLobby() {
	d := &c.dial
	if d.answer != nil || c.now < d.askAt || !c.hasLobby() {
		return
	}
	reply := make(chan answer, 1)
	lobby := Lobby{URL: c.seat.Server, Network: c.cfg.Network}
	old := c.seat
	d.answer = reply
	c.chores.Go(func() {
		ctx, cancel := context.WithTimeout(c.ctx, askPatience)
		defer cancel()
		seat, err := lobby.renewSeat(ctx, old)
		if err == nil {
			_, err = seat.Credentials()
		}
		reply <- answer{seat, err}
	})
}

func (c *Client) hearLobby() {
	d := &c.dial
	var a answer
	select {
	case a = <-d.answer:
	default:
		return
	}
	d.answer = nil
	d.askAt = c.now + c.rest()
	refusal, refused := errors.AsType[*api.Error](a.err)
	closed, _ := errors.AsType[*transport.Closed](d.cause)
	// A room that is on its way to another server gets there in a moment, and only the lobby will know.
	if closed == nil || closed.Reason != transport.Moved && closed.Reason != transport.NoRoom {
		d.askAt += askEvery
	}
	switch {
	case a.err == nil:
		// A handshake that may be nearly over is not given up for a ticket that is merely newer.
		void := closed != nil && (closed.Reason == transport.TicketExpired || closed.Reason == transport.BadTicket)
		if void || !reflect.DeepEqual(a.seat.Endpoints, c.seat.Endpoints) {
			c.hangUp()
			d.next, d.cause = c.now, nil
		}
		c.seat.Seat = a.seat.Seat
	case !refused:
	case refusal.Code == api.Parked:
		d.parked, d.parkedAt = refusal.Message, c.now
	case refusal.Code == api.NoMatch:
		c.err = &transport.Closed{Reason: transport.NoRoom, Detail: refusal.Message}
	case refusal.Code == api.Unauthorized, refusal.Code == api.Forbidden, refusal.Code == api.Banned:
		c.err = fmt.Errorf("the lobby refused the seat: %w", refusal)
	}
}
