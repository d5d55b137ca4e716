package badrooms

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
	"github.com/tickhold/tickhold/transport"
)

var goodRoom = rig.Room{ID: "good", Seats: 2, Settings: "tick_rate: 20"}

func stepping(takes func(tick uint32) time.Duration) rig.Options {
	return rig.Options{Games: []*sim.Game{game(func(where string, tick uint32) {
		if where == "Step" {
			time.Sleep(takes(tick))
		}
	})}}
}

func stateOf(r *rigtest.Rig, room string) api.MatchState {
	var match api.Match
	r.Call("GET", "/studio/matches/"+room, nil, &match)
	return match.State
}

func TestARoomWhoseStepTakes200msIsNamedAndClosed(t *testing.T) {
	rigtest.Run(t, stepping(func(uint32) time.Duration { return 200 * time.Millisecond }), func(t *testing.T, r *rigtest.Rig) {
		players := r.Play(goodRoom, rig.PlayerOptions{})
		r.Call("POST", "/studio/rooms", badRoom, nil)
		r.Run(2500 * time.Millisecond)
		if busy := r.Metric("tickhold_room_busy_ratio", "room", "bad"); busy < 0.8 {
			t.Errorf("its cost is listed as %v", busy)
		}
		r.Run(2500 * time.Millisecond)
		before := players[0].Stats().Frames
		r.Run(10 * time.Second)
		if frames := players[0].Stats().Frames - before; frames < 190 {
			t.Errorf("its neighbour applied %d frames of 200", frames)
		}
		named := 0
		for _, line := range r.Logs("") {
			if line.ContextMap()["room"] == "bad" && line.ContextMap()["game"] == "drift" && line.Level > 0 {
				named++
			}
		}
		if got := stateOf(r, "bad"); got != api.Failed || named != 2 {
			t.Errorf("it is %s, and was named %d times", got, named)
		}
	})
}

func TestARoomThatIsHeavyOrSlowOnceGoesOn(t *testing.T) {
	for name, takes := range map[string]func(uint32) time.Duration{
		"heavy": func(uint32) time.Duration { return 90 * time.Millisecond },
		"slow once": func(tick uint32) time.Duration {
			if tick == 20 {
				return 3500 * time.Millisecond
			}
			return 0
		},
	} {
		rigtest.Run(t, stepping(takes), func(t *testing.T, r *rigtest.Rig) {
			r.Call("POST", "/studio/rooms", badRoom, nil)
			r.Run(30 * time.Second)
			if r.Metric("tickhold_rooms") != 1 {
				t.Errorf("%s: it is closed", name)
			}
			if caughtUp := r.Metric("tickhold_ticks_caught_up_total"); caughtUp > 0 {
				t.Errorf("%s: it caught up %v ticks", name, caughtUp)
			}
		})
	}
}

func TestTheTopListHasTenRooms(t *testing.T) {
	rigtest.Run(t, stepping(func(uint32) time.Duration { return 10 * time.Millisecond }), func(t *testing.T, r *rigtest.Rig) {
		for i := range 12 {
			r.Open(rig.Room{ID: fmt.Sprint("a", i), Seats: 1})
		}
		r.Call("POST", "/studio/rooms", badRoom, nil)
		r.Run(3 * time.Second)
		families, _ := r.Server.Metrics().Gather()
		for _, family := range families {
			if family.GetName() == "tickhold_room_busy_ratio" && len(family.Metric) != 10 {
				t.Errorf("it has %d", len(family.Metric))
			}
		}
		if busy := r.Metric("tickhold_room_busy_ratio", "room", "bad"); busy < 0.18 || busy > 0.22 {
			t.Errorf("10 ms at 20 Hz are listed as %v", busy)
		}
	})
}

func TestAShardThatStoodStillTimesNoOneOut(t *testing.T) {
	for _, carrier := range []transport.Carrier{transport.UDP, transport.KCP, transport.QUIC, transport.WebTransport, transport.WebSocket} {
		o := stepping(func(tick uint32) time.Duration {
			if tick == 1 {
				return 3500 * time.Millisecond
			}
			return 0
		})
		o.Config = func(c *server.Config) { c.Limits.Abandoned = 3 * time.Second }
		rigtest.Run(t, o, func(t *testing.T, r *rigtest.Rig) {
			seats := r.Open(goodRoom)
			r.Call("POST", "/studio/rooms", badRoom, nil)
			r.Run(4 * time.Second)
			r.Join(seats[0], rig.PlayerOptions{Carrier: carrier})
		})
	}
}

func TestTinyLimitsSpareARestoredRoomForAMinute(t *testing.T) {
	limit := time.Hour
	o := rig.Options{Games: []*sim.Game{drift.Game}, Data: t.TempDir(), Config: func(c *server.Config) {
		c.Dev = false
		c.APIKeys = []string{apiKey}
		c.Limits.Abandoned = limit
		c.Limits.Idle = limit
	}}
	rigtest.Run(t, o, func(t *testing.T, r *rigtest.Rig) {
		r.Lobby.Token = apiKey
		idler := r.Play(goodRoom, rig.PlayerOptions{})[0]
		r.Open(rig.Room{ID: "empty"})
		limit = time.Millisecond
		r.Restart()
		r.Run(59 * time.Second)
		if rooms := r.Metric("tickhold_rooms"); rooms != 2 || !idler.Playing() {
			t.Errorf("%v rooms are left, and the idle player has %v", rooms, idler.Err)
		}
		r.Run(3 * time.Second)
		if rooms := r.Metric("tickhold_rooms"); rooms != 0 || idler.Err == nil {
			t.Errorf("after the minute %v rooms are left, and the idle player has %v", rooms, idler.Err)
		}
	})
}
