package acceptance

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/schema/wire"
	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/domination"
	"github.com/tickhold/tickhold/sim/moba"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
	"github.com/tickhold/tickhold/transport"
)

// arena is a server as strangers find it, without --dev.
type arena struct {
	*rigtest.Rig
	t *testing.T
}

func inArena(t *testing.T, test func(t *testing.T, a arena)) {
	const key = "the-studio-key-of-the-spectators-tests"
	o := rig.Options{Games: []*sim.Game{moba.Game, domination.Game, drift.Game}, Data: t.TempDir(), Config: func(c *server.Config) {
		c.Dev = false
		c.APIKeys = []string{key}
		c.Login.Guests = true
		c.Limits.Idle = 0
	}}
	rigtest.Run(t, o, func(t *testing.T, r *rigtest.Rig) {
		r.Lobby.Token = key
		test(t, arena{r, t})
	})
}

// show opens the listed room "show", and plays a seat of it for each of people.
func (a arena) show(game, settings string, people int) (players []*rig.Player) {
	room := api.NewRoom{ID: "show", Game: game, Listed: true, Bots: true, Seed: 1, Roster: make([]api.Entrant, people)}
	if settings != "" {
		room.Settings = []byte(settings)
	}
	var seats []client.Seat
	var err error
	a.While(func() { _, seats, err = a.Lobby.Open(a.t.Context(), room) })
	if err != nil {
		a.t.Fatal(err)
	}
	for _, seat := range seats {
		players = append(players, a.Join(seat, rig.PlayerOptions{Autopilot: true}))
	}
	return players
}

// watch connects a new guest as a spectator.
func (a arena) watch(carriers ...transport.Carrier) *rig.Player {
	a.t.Helper()
	guest := client.Lobby{URL: a.Lobby.URL, Network: a.Network}
	var seat client.Seat
	var err error
	a.While(func() {
		if _, err = guest.Guest(a.t.Context(), "Eve"); err == nil {
			seat, err = guest.Spectate(a.t.Context(), "show")
		}
	})
	if err != nil {
		a.t.Fatal(err)
	}
	return a.Connect(seat, rig.PlayerOptions{Config: client.Config{Carriers: carriers}})
}

func (a arena) rooms(path string) []api.Room {
	var list api.Rooms
	a.Run(time.Second)
	a.Call("GET", path, nil, &list)
	return list.Rooms
}

// behind fails unless a spectator's picture is so late, or at most half a second more.
func (a arena) behind(spectator, player *rig.Player, want time.Duration) {
	a.t.Helper()
	if !spectator.Playing() {
		a.t.Fatalf("the spectator is %v: %v", spectator.Status(), spectator.Err)
	}
	tick := time.Second / time.Duration(player.Match().TickRate)
	got := time.Duration(player.View().Tick-spectator.View().Tick) * tick
	if got < want-tick || got > want+time.Second/2 {
		a.t.Errorf("the spectator is %v behind; want %v", got, want)
	}
}

func TestSpectatorsOfPeopleUnderFogAre30SecondsLateUnlessTheMapSaysOtherwise(t *testing.T) {
	for _, c := range []struct {
		game, settings string
		want           time.Duration
	}{
		{"moba", "", 30 * time.Second},
		{"domination", "", 30 * time.Second},
		{"drift", "", 30 * time.Second},
		{"moba", `"spectator_delay: 70s"`, 70 * time.Second},
		{"domination", `"network: {spectator_delay: 2s}"`, 2 * time.Second},
	} {
		t.Run(c.game+c.settings, func(t *testing.T) {
			inArena(t, func(t *testing.T, a arena) {
				player, spectator := a.show(c.game, c.settings, 1)[0], a.watch()
				a.Run(c.want + 10*time.Second)
				a.behind(spectator, player, c.want)
				if s := spectator.Stats(); s.Frames < 90 || s.Mismatches+s.Recoveries+s.EventsLost > 0 {
					t.Errorf("the spectator's figures are %+v", s)
				}
				public, own := a.rooms("/rooms")[0], a.rooms("/studio/rooms")[0]
				if hidden := public.Summary == ""; hidden != (c.want > 2*time.Second) || own.Summary == "" || public.SpectatorDelay != c.want.Seconds() {
					t.Errorf("anyone is told %+v, and the studio %+v", public, own)
				}
			})
		})
	}
}

func TestTheFirstSpectatorWaitsOnOneConnectionAndCanSayWhy(t *testing.T) {
	for _, carrier := range []transport.Carrier{transport.UDP, transport.KCP, transport.QUIC, transport.WebTransport, transport.WebSocket} {
		t.Run(string(carrier), func(t *testing.T) {
			inArena(t, func(t *testing.T, a arena) {
				player, spectator := a.show("domination", `"network: {spectator_delay: 45s}"`, 1)[0], a.watch(carrier)
				a.Run(time.Second)
				for left := 44 * time.Second; left > 0; left -= time.Second {
					wait, ok := spectator.Waiting()
					if !ok || wait.Delay != 45*time.Second || (wait.Left-left).Abs() > time.Second || spectator.View() != nil {
						t.Fatalf("with %v left it is %v, and was told %+v", left, spectator.Status(), wait)
					}
					a.Run(time.Second)
				}
				a.Run(time.Second)
				a.behind(spectator, player, 45*time.Second)
				if _, waiting := spectator.Waiting(); waiting || spectator.Stats().RTT > 100*time.Millisecond {
					t.Errorf("it still waits, or took the wait for a round trip of %v", spectator.Stats().RTT)
				}
			})
		})
	}
}

func TestBotsAreWatchedAtOnceUntilAPersonDropsIn(t *testing.T) {
	inArena(t, func(t *testing.T, a arena) {
		a.show("moba", "", 0)
		spectator := a.watch()
		a.AwaitPlaying(500*time.Millisecond, spectator)
		if a.rooms("/rooms")[0].Summary == "" {
			t.Error("a match of bots has no summary")
		}
		a.Run(40 * time.Second)
		player := a.Join(a.Add("show", api.Entrant{Name: "Ada"}), rig.PlayerOptions{Autopilot: true})
		joined, newcomer := player.View().Tick, a.watch()
		a.Run(28 * time.Second)
		if _, waiting := spectator.Waiting(); !waiting || spectator.View().Tick >= joined || newcomer.View() != nil {
			t.Errorf("Ada came at tick %d, and a spectator is %v at %d", joined, spectator.Status(), spectator.View().Tick)
		}
		a.Run(10 * time.Second)
		a.behind(spectator, player, 30*time.Second)
		a.behind(newcomer, player, 30*time.Second)
		if s := spectator.Stats(); s.EventsLost+s.Reconnects+s.Mismatches > 0 {
			t.Errorf("the spectator's figures are %+v", s)
		}
	})
}

func TestTheRosterAndEventsAreAsLateAsThePicture(t *testing.T) {
	inArena(t, func(t *testing.T, a arena) {
		a.show("drift", "", 1)
		spectator := a.watch()
		a.Run(35 * time.Second)
		ada := a.Join(a.Add("show", api.Entrant{Name: "Ada"}), rig.PlayerOptions{})
		if err := ada.Command(drift.Say{Text: "here"}); err != nil {
			t.Fatal(err)
		}
		told := func(p *rig.Player) (listed, heard bool) {
			listed = slices.ContainsFunc(p.Match().Roster, func(m wire.Member) bool { return m.Name == "Ada" })
			return listed, len(rig.Events[drift.Said](p)) == 1
		}
		a.Run(28 * time.Second)
		newcomer := a.watch()
		a.AwaitPlaying(500*time.Millisecond, newcomer)
		for _, want := range []bool{false, true} {
			for _, p := range []*rig.Player{spectator, newcomer} {
				if listed, heard := told(p); listed != want || heard != want {
					t.Errorf("Ada is listed: %v, and was heard: %v; want %v", listed, heard, want)
				}
			}
			a.Run(3 * time.Second)
		}
	})
}

func TestADelayedMatchIsListedAndWatchedUntilItsPictureEnds(t *testing.T) {
	inArena(t, func(t *testing.T, a arena) {
		player := a.show("domination", `"match: {countdown: 0s, length: 40s, overtime: 0s, keep: 1s}"`, 1)[0]
		first := a.watch()
		a.Await("the end", time.Minute, func() bool { return player.Result() != nil })
		a.Run(5 * time.Second)
		if rooms := a.rooms("/rooms"); len(rooms) != 1 || rooms[0].Summary != "" {
			t.Fatalf("the list is %+v", rooms)
		}
		newcomer := a.watch()
		a.AwaitPlaying(time.Second, newcomer)
		a.Run(20 * time.Second)
		if newcomer.View().Tick != first.View().Tick || newcomer.Phase() == sim.End || newcomer.Result() != nil {
			t.Errorf("the newcomer is at tick %d in phase %v, and the first at %d", newcomer.View().Tick, newcomer.Phase(), first.View().Tick)
		}
		a.Await("the result", 5*time.Second, func() bool { return newcomer.Result() != nil && first.Result() != nil })
		if rooms := a.rooms("/rooms"); len(rooms) != 0 {
			t.Errorf("after the picture's end the list is %+v", rooms)
		}
		a.Run(5 * time.Second)
		if first.Err == nil || !strings.Contains(first.Err.Error(), "the match is over") {
			t.Errorf("the room did not close after its picture: %v", first.Err)
		}
	})
}

func TestSpectatorsAreAsLateAfterARestart(t *testing.T) {
	inArena(t, func(t *testing.T, a arena) {
		player, spectator := a.show("moba", "", 1)[0], a.watch()
		a.Run(35 * time.Second)
		a.Restart()
		a.Run(10 * time.Second)
		if _, waiting := spectator.Waiting(); !waiting {
			t.Errorf("the spectator is %v", spectator.Status())
		}
		a.Run(30 * time.Second)
		a.behind(spectator, player, 30*time.Second)
	})
}
