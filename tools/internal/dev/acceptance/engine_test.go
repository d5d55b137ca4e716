package acceptance

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/link"
)

func carriers() []transport.Carrier {
	return []transport.Carrier{transport.UDP, transport.KCP, transport.QUIC, transport.WebTransport, transport.WebSocket}
}

func withDrift() rig.Options { return rig.Options{Games: []*sim.Game{drift.Game}} }

func onEveryCarrier(t *testing.T, o rig.Options, test func(t *testing.T, r *rigtest.Rig, carrier transport.Carrier)) {
	t.Helper()
	for _, carrier := range carriers() {
		t.Run(string(carrier), func(t *testing.T) {
			if testing.Short() && (carrier == transport.KCP || carrier == transport.WebTransport) {
				t.Skip("it shares nearly all its code with udp or quic")
			}
			o := o
			if o.Data != "" {
				o.Data = t.TempDir()
			}
			rigtest.Run(t, o, func(t *testing.T, r *rigtest.Rig) { test(t, r, carrier) })
		})
	}
}

// badLink takes its round trip and jitter in milliseconds, and its loss in percent.
func badLink(rtt, jitter time.Duration, loss float64) link.Config {
	return link.Symmetric(1, rtt*time.Millisecond, jitter*time.Millisecond, loss/100)
}

// wantClean checks that players are playing, and have had every frame right and every event once.
func wantClean(t *testing.T, players ...*rig.Player) {
	t.Helper()
	for i, p := range players {
		if s := p.Stats(); !p.Playing() || s.Mismatches > 0 || s.EventsLost > 0 || s.Frames == 0 {
			t.Errorf("player %d is %v (error: %v) with %+v", i, p.Status(), p.Err, s)
		}
		for n := 1; n < len(p.Events); n++ {
			if a, b := p.Events[n-1], p.Events[n]; a.Epoch == b.Epoch && b.Number != a.Number+1 {
				t.Errorf("player %d heard event %d after event %d", i, b.Number, a.Number)
			}
		}
	}
}

func wantClosed(t *testing.T, r *rigtest.Rig, p *rig.Player, within time.Duration, reason transport.Reason) {
	t.Helper()
	r.Until(within, func() bool { return p.Err != nil })
	if closed, ok := errors.AsType[*transport.Closed](p.Err); !ok || closed.Reason != reason {
		t.Errorf("after %v the client is %v with the error %v; want %v", within, p.Status(), p.Err, reason)
	}
}

func percentile[T cmp.Ordered](values []T, percent int) T {
	return slices.Sorted(slices.Values(values))[(len(values)-1)*percent/100]
}

// tap stands between a client and its carrier. down and up may change a message, or drop it by returning nil.
type tap struct {
	down, up func(msg []byte) []byte
	// conn is the latest connection.
	conn transport.Client
}

type tapped struct {
	transport.Client
	tap *tap
	to  transport.Receiver
}

func (t *tap) on(o rig.PlayerOptions) rig.PlayerOptions {
	o.Config.Dial = func(n transport.Network, e transport.Endpoint, c transport.Credentials) (_ transport.Client, err error) {
		t.conn, err = client.Dial(n, e, c)
		return &tapped{Client: t.conn, tap: t}, err
	}
	return o
}

func (t *tapped) Poll(now time.Time, r transport.Receiver) error {
	t.to = r
	return t.Client.Poll(now, t)
}

func (t *tapped) Receive(lane transport.Lane, msg []byte, at time.Time) {
	if t.tap.down != nil {
		msg = t.tap.down(slices.Clone(msg))
	}
	if msg != nil {
		t.to.Receive(lane, msg, at)
	}
}

func (t *tapped) Send(lane transport.Lane, msg []byte) error {
	if t.tap.up != nil {
		msg = t.tap.up(slices.Clone(msg))
	}
	if msg == nil {
		return nil
	}
	return t.Client.Send(lane, msg)
}

// openSpace is a drift map that no ship crosses, and in which all see each other. slowSpace is the same at 20 Hz.
const (
	openSpace = "{size: 1000, sight: 2000, orbs: 3}"
	slowSpace = "{size: 1000, sight: 2000, orbs: 3, tick_rate: 20}"
)

func ownShip(p *rig.Player) drift.Ship {
	return *rig.State[drift.State](p).Ships.Owned(sim.Seat(p.Match().Seat))
}

func flyEast(p *rig.Player, _ uint32) { p.Set(&drift.Input{Thrust: sim.Vec3{X: 1000}}) }

// chatter has a player say 0, 1, 2 and so on, a word every 100 ms, for as long as it is told to.
type chatter struct {
	r    *rigtest.Rig
	p    *rig.Player
	said int
}

func (c *chatter) talk(t *testing.T, d time.Duration) {
	t.Helper()
	for range d / (100 * time.Millisecond) {
		if err := c.p.Command(drift.Say{Text: strconv.Itoa(c.said)}); err != nil {
			t.Fatal(err)
		}
		c.said++
		c.r.Run(100 * time.Millisecond)
	}
}

// wantHeard checks that the players, one after another, heard each word once and in order.
func (c *chatter) wantHeard(t *testing.T, players ...*rig.Player) {
	t.Helper()
	var heard, want []string
	for _, p := range players {
		for _, said := range rig.Events[drift.Said](p) {
			heard = append(heard, said.Text)
		}
	}
	for i := range c.said {
		want = append(want, strconv.Itoa(i))
	}
	if !slices.Equal(heard, want) {
		t.Errorf("heard %v; want 0 to %d", heard, c.said-1)
	}
}
