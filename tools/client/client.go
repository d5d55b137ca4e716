// Package client plays one seat of a match. It connects, keeps its clock with the server's, sends inputs, predicts its
// own movement, interpolates everyone else's, and gets back in by itself after a lost link or a restarted server.
//
// A game loop calls SetInput, Poll and Draw. None of them blocks or, in steady state, allocates. The client knows no
// game: it works from the declaration that the server sends, and through the game's Go types if Config has them.
package client

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tickhold/tickhold/schema/delta"
	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/schema/recording"
	"github.com/tickhold/tickhold/schema/wire"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/transport"
)

// Errors of a Client's methods.
var (
	ErrNotPlaying = errors.New("the client is not in step with a server")
	ErrUntyped    = errors.New("the client was made without a Config.Game")
	// ErrMisfit is wrapped by the error of a client whose game cannot be paired with the server's.
	ErrMisfit = errors.New("this client does not fit the server's game")
)

const (
	// silence is how long a link may bring nothing before it counts as lost.
	silence = time.Second
	// welcomePatience is how long a Join may go unanswered. A connection that has stalled may work in one direction
	// only, and gets just resyncPatience and two round trips.
	welcomePatience = 5 * time.Second
	resyncPatience  = 1500 * time.Millisecond
	// joiningPoll is how often a client that is not playing wants to be polled.
	joiningPoll = 5 * time.Millisecond
)

// Client is one seat's end of a match. One goroutine owns it, and its hooks run on that goroutine, inside Poll.
type Client struct {
	conn   transport.Client // nil while dialling
	status Status
	err    error
	// Times are kept as durations since the first Poll, so that no wall clock matters.
	origin             time.Time
	now, polled, heard time.Duration
	// punctual is set if the caller has asked for Next since the latest Poll.
	punctual bool

	frames  *delta.Receiver
	arrived arrivals
	clock   clock
	inputs  inputs
	events  events
	stats   Stats
	rules   *rules
	record  *recording.Writer // or nil
	cfg     Config

	own     prediction
	screen  screen
	join    joining
	dial    dialling
	seat    Seat
	match   Match
	result  *sim.Result
	leaving bool

	// chores are the lobby's calls and the closing of old connections, which may block.
	chores sync.WaitGroup
	ctx    context.Context
	cancel context.CancelFunc
}

// Connect returns a client for a seat. It connects in the calls of Poll that follow. The caller must Close it.
func Connect(seat Seat, cfg Config) (*Client, error) {
	if _, err := seat.Credentials(); err != nil {
		return nil, err
	}
	if err := cfg.complete(&seat); err != nil {
		return nil, err
	}
	c := &Client{cfg: cfg, seat: seat}
	c.match.Epoch, c.arrived.newest, c.events.next = seat.Epoch, seat.Tick, seat.NextEvent
	c.ctx, c.cancel = context.WithCancel(context.Background())
	if cfg.Record != nil {
		c.record = recording.NewWriter(cfg.Record, recording.Client)
	}
	return c, nil
}

// Poll takes what has arrived, runs the hooks, and sends what is due. Call it once for each drawn frame, or at Next.
//
// It mends what can be mended, so an error is final and every later call repeats it. That is a *transport.Closed when
// the server ended the connection, as it does with transport.RoomEnded some time after the match.
func (c *Client) Poll(now time.Time) error {
	if c.err != nil {
		return c.err
	}
	if c.origin.IsZero() {
		c.origin = now
	}
	c.polled = c.now
	c.now = max(c.now, now.Sub(c.origin))
	if c.now-c.polled > silence {
		c.wake(now)
	}
	if c.conn == nil && c.err == nil {
		c.redial(now)
	}
	if c.conn != nil {
		c.converse(now)
	}
	c.punctual = false
	if c.err != nil {
		c.finish()
	}
	return c.err
}

// Next is the latest time for the next Poll that delays nothing which the client sends. A client whose caller does not
// ask for it makes each input early enough for the usual time between polls.
func (c *Client) Next() time.Time {
	c.punctual = true
	if c.status != Playing {
		return c.origin.Add(c.now + joiningPoll)
	}
	next := c.inputs.speakAt
	if c.plays() {
		next = min(next, c.clock.due(c.inputs.next))
	}
	return c.origin.Add(next)
}

func (c *Client) converse(now time.Time) {
	conn := c.conn
	err := conn.Poll(now, (*receiver)(c))
	if err == nil && c.err == nil {
		if c.status == Playing {
			c.clock.slew(c.now-c.polled, c.lossy())
			c.watchEvents()
		}
		if c.status == Playing {
			c.speak()
		}
		err = conn.Flush(now)
	}
	switch {
	case c.err != nil:
	case err != nil:
		c.lose(err)
	case c.status == Playing && c.now-c.heard > silence:
		c.lose(&transport.Closed{Reason: transport.TimedOut, Detail: "nothing arrived for a second"})
	case c.status == Syncing && c.now-max(c.join.asked, c.join.wait.told) > c.welcomeTime():
		c.dial.first++
		c.lose(&transport.Closed{Reason: transport.TimedOut, Detail: "the server sent no welcome"})
	}
}

func (c *Client) welcomeTime() time.Duration {
	if !c.join.fresh && c.join.failures == 0 && c.join.wait.Delay == 0 {
		return resyncPatience + 2*min(c.clock.rtt, time.Second)
	}
	return welcomePatience
}

// wake deals with a program that was suspended. What waits in its socket is stale, but may end with the server's reason.
func (c *Client) wake(now time.Time) {
	c.dial.began += c.now - c.polled
	if c.conn == nil {
		return
	}
	err := c.conn.Poll(now, deaf{})
	if err == nil {
		err = &transport.Closed{Reason: transport.TimedOut, Detail: "the client was not polled for over a second"}
	}
	c.lose(err)
}

type deaf struct{}

func (deaf) Receive(transport.Lane, []byte, time.Time) {}

// receiver keeps Receive out of the Client's methods.
type receiver Client

func (r *receiver) Receive(_ transport.Lane, msg []byte, arrival time.Time) {
	c := (*Client)(r)
	if c.err != nil {
		return
	}
	// A carrier may read another clock than the caller's.
	at := min(max(arrival.Sub(c.origin), c.polled), c.now)
	c.heard = at
	if c.cfg.Probes.Message != nil {
		c.cfg.Probes.Message(msg)
	}
	switch kind := wire.KindOf(msg); {
	case kind == wire.KindWelcome:
		c.welcomed(msg, at)
	case kind == wire.KindWait:
		c.takeWait(msg, at)
	case c.status != Playing:
		// The server sends again whatever the next Welcome does not cover.
	case kind == wire.KindFrame:
		c.takeFrame(msg, at)
	case kind == wire.KindEvents:
		if c.takeEvents(msg, at) != nil {
			c.resync(wire.Bundle)
		}
	case kind == wire.KindResync:
		c.resync(wire.Bundle)
	case kind == wire.KindRoster:
		c.takeRoster(msg)
	case kind == wire.KindResult:
		c.takeResult(msg)
	}
}

func (c *Client) enter(s Status, cause error) {
	if c.status == s {
		return
	}
	if c.status == Playing {
		c.join.lost = c.heard
	}
	c.status = s
	if c.cfg.Hooks.Status != nil {
		c.cfg.Hooks.Status(s, cause)
	}
}

func (c *Client) finish() {
	closed, _ := errors.AsType[*transport.Closed](c.err)
	if c.leaving && closed != nil && (closed.Reason == transport.Kicked || closed.Reason == transport.NoRoom) {
		// The server's goodbye was lost, and the client came back to find its seat gone.
		c.err = &transport.Closed{Reason: transport.Left}
	}
	c.hangUp()
	c.cancel()
	c.enter(Closed, c.err)
}

// Close frees the connection and waits for the client's goroutines. The seat is kept: see Leave. The error is that of
// Config.Record.
func (c *Client) Close() error {
	if c.err == nil {
		c.err = &transport.Closed{Reason: transport.Left}
	}
	c.finish()
	c.chores.Wait()
	if c.record != nil {
		return c.record.Flush()
	}
	return nil
}

// Leave gives the seat up for good, as soon as the server can be told. Poll returns an error once it has agreed.
func (c *Client) Leave() {
	c.leaving = true
	if c.status == Playing {
		c.inputs.speakAt = c.now
		// A full backlog means a dead link, and the next Welcome repeats this.
		_ = c.conn.Send(transport.Reliable, c.cfg.Shared.builder.Empty(wire.KindLeave))
	}
}

// Ready ends the wait that Config.Loading began.
func (c *Client) Ready() { c.cfg.Loading = false }

// Status is how the connection stands.
func (c *Client) Status() Status { return c.status }

// Match is what the server has said of the room. It is empty until the client first plays, and must not be changed.
func (c *Client) Match() *Match { return &c.match }

// Result is how the match ended, or nil.
func (c *Client) Result() *sim.Result { return c.result }

// View is the newest that the server has sent of each row, or nil before the first frame and after a failed step of
// recovery. It holds until the next Poll.
func (c *Client) View() *layout.View {
	if c.frames == nil {
		return nil
	}
	return c.frames.Shown()
}

// State gives a view, from View or Draw, as a pointer to the game's state type. That holds until State or Autopilot is
// next called on a client with the same Shared. It is nil for a nil view, and without a Config.Game.
func (c *Client) State(v *layout.View) any {
	if v == nil || c.rules == nil || c.rules.replica == nil {
		return nil
	}
	c.rules.replica.Load(v)
	return c.rules.replica.State()
}

// Phase is the room's phase in the newest view.
func (c *Client) Phase() sim.Phase {
	v := c.View()
	if v == nil || c.rules.phase == nil {
		return sim.Init
	}
	return sim.Phase(c.rules.phase.Value(v.Row(&v.Game.Tables[0], 0)))
}
