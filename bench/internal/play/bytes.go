package play

import (
	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/tools/bandwidth"
	"github.com/tickhold/tickhold/transport/link"
)

// packetHeaders is the bytes of Ethernet (14), IPv4 (20) and UDP (8) before each payload.
const packetHeaders = 42

// spending is where one player's bytes go.
type spending struct {
	meter   bandwidth.Meter
	profile *bandwidth.Profile
}

func (p *player) startMeter() {
	p.spending.meter.Start(func() *layout.Game { return p.Match().Declaration })
}

// stopMeter shares out what the link carried, and so follows finish.
func (p *player) stopMeter() {
	before, after := p.link.before, p.link.after
	wire := bandwidth.Wire{Down: after.Down.Bytes - before.Down.Bytes, Up: after.Up.Bytes - before.Up.Bytes}
	if dropped(after.Down) > dropped(before.Down) {
		received := p.Stats().Traffic.BytesIn - p.before.Traffic.BytesIn
		wire.Lost = wire.Down - min(received, wire.Down)
	}
	p.spending.profile = p.spending.meter.Stop(p.network.trial.Duration, wire)
}

func dropped(c link.Counts) uint64 { return c.Lost + c.Cut + c.Overflowed + c.TooBig }

// addBytes gives each group its players' profile, and what they took of an Ethernet.
func (m *match) addBytes(groups []figure.Group) {
	for i := range groups {
		sum := new(bandwidth.Profile)
		var packets uint64
		for _, p := range m.players {
			if p.group == m.groups[i] {
				sum.Add(p.spending.profile)
				packets += p.link.after.Down.Packets - p.link.before.Down.Packets
			}
		}
		groups[i].Bandwidth = sum
		groups[i].Values.Ratio("down_wire_kb_per_s", (sum.Down.Bytes+packetHeaders*float64(packets))/1000, sum.PlayerSeconds)
	}
}
