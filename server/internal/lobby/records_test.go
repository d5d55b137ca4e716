package lobby_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/transport"
)

func TestResultsMoveRatingsAndPayRewards(t *testing.T) {
	run(t, nil, func(s *site) {
		ada, bob := s.guest("Ada"), s.guest("Bob")
		var room string
		for range 2 {
			seat, _ := s.duel(ada, bob)
			room = seat.Room
			s.signal(room, "cheat")
			s.signal(room, teamOf(seat))
		}
		// 1000 beats 1000 for 32 × 0.5 = 16. Then 1016 beats 984 for 32 × (1 − 0.546) = 15.
		me := get[api.Account](ada, "GET /me", nil)
		equal(s, "the winner's rating", me.Ratings[0], api.Rating{Game: "duel", Rating: 1031, Matches: 2, Wins: 2})
		equal(s, "the loser's", get[api.Account](bob, "GET /me", nil).Ratings[0].Rating, 969)
		// Seven blows pay 3 × 5 each time, and fourteen finish the quest.
		equal(s, "the points", me.Points, 130)
		equal(s, "the quest", me.Quests[0], api.Quest{Game: "duel", ID: "ten", Title: "Ten blows", Progress: 10, Goal: 10, Points: 100, Done: true})

		page := get[api.Matches](bob, "GET /me/matches?limit=1", nil)
		equal(s, "the newest match", page.Matches[0].ID, room)
		equal(s, "the matches after it", len(get[api.Matches](bob, "GET /me/matches?after="+page.Next, nil).Matches), 1)
		report := string(bob.do("GET /matches/"+room, nil))
		equal(s, "whether it has the game's report", strings.Contains(report, `"report":{"rounds":3}`), true)
		for _, hidden := range []string{ada.account, "audit", "flagged"} {
			equal(s, "whether a rival sees "+hidden, strings.Contains(report, hidden), false)
		}
		s.guest("Eve").refused("GET /matches/"+room, nil, api.NotFound, "")
		flagged := get[api.Matches](s.studio(), "GET /studio/matches?flagged=true", nil).Matches
		equal(s, "the flagged matches and a score", fmt.Sprint(len(flagged), flagged[0].Players[0].Audit), "2 7")
		score := func(c caller) int64 {
			return get[api.Account](s.studio(), "GET /studio/accounts/"+c.account, nil).Audit
		}
		equal(s, "the accounts' scores", score(ada)+score(bob), 14)
	})
}

func TestARoomThatPanicsIsRecordedAndRatesNoOne(t *testing.T) {
	run(t, nil, func(s *site) {
		ada := s.guest("Ada")
		seat, _ := s.duel(ada, s.guest("Bob"))
		s.signal(seat.Room, "panic")
		equal(s, "the state", get[api.Match](ada, "GET /matches/"+seat.Room, nil).State, api.Failed)
		equal(s, "the ratings", len(get[api.Account](ada, "GET /me", nil).Ratings), 0)
		s.with(seat.Rejoin).refused("POST /match/rejoin", nil, api.NoMatch, "")
	})
}

func TestAReplayNeedsEveryonesConsentAndAnEndedMatch(t *testing.T) {
	dir := t.TempDir()
	run(t, func(c *server.Config) { c.Data = dir }, func(s *site) {
		ada, bob := s.guest("Ada"), s.guest("Bob")
		onDisk := func(room string) bool {
			time.Sleep(2 * time.Second)
			files, _ := filepath.Glob(filepath.Join(dir, "journals", room+"*"))
			return len(files) > 0
		}
		match := func() string {
			seat, _ := s.duel(ada, bob)
			equal(s, "whether a live match has a journal", onDisk(seat.Room), true)
			ada.refused("GET /replays/"+seat.Room+"/frames", nil, api.Conflict, "live")
			s.studio().refused("GET /studio/replays/"+seat.Room, nil, api.Conflict, "live")
			s.signal(seat.Room, "red")
			return seat.Room
		}
		ada.do("PATCH /me", `{"replay_consent": true}`)
		room := match()
		ada.refused("GET /replays/"+room+"/frames", nil, api.NotFound, "consent")
		equal(s, "whether it is kept with one consent", onDisk(room), false)

		bob.do("PATCH /me", `{"replay_consent": true}`)
		room = match()
		equal(s, "whether it is kept with both", onDisk(room), true)
		file, err := os.ReadFile(filepath.Join(dir, "journals", room+".thj"))
		s.must(err)
		equal(s, "whether the download is the journal", bytes.Equal(s.studio().do("GET /studio/replays/"+room, nil), file), true)
		equal(s, "the index", len(get[api.Matches](ada, "GET /replays", nil).Matches), 1)
		eve := s.guest("Eve")
		equal(s, "a stranger's index", len(get[api.Matches](eve, "GET /replays", nil).Matches), 0)
		eve.refused("GET /replays/"+room+"/frames", nil, api.NotFound, "")

		bob.do("PATCH /me", `{"replay_consent": false}`)
		ada.refused("GET /replays/"+room+"/frames", nil, api.NotFound, "consent")
		equal(s, "whether it is kept once consent is withdrawn", onDisk(room), false)
	})
}

func TestADeletedAccountLeavesNoName(t *testing.T) {
	run(t, nil, func(s *site) {
		ada, bob := s.guest("Ada Lovelace"), s.guest("Bob")
		past, _ := s.duel(ada, bob)
		s.signal(past.Room, "red")
		live, _ := s.duel(ada, bob)
		c := s.connect(live, transport.UDP)
		s.plays(c, time.Second)
		ada.do("DELETE /me", nil)
		s.closedFor(play(c, time.Second), transport.Kicked, "deleted")
		s.signal(live.Room, "red")
		ada.refused("GET /me", nil, api.Unauthorized, "no longer exists")
		s.studio().refused("GET /studio/accounts/"+ada.account, nil, api.NotFound, "")
		all := string(s.studio().do("GET /studio/matches", nil))
		if strings.Contains(all, "Lovelace") || strings.Contains(all, ada.account) || strings.Count(all, "Bob") != 2 {
			s.Errorf("the matches are %s", all)
		}
	})
}

func TestANameStaysText(t *testing.T) {
	const name = "=1+1 <img src=x onerror=alert(1)> \"'); DROP TABLE accounts;--\r\nlevel=error"
	run(t, nil, func(s *site) {
		ada := s.guest(name)
		seat, _ := s.duel(ada, s.guest("Bob"))
		equal(s, "the name in the room", s.info(seat.Room).Seats[seat.Seat].Name, name)
		s.plays(s.connect(seat, transport.UDP), time.Second)
		s.signal(seat.Room, "red")
		equal(s, "the account's name", get[api.Account](ada, "GET /me", nil).Name, name)
		equal(s, "the name in the report", get[api.Match](ada, "GET /matches/"+seat.Room, nil).Players[seat.Seat].Name, name)
		reply, body := ada.raw("GET /me", nil)
		equal(s, "whether the reply could pass for a page", bytes.Contains(body, []byte("<img")), false)
		equal(s, "sniffing", reply.Header.Get("X-Content-Type-Options"), "nosniff")
		script := string(s.operator(adminKey).do("GET /page.js", nil))
		equal(s, "whether the operator's page parses markup", strings.Contains(script, "HTML"), false)
		s.must(s.Close())
		equal(s, "whether it made a line of the log", strings.Contains(s.logs.text.String(), "\nlevel=error"), false)
	})
}

func TestAWebhookIsSignedAndRetriedAcrossARestart(t *testing.T) {
	const secret = "a-webhook-secret-for-the-tests"
	dir := t.TempDir()
	run(t, func(c *server.Config) {
		c.Data, c.Webhook = dir, server.Webhook{URL: "http://10.0.0.5:80/results?token=in-the-url", Secret: secret}
	}, func(s *site) {
		room := s.open(api.NewRoom{Rated: true, Roster: []api.Entrant{{Account: "ada"}, {Account: "bob"}}}).Room
		s.signal(room, "red")
		time.Sleep(2 * time.Second) // the studio is down for the first attempt
		s.restart()

		answers := make(chan int, 3)
		answers <- http.StatusFound
		answers <- http.StatusOK
		listener, err := s.net.Host("10.0.0.5").Listen("10.0.0.5:80")
		s.must(err)
		backend := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			mac := hmac.New(sha256.New, []byte(secret))
			fmt.Fprintf(mac, "%s.%s.%s", r.Header.Get("Webhook-Id"), r.Header.Get("Webhook-Timestamp"), body)
			equal(s, "the signature", r.Header.Get("Webhook-Signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
			equal(s, "the key", r.Header.Get("Idempotency-Key"), room)
			var m api.Match
			if json.Unmarshal(body, &m) != nil || m.Winner != 1 || m.Players[1].Account != "bob" || m.Players[1].Rating != 1016 {
				s.Errorf("the body is %s", body)
			}
			w.Header().Set("Location", "/elsewhere")
			select {
			case status := <-answers:
				w.WriteHeader(status)
			default:
				s.Error("it came again after it was accepted")
			}
		})}
		go func() { _ = backend.Serve(listener) }()
		defer backend.Close()
		time.Sleep(2 * time.Minute)
		equal(s, "the answers that were not asked for", len(answers), 0)
		s.must(s.Close())
		log := s.logs.text.String()
		equal(s, "failures in the log", strings.Count(log, "a webhook failed"), 2)
		equal(s, "whether the log has the URL's secret", strings.Contains(log, "in-the-url"), false)
	})
}

func TestAStudiosLoginAndNoSecretInTheLog(t *testing.T) {
	const secret = "a-login-secret-for-the-tests"
	run(t, func(c *server.Config) { c.Login.Guests, c.Login.Secret = false, secret }, func(s *site) {
		login := func(sub, key string) api.Login {
			claims := jwt.MapClaims{"sub": sub, "name": "Ada", "exp": time.Now().Add(time.Minute).Unix()}
			token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(key))
			s.must(err)
			return api.Login{Token: token}
		}
		anyone := s.with("")
		anyone.refused("POST /auth/login", login("ada", "another secret"), api.Unauthorized, "signature")
		anyone.refused("POST /auth/login", login("", secret), api.Unauthorized, "sub")
		anyone.refused("POST /auth/login", login("guest-abc", secret), api.Unauthorized, "sub")
		session := get[api.Session](anyone, "POST /auth/login", login("ada", secret))
		equal(s, "who logged in", session.Account+" "+session.Name, "ada Ada")
		ada := s.with(session.Token)
		ada.refused("POST /auth/refresh", nil, api.Forbidden, "guest")
		room := s.open(api.NewRoom{Roster: []api.Entrant{{Account: "ada"}}}).Room
		seat := get[api.Seat](ada, "POST /match/rejoin", nil)
		equal(s, "the current match", seat.Room, room)
		s.plays(s.connect(seat, transport.WebSocket), time.Second)
		s.with(apiKey+"x").refused("POST /studio/rooms", nil, api.Unauthorized, "")
		s.signal(room, "red")
		s.must(s.Close())
		log := s.logs.text.String()
		equal(s, "whether anything was logged", strings.Contains(log, room), true)
		for _, hidden := range []string{secret, apiKey, adminKey, seat.Secret, "eyJ"} {
			equal(s, "whether the log has "+hidden, strings.Contains(log, hidden), false)
		}
	})
}
