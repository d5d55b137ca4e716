package lobby_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/transport"
)

// harvest is a game in which only the autopilot reaps, one sheaf a tick, and people only sow. Team 0 wins when it is
// signalled. Its result has no ranks, and its report is each seat's data.
type (
	farmer struct {
		sim.Row
		Reaped, Sown int32
	}
	harvestState struct {
		Farmers sim.Table[farmer] `max:"8"`
	}
	harvestRules struct{ roster []sim.Player }
)

var harvest = sim.Define(sim.Spec{
	Name: "harvest", Version: "1", MaxSeats: 8, DefaultMap: "field",
	Rewards: []sim.Reward{{Stat: "reaped", Per: 1, Points: 1000}, {Stat: "sown", Per: 1, Points: 1}},
}, func(setup sim.Setup, _ *duelMap, s *harvestState) (*harvestRules, error) {
	for seat := range setup.Seats {
		s.Farmers.Spawn().Owner = sim.Seat(seat)
	}
	return &harvestRules{setup.Roster}, nil
})

func (*harvestRules) Visible(*harvestState, sim.Viewer, *sim.RowSet) {}
func (*harvestRules) Move(*farmer, duelInput)                        {}
func (*harvestRules) Autopilot(*harvestState, sim.Pilot) duelInput   { return duelInput{Parry: true} }

func (*harvestRules) Stats(s *harvestState, seat sim.Seat) map[string]int64 {
	f := s.Farmers.Owned(seat)
	return map[string]int64{"reaped": int64(f.Reaped), "sown": int64(f.Sown)}
}

func (r *harvestRules) Step(t *sim.Tick, s *harvestState, in []duelInput) {
	t.SetPhase(sim.Active)
	result := sim.Result{Winner: 0}
	for f := range s.Farmers.All() {
		if in[f.Owner].Parry {
			f.Reaped++
		} else if t.Presence(f.Owner) == sim.Playing {
			f.Sown++
		}
		result.Seats = append(result.Seats, sim.SeatResult{Seat: f.Owner, Stats: r.Stats(s, f.Owner)})
	}
	var said []string
	for _, p := range r.roster {
		said = append(said, fmt.Sprintf("%s %v", p.Data, p.DataFromPlayer))
	}
	result.Report = said
	for _, n := range t.Notices() {
		if n.Kind == sim.Signalled && n.Name == "bare" {
			t.End(sim.Result{Winner: 0})
		} else if n.Kind == sim.Signalled {
			t.End(result)
		}
	}
}

// pair opens a rated room for ada on team 0 and bob on team 1.
func (s *site) pair(game string) api.Opened {
	return s.open(api.NewRoom{Game: game, Rated: true, Roster: []api.Entrant{{Account: "ada"}, {Account: "bob"}}})
}

func (s *site) account(id string) api.Account {
	return get[api.Account](s.studio(), "GET /studio/accounts/"+id, nil)
}

// wantRatings takes 0 for an account that has none.
func (s *site) wantRatings(want map[string]int) {
	s.Helper()
	for id, rating := range want {
		got := 0
		if all := s.account(id).Ratings; len(all) > 0 {
			got = all[0].Rating
		}
		equal(s, "the rating of "+id, got, rating)
	}
}

func (s *site) playAll(d time.Duration, clients ...*client.Client) {
	s.Helper()
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		for _, c := range clients {
			s.must(c.Poll(time.Now()))
		}
	}
}

func abandonSoon(c *server.Config) { c.Limits.Abandoned = 20 * time.Second }

func TestALeaverTakesTheLossWhenNoOneStays(t *testing.T) {
	run(t, abandonSoon, func(s *site) {
		room := s.pair("duel")
		s.with(room.Seats[0].Rejoin).do("POST /match/leave", nil)
		time.Sleep(25 * time.Second)
		equal(s, "the state", get[api.Match](s.studio(), "GET /matches/"+room.Room, nil).State, api.Abandoned)
		s.wantRatings(map[string]int{"ada": 984, "bob": 0})
	})
}

func TestClosingTheClientIsLeavingUnlessAllAreCutOffAtOnce(t *testing.T) {
	for alone, rating := range map[time.Duration]int{10 * time.Second: 984, 0: 0} {
		t.Run(alone.String(), func(t *testing.T) {
			run(t, abandonSoon, func(s *site) {
				room := s.pair("duel")
				ada, bob := s.connect(room.Seats[0], transport.UDP), s.connect(room.Seats[1], transport.UDP)
				s.playAll(2*time.Second, ada, bob)
				ada.Close()
				s.playAll(alone, bob)
				bob.Close()
				time.Sleep(40 * time.Second)
				equal(s, "the state", get[api.Match](s.studio(), "GET /matches/"+room.Room, nil).State, api.Abandoned)
				s.wantRatings(map[string]int{"ada": rating, "bob": rating})
			})
		})
	}
}

func TestALeaverTakesTheLossWhenAnotherTakesTheSeat(t *testing.T) {
	run(t, nil, func(s *site) {
		room := s.pair("duel")
		s.with(room.Seats[0].Rejoin).do("POST /match/leave", nil)
		s.studio().do("POST /studio/rooms/"+room.Room+"/seats", api.Entrant{Account: "eve"})
		s.signal(room.Room, "blue")
		s.wantRatings(map[string]int{"ada": 984, "eve": 1016, "bob": 984})
	})
}

func TestOneWhoStaysAwayTakesTheLossThoughTheAutopilotWins(t *testing.T) {
	run(t, nil, func(s *site) {
		room := s.pair("duel")
		s.plays(s.connect(room.Seats[1], transport.UDP), 95*time.Second)
		s.signal(room.Room, "blue")
		s.wantRatings(map[string]int{"ada": 984})
		equal(s, "her points", s.account("ada").Points, 0)
	})
}

func TestAMatchThatEndsDuringAnOutageMakesNoLeavers(t *testing.T) {
	run(t, nil, func(s *site) {
		room := s.pair("duel")
		ada, bob := s.connect(room.Seats[0], transport.UDP), s.connect(room.Seats[1], transport.UDP)
		s.playAll(2*time.Second, ada, bob)
		time.Sleep(90 * time.Second)
		s.signal(room.Room, "blue")
		s.wantRatings(map[string]int{"ada": 1016, "bob": 984})
	})
}

func TestNoRatingAgainstBotsAlone(t *testing.T) {
	run(t, nil, func(s *site) {
		ada := s.guest("Ada")
		ada.queue(api.Queue{Bots: api.BotsNow})
		seat := ada.seat()
		s.signal(seat.Room, teamOf(seat))
		s.wantRatings(map[string]int{ada.account: 0})
		m := get[api.Match](ada, "GET /matches/"+seat.Room, nil)
		equal(s, "the state, and whether it was rated", fmt.Sprint(m.State, " ", m.Rated), "finished false")
	})
}

func TestRanksFollowFromTheWinner(t *testing.T) {
	run(t, nil, func(s *site) {
		s.signal(s.pair("harvest").Room, "bare")
		s.wantRatings(map[string]int{"ada": 1016, "bob": 984})
	})
}

func TestNoOneIsPaidForWhatTheAutopilotDid(t *testing.T) {
	dir := t.TempDir()
	run(t, func(c *server.Config) { c.Data = dir }, func(s *site) {
		room := s.pair("harvest")
		c := s.connect(room.Seats[0], transport.UDP)
		s.plays(c, 3*time.Second)
		c.Close()
		time.Sleep(5 * time.Second)
		s.restart()
		time.Sleep(5 * time.Second)
		s.plays(s.connect(room.Seats[0], transport.UDP), 3*time.Second)
		s.signal(room.Room, "end")
		ada := get[api.Match](s.studio(), "GET /matches/"+room.Room, nil).Players[0]
		// She sowed for about 6 s at 10 Hz.
		if ada.Stats["reaped"] < 80 || ada.Stats["sown"] < 50 || ada.Points != ada.Stats["sown"] {
			s.Errorf("she is paid %d for %v", ada.Points, ada.Stats)
		}
	})
}

func TestWithNoStatsMethodPayIsSharedOutByTime(t *testing.T) {
	run(t, nil, func(s *site) {
		room := s.pair("duel")
		// The autopilot stands in after 30 s, and plays 24 s of 28: six of the seven blows.
		time.Sleep(54 * time.Second)
		s.plays(s.connect(room.Seats[0], transport.UDP), 4*time.Second)
		s.signal(room.Room, "blue")
		ada := s.account("ada")
		equal(s, "her points and progress", fmt.Sprint(ada.Points, ada.Quests[0].Progress), "0 1")
	})
}

func TestAGameCanTellAPlayersDataFromTheStudios(t *testing.T) {
	run(t, nil, func(s *site) {
		said := func(room string) string {
			s.signal(room, "end")
			var all []string
			s.must(json.Unmarshal(get[api.Match](s.studio(), "GET /matches/"+room, nil).Report, &all))
			return all[0]
		}
		ada, items := s.guest("Ada"), json.RawMessage(`["sword"]`)
		search := api.Queue{Game: "harvest", Bots: api.BotsNow, Data: items}
		equal(s, "whether she is told", strings.Contains(ada.queue(search).Warning, "data is left out"), true)
		equal(s, "what a rated match gets", said(ada.seat().Room), " false")
		ada.do("POST /match/private", search)
		equal(s, "what a private room gets", said(ada.seat().Room), `["sword"] true`)
		room := s.open(api.NewRoom{Game: "harvest", Rated: true, Roster: []api.Entrant{{Data: items}}})
		equal(s, "what the studio says", said(room.Room), `["sword"] false`)

		search.Game, search.Data = "domination", json.RawMessage(`{"role": "support"}`)
		equal(s, "the warning of a game that asks for it", ada.queue(search).Warning, "")
	})
}

func TestPlayersGetFramesWithNoOnesIdOrData(t *testing.T) {
	dir := t.TempDir()
	run(t, func(c *server.Config) { c.Data, c.Replays.Consent = dir, true }, func(s *site) {
		roster := []api.Entrant{{Account: "id-of-ada", Name: "Ada", Data: json.RawMessage(`"her-items"`)}}
		room := s.open(api.NewRoom{Listed: true, Bots: true, Roster: roster}).Room
		s.signal(room, "red")
		eve := s.guest("Eve")
		eve.refused("GET /replays/"+room, nil, api.Forbidden, "frames")
		frames, journal := eve.do("GET /replays/"+room+"/frames", nil), s.studio().do("GET /replays/"+room, nil)
		has := func(file []byte, text string) bool { return bytes.Contains(file, []byte(text)) }
		equal(s, "whether the journal has her id", has(journal, "id-of-ada"), true)
		equal(s, "whether the frames have her name, id and data", fmt.Sprint(has(frames, "Ada"), has(frames, "id-of-ada"), has(frames, "her-items")), "true false false")
	})
}

func TestAFlaggedMatchIsKeptForTheStudioAloneForATime(t *testing.T) {
	dir := t.TempDir()
	run(t, func(c *server.Config) { c.Data, c.Replays.Evidence = dir, 3*time.Minute }, func(s *site) {
		ada, bob := s.guest("Ada"), s.guest("Bob")
		flagged := func() string {
			seat, _ := s.duel(ada, bob)
			s.signal(seat.Room, "cheat")
			return seat.Room
		}
		finished := flagged()
		s.signal(finished, "red")
		closed := flagged()
		s.studio().do("DELETE /studio/rooms/"+closed, nil)
		time.Sleep(2 * time.Minute)
		for _, room := range []string{finished, closed} {
			s.studio().do("GET /studio/replays/"+room, nil)
			ada.refused("GET /replays/"+room+"/frames", nil, api.NotFound, "consent")
		}
		time.Sleep(3 * time.Minute)
		s.studio().refused("GET /studio/replays/"+finished, nil, api.NotFound, "")

		bob.do("PATCH /me", `{"replay_consent": false}`)
		refused := flagged()
		s.signal(refused, "red")
		s.studio().refused("GET /studio/replays/"+refused, nil, api.NotFound, "")
	})
}
