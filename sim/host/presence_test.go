package host_test

import (
	"testing"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/host"
)

func TestNoticesChangeWhoPlaysASeat(t *testing.T) {
	for _, c := range []struct {
		was    sim.Presence
		notice sim.Notice
		dropIn bool
		want   sim.Presence
	}{
		{sim.Empty, sim.Notice{Kind: sim.Joined}, true, sim.Loading},
		{sim.Empty, sim.Notice{Kind: sim.Joined, Player: sim.Player{Bot: true}}, true, sim.Bot},
		{sim.Loading, sim.Notice{Kind: sim.Loaded}, false, sim.Playing},
		{sim.Playing, sim.Notice{Kind: sim.Dropped}, false, sim.Away},
		{sim.Away, sim.Notice{Kind: sim.Left}, false, sim.Bot},
		{sim.Away, sim.Notice{Kind: sim.Left}, true, sim.Empty},
		{sim.Away, sim.Notice{Kind: sim.Commanded}, false, sim.Away},
	} {
		if got := host.NextPresence(c.was, &c.notice, c.dropIn); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
