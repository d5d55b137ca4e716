package play

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/transport"
)

// match is a trial of the kind play.
type match struct {
	*network
	rig     *rig.Rig
	groups  []*feelings
	players []*player
}

func playMatches(n *network, p Place) ([]figure.Group, error) {
	game, err := n.trial.FindGame(p.Games)
	if err != nil {
		return nil, err
	}
	r, err := rig.Start(rig.Options{
		Games: p.Games, Data: p.Scratch, Network: n.host, Settle: p.Settle, Quiet: true, Past: pastKept(n.trial.Rooms),
		Config: func(c *server.Config) {
			c.HTTP = httpAddress
			c.UDP = udpAddress
			c.QUIC = quicAddress
			c.Admin = ""
			c.Log.ChannelMB = 0
			c.Journal.Sync = time.Hour // the journal is only read back, and need not outlast a crash
		},
		Server: func(o *server.Options) { o.Network = n.host },
	})
	if err != nil {
		return nil, err
	}
	m := &match{network: n, rig: r}
	for range n.trial.Groups {
		m.groups = append(m.groups, newFeelings(n.trial.Duration, game.Layout()))
	}
	var resends float64
	if err = m.seat(); err == nil {
		resends = m.play()
	}
	if err = errors.Join(err, r.Close()); err == nil {
		err = m.readJournals(p.Scratch)
	}
	if err != nil {
		return nil, err
	}
	var groups []figure.Group
	for i, f := range m.groups {
		v := f.values(n.trial)
		n.cost(v, f.links, float64(n.trial.TickRate), float64(n.trial.TickRate))
		n.resends(v, resends)
		groups = append(groups, figure.Group{Name: n.trial.Groups[i].Name, Values: v, Curve: f.curve()})
	}
	m.addBytes(groups)
	return groups, nil
}

// seat opens the rooms, and connects their players at seeded moments, so that screens are out of step with the ticks.
func (m *match) seat() error {
	t := m.trial
	var rooms [][]client.Seat
	for i := range t.Rooms {
		seats, err := m.rig.Open(rig.Room{
			ID: fmt.Sprint("bench-", i), Game: t.Game, Map: t.Map, Settings: t.Settings, Seats: t.Players,
			Seed: t.Seed<<20 + uint64(i) + 1,
		})
		if err != nil {
			return err
		}
		rooms = append(rooms, seats)
	}
	m.begin()
	for seat := range t.Players {
		m.rig.Run(time.Duration(1 + m.random.Int64N(int64(2*time.Second)/int64(t.FPS))))
		for _, seats := range rooms {
			p := newPlayer(m.network, m.rig, seats[seat], m.groups[t.GroupOf[seat]])
			// No screen keeps exactly in step with a server, and one that did would flatter the delays.
			fps := t.FPS + seat/2%2*2 - 1
			var err error
			p.Player, err = m.rig.Connect(seats[seat], rig.PlayerOptions{
				Carrier: transport.Carrier(t.Carrier), Autopilot: true, FPS: fps, Config: p.config(), Drew: p.drew,
			})
			if err != nil {
				return err
			}
			m.players = append(m.players, p)
		}
	}
	return nil
}

// play runs the warm-up and the measured time, and counts the resends in that.
func (m *match) play() (resends float64) {
	m.rig.Run(time.Until(m.start))
	for _, p := range m.players {
		p.link.before = p.link.stats()
		p.before = p.Stats()
		p.startMeter()
	}
	resends -= m.resent()
	m.rig.Run(time.Until(m.end))
	for _, p := range m.players {
		p.finish()
		p.stopMeter()
	}
	return resends + m.resent()
}

func (m *match) resent() float64 {
	count, _ := m.rig.Metric("tickhold_resends_total") // the server is running
	for _, p := range m.players {
		count += float64(p.Stats().Traffic.Resends)
	}
	return cmp.Or(m.tcpResends(), count)
}
