package badrooms

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
	"github.com/tickhold/tickhold/transport"
)

const apiKey = "a-key-that-is-long-enough-for-the-studio"

func TestAFullRoomTakesOneInThePlaceOfOneJustKicked(t *testing.T) {
	rigtest.Run(t, rig.Options{Games: []*sim.Game{drift.Game}}, func(t *testing.T, r *rigtest.Rig) {
		var roster []api.Entrant
		for i := range 32 {
			roster = append(roster, api.Entrant{Account: fmt.Sprint("p", i)})
		}
		seats := r.Open(rig.Room{ID: "full", Seats: 32, Roster: roster, Settings: "{tick_rate: 20, seats: 32}"})
		for _, seat := range seats[:5] {
			r.Call("DELETE", "/studio/rooms/full/seats/"+seat.Account, nil, nil)
			r.Join(r.Add("full", api.Entrant{}), rig.PlayerOptions{})
		}
	})
}

func TestAKickedSpectatorStaysOutAfterARestart(t *testing.T) {
	for name, restart := range map[string]func(*rigtest.Rig){
		"deploy": (*rigtest.Rig).Restart,
		"crash": func(r *rigtest.Rig) {
			r.Run(time.Second)
			r.Crash()
			r.Resume()
		},
	} {
		rigtest.Run(t, rig.Options{Games: []*sim.Game{drift.Game}, Data: t.TempDir()}, func(t *testing.T, r *rigtest.Rig) {
			r.Open(rig.Room{ID: "show", Roster: []api.Entrant{}, Bots: true})
			kicked := r.Add("show", api.Entrant{Account: "eve", Spectator: true})
			other := r.Add("show", api.Entrant{Account: "ada", Spectator: true})
			r.Call("DELETE", "/studio/rooms/show/seats/"+kicked.Account, nil, nil)
			restart(r)
			eve := r.Connect(kicked, rig.PlayerOptions{})
			r.Join(other, rig.PlayerOptions{})
			r.Run(time.Second)
			if why, ok := errors.AsType[*transport.Closed](eve.Err); !ok || why.Reason != transport.Kicked {
				t.Errorf("after a %s the one who was kicked has %v", name, eve.Err)
			}
		})
	}
}
