// Package play runs the trials that measure what players feel: a server and its clients in one process, each client on
// a link of its own. On the simulated path that is inside a testing/synctest bubble; on the others, inside a network
// namespace. It names no game.
package play

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/bench/internal/tunnel"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/conditions"
	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/link"
)

// Place is where a trial runs.
type Place struct {
	Games []*sim.Game
	// Scratch is an empty folder.
	Scratch string
	// Settle is synctest.Wait on the simulated path, and nil on the others.
	Settle func()
}

// Run runs a trial of the kind play or packets, whose path is not auto.
func Run(t *scenario.Trial, p Place) (figure.Outcome, error) {
	n := &network{trial: t, random: rand.New(rand.NewPCG(t.Seed, 0)), host: link.NewMemory().Host(tunnel.Home)}
	if t.Path == scenario.Proxy {
		return runContest(n, p)
	}
	if t.Path != scenario.Simulated {
		var err error
		if n.tunnel, err = tunnel.Open(); err != nil {
			return figure.Outcome{}, err
		}
		defer n.tunnel.Close()
		n.host = transport.OS{}
	}
	if cfg := conditions.Config(0, &t.Network); t.Path == scenario.Nftables {
		if err := n.tunnel.Drop(cfg.Up.Loss, cfg.Down.Loss); err != nil {
			return figure.Outcome{}, err
		}
	}
	run := playMatches
	if t.Kind == scenario.Packets {
		run = sendPackets
	}
	stop := func() []string { return nil }
	if n.tunnel != nil {
		stop = watchLateness()
	}
	groups, err := run(n, p)
	for i := range groups {
		groups[i].BandwidthChanges = bandwidthChanges(conditions.Config(0, &t.Network, &t.Groups[i].Network))
	}
	return figure.Outcome{Path: n.label(), Groups: groups, Notes: stop()}, err
}

func bandwidthChanges(cfg link.Config) bool {
	return slices.ContainsFunc(cfg.Changes, func(c link.Change) bool {
		return c.Up.Bandwidth != cfg.Up.Bandwidth || c.Down.Bandwidth != cfg.Down.Bandwidth
	})
}

// watchLateness notices a machine that is too busy to keep time. stop gives a note if it was.
func watchLateness() (stop func() []string) {
	const nap, tolerated = 10 * time.Millisecond, 5 * time.Millisecond
	var late samples
	var stopping atomic.Bool
	var watching sync.WaitGroup
	watching.Go(func() {
		for len(late) == 0 || !stopping.Load() {
			began := time.Now()
			time.Sleep(nap)
			late.add(time.Since(began) - nap)
		}
	})
	return func() []string {
		stopping.Store(true)
		watching.Wait()
		if figure.Percentile(late, 95) <= millis(tolerated) {
			return nil
		}
		return []string{"the machine was too busy to keep time, so the delays are overstated; run it again alone, or with --jobs 1"}
	}
}

// The server's addresses, on every path.
const (
	httpAddress = tunnel.Home + ":7700"
	udpAddress  = tunnel.Home + ":7701"
	quicAddress = tunnel.Home + ":7702"
)

// network gives each player a link, on either kind of path.
type network struct {
	trial  *scenario.Trial
	random *rand.Rand
	host   transport.Network
	tunnel *tunnel.Tunnel
	// The trial measures from start to end.
	start, end time.Time
}

func (n *network) label() string {
	switch {
	case n.trial.Carrier != string(transport.WebSocket):
		return n.trial.Path
	case n.tunnel == nil:
		return "simulated, " + figure.StallModel
	}
	return n.trial.Path + ", TCP " + n.tunnel.TCP()
}

// begin starts the warm-up.
func (n *network) begin() {
	n.start = time.Now().Add(n.trial.Warmup)
	n.end = n.start.Add(n.trial.Duration)
}

func (n *network) measures(at time.Time) bool { return !at.Before(n.start) && at.Before(n.end) }

// access is one player's link.
type access struct {
	dial    transport.Dialer
	stats   func() link.Stats
	outages []link.Outage
	// before and after are its counts when the trial began and ceased to measure.
	before, after link.Stats
}

func (n *network) add(seat int) *access {
	t := n.trial
	cfg := conditions.Config(n.random.Uint64(), &t.Network, &t.Groups[t.GroupOf[seat]].Network)
	cfg.After = time.Until(n.start)
	if t.Path == scenario.Nftables {
		cfg.Up.Loss, cfg.Down.Loss = 0, 0
	}
	a := &access{outages: cfg.Outages}
	if n.tunnel == nil {
		l := link.New(n.host, cfg)
		a.stats = l.Stats
		a.dial = func(_ transport.Network, e transport.Endpoint, c transport.Credentials) (transport.Client, error) {
			return client.Dial(l, e, c)
		}
		return a
	}
	address := n.tunnel.Add(cfg)
	a.stats = func() link.Stats { return n.tunnel.Stats(address) }
	a.dial = func(_ transport.Network, e transport.Endpoint, c transport.Credentials) (transport.Client, error) {
		e.Address = strings.Replace(e.Address, tunnel.Home, address.String(), 1)
		return client.Dial(n.host, e, c)
	}
	return a
}

// tcpResends counts those that the carrier cannot see.
func (n *network) tcpResends() float64 {
	if n.tunnel == nil {
		return 0
	}
	return float64(n.tunnel.Resends())
}

// cost sets the figures of what some links carried. A game has upRate and downRate ticks a second.
func (n *network) cost(v figure.Values, links []*access, upRate, downRate float64) {
	var up, down link.Counts
	for _, a := range links {
		up.Bytes += a.after.Up.Bytes - a.before.Up.Bytes
		up.Packets += a.after.Up.Packets - a.before.Up.Packets
		down.Bytes += a.after.Down.Bytes - a.before.Down.Bytes
		down.Packets += a.after.Down.Packets - a.before.Down.Packets
	}
	seconds := n.trial.Duration.Seconds() * float64(len(links))
	v.Ratio("up_bytes_per_tick", float64(up.Bytes), seconds*upRate)
	v.Ratio("down_bytes_per_tick", float64(down.Bytes), seconds*downRate)
	v.Ratio("up_packets_per_s", float64(up.Packets), seconds)
	v.Ratio("down_packets_per_s", float64(down.Packets), seconds)
}

// resends sets that figure, which is over all groups. QUIC does not count them, and the stall model has none.
func (n *network) resends(v figure.Values, count float64) {
	if c := transport.Carrier(n.trial.Carrier); c == transport.UDP || c == transport.KCP || c == transport.WebSocket && n.tunnel != nil {
		v.Ratio("resends_per_s", count, n.trial.Duration.Seconds()*float64(n.trial.Connections))
	}
}

// samples are the values of one figure, in milliseconds if they are times.
type samples []float64

func (s *samples) add(d time.Duration) { *s = append(*s, millis(d)) }

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
