// Package rigtest runs a rig in a test, on a simulated clock. Its methods fail the test where the rig's return an error.
package rigtest

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/transport"
)

// joinLimit is how long Play and Join wait for their players. It has room for the spectators' usual delay.
const joinLimit = 50 * time.Second

// Rig is a rig that belongs to a test.
type Rig struct {
	*rig.Rig
	t testing.TB
}

// Run starts a rig, calls test and closes the rig. Time is simulated, unless Options.Network is transport.OS.
func Run(t *testing.T, o rig.Options, test func(t *testing.T, r *Rig)) {
	t.Helper()
	if _, direct := o.Network.(transport.OS); direct {
		test(t, Start(t, o))
		return
	}
	synctest.Test(t, func(t *testing.T) {
		o.Settle = synctest.Wait
		test(t, Start(t, o))
	})
}

// Start is for a test that makes its own synctest bubble, or wants none. The rig is closed when the test ends.
func Start(t testing.TB, o rig.Options) *Rig {
	t.Helper()
	inner, err := rig.Start(o)
	r := &Rig{inner, t}
	r.check(err)
	t.Cleanup(func() {
		if err := inner.Close(); err != nil {
			t.Error(err)
		}
		if o.Settle != nil {
			// A bubble must not end while last words are still on their way.
			time.Sleep(time.Minute)
		}
	})
	return r
}

func (r *Rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Play opens a room, connects a player to each of its seats, and runs until all play.
func (r *Rig) Play(room rig.Room, o rig.PlayerOptions) (players []*rig.Player) {
	r.t.Helper()
	for _, seat := range r.Open(room) {
		players = append(players, r.Connect(seat, o))
	}
	r.AwaitPlaying(joinLimit, players...)
	return players
}

// Join connects a player and runs until it plays.
func (r *Rig) Join(seat client.Seat, o rig.PlayerOptions) *rig.Player {
	r.t.Helper()
	p := r.Connect(seat, o)
	r.AwaitPlaying(joinLimit, p)
	return p
}

// AwaitPlaying runs until all the players play.
func (r *Rig) AwaitPlaying(limit time.Duration, players ...*rig.Player) {
	r.t.Helper()
	waits := func(p *rig.Player) bool { return !p.Playing() && p.Err == nil }
	r.Until(limit, func() bool { return !slices.ContainsFunc(players, waits) })
	for _, p := range players {
		if !p.Playing() {
			r.t.Fatalf("seat %d is %v, not playing, within %v (error: %v)", p.Seat().Seat.Seat, p.Status(), limit, p.Err)
		}
	}
}

// Await runs until done reports true. what names that in the failure, if the limit passes first.
func (r *Rig) Await(what string, limit time.Duration, done func() bool) {
	r.t.Helper()
	if !r.Until(limit, done) {
		r.t.Fatalf("waited %v in vain for %s", limit, what)
	}
}

// Open is rig.Rig.Open.
func (r *Rig) Open(room rig.Room) []client.Seat {
	r.t.Helper()
	seats, err := r.Rig.Open(room)
	r.check(err)
	return seats
}

// Add is rig.Rig.Add.
func (r *Rig) Add(room string, e api.Entrant) client.Seat {
	r.t.Helper()
	seat, err := r.Rig.Add(room, e)
	r.check(err)
	return seat
}

// Connect is rig.Rig.Connect.
func (r *Rig) Connect(seat client.Seat, o rig.PlayerOptions) *rig.Player {
	r.t.Helper()
	p, err := r.Rig.Connect(seat, o)
	r.check(err)
	return p
}

// Call is rig.Rig.Call.
func (r *Rig) Call(method, path string, body, reply any) {
	r.t.Helper()
	r.check(r.Rig.Call(method, path, body, reply))
}

// Metric is rig.Rig.Metric.
func (r *Rig) Metric(name string, labels ...string) float64 {
	r.t.Helper()
	sum, err := r.Rig.Metric(name, labels...)
	r.check(err)
	return sum
}

// Stop is rig.Rig.Stop.
func (r *Rig) Stop() { r.t.Helper(); r.check(r.Rig.Stop()) }

// Crash is rig.Rig.Crash.
func (r *Rig) Crash() { r.t.Helper(); r.check(r.Rig.Crash()) }

// Resume is rig.Rig.Resume.
func (r *Rig) Resume() { r.t.Helper(); r.check(r.Rig.Resume()) }

// Restart is rig.Rig.Restart.
func (r *Rig) Restart() { r.t.Helper(); r.check(r.Rig.Restart()) }
