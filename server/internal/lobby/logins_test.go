package lobby_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/server/api"
)

const loginSecret = "the-secret-of-the-studios-login"

func withLogin(c *server.Config) { c.Login.Secret = loginSecret }

func (s *site) studioToken(sub string, audience ...string) api.Login {
	claims := jwt.RegisteredClaims{Subject: sub, Audience: audience, ExpiresAt: jwt.NewNumericDate(time.Now().Add(time.Hour))}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(loginSecret))
	s.must(err)
	return api.Login{Token: token}
}

func (s *site) as(session api.Session) caller {
	c := s.with(session.Token)
	c.account = session.Account
	return c
}

func TestATokenForAnotherAppIsRefused(t *testing.T) {
	dir := t.TempDir()
	run(t, func(c *server.Config) { c.Login.Secret, c.Data = loginSecret, dir }, func(s *site) {
		s.with("").refused("POST /auth/login", s.studioToken("ada", "forum"), api.Unauthorized, "aud")
		s.with("").do("POST /auth/login", s.studioToken("ada"))
		s.must(s.Close())
		equal(s, "whether the log names the setting", strings.Contains(s.logs.text.String(), "login.audience"), true)

		s.cfg.Login.Audience = "game"
		s.start()
		s.with("").do("POST /auth/login", s.studioToken("ada", "forum", "game"))
		s.with("").refused("POST /auth/login", s.studioToken("ada", "forum"), api.Unauthorized, "aud")
		s.with("").refused("POST /auth/login", s.studioToken("ada"), api.Unauthorized, "aud")
	})
}

func TestAGuestsCredentialOutlivesItsTokenAndTheKeys(t *testing.T) {
	dir := t.TempDir()
	run(t, func(c *server.Config) { c.Data, c.Login.Session = dir, time.Minute }, func(s *site) {
		first := get[api.Session](s.with(""), "POST /auth/guest", api.Login{Name: "Ada"})
		renew := func() caller {
			return s.as(get[api.Session](s.with(""), "POST /auth/refresh", api.Login{Credential: first.Credential}))
		}
		// Guests are pruned each hour.
		time.Sleep(61 * time.Minute)
		s.as(first).refused("GET /me", nil, api.Unauthorized, "expired")
		ada := renew()
		s.operator(adminKey).do("POST /api/keys/rotate?revoke=true", nil)
		ada.refused("GET /me", nil, api.Unauthorized, "no longer in use")
		ada = renew()
		equal(s, "the account", get[api.Account](ada, "GET /me", nil).ID, first.Account)
		equal(s, "what a token alone earns", get[api.Session](ada, "POST /auth/refresh", nil).Credential, "")
		s.with("").refused("POST /auth/refresh", api.Login{Credential: "made-up"}, api.Unauthorized, "no guest")

		s.restart()
		database, err := os.ReadFile(filepath.Join(dir, "tickhold.db"))
		s.must(err)
		equal(s, "whether the database has the account", bytes.Contains(database, []byte(first.Account)), true)
		equal(s, "whether it has the credential", bytes.Contains(database, []byte(first.Credential)), false)
		s.studio().do("PUT /studio/accounts/"+first.Account+"/ban", nil)
		s.with("").refused("POST /auth/refresh", api.Login{Credential: first.Credential}, api.Banned, "")
	})
}

func TestATokenEarnsACredentialUntilOneIsUsed(t *testing.T) {
	run(t, func(c *server.Config) { c.Dev = true }, func(s *site) {
		guest := s.with(s.with("").queue(api.Queue{}).Token)
		lost := get[api.Session](guest, "POST /auth/refresh", nil)
		kept := get[api.Session](guest, "POST /auth/refresh", nil)
		renewed := get[api.Session](s.with(""), "POST /auth/refresh", api.Login{Credential: kept.Credential})
		equal(s, "the account", renewed.Account, lost.Account)
		equal(s, "a further credential", get[api.Session](guest, "POST /auth/refresh", nil).Credential, "")
	})
}

func TestALinkedGuestKeepsRatingsPointsAndMatches(t *testing.T) {
	run(t, withLogin, func(s *site) {
		first := get[api.Session](s.with(""), "POST /auth/guest", api.Login{Name: "Ada"})
		ada, bob := s.as(first), s.guest("Bob")
		seat, _ := s.duel(ada, bob)
		ada.refused("POST /auth/link", s.studioToken("ada"), api.InMatch, "")
		s.signal(seat.Room, teamOf(seat))
		ada.refused("POST /auth/link", s.studioToken("ada", "forum"), api.Unauthorized, "aud")
		ada.do("POST /auth/link", s.studioToken("ada"))

		linked := s.as(get[api.Session](s.with(""), "POST /auth/login", s.studioToken("ada")))
		me := get[api.Account](linked, "GET /me", nil)
		equal(s, "the name", me.Name, "Ada")
		equal(s, "whether it is a guest", me.Guest, false)
		equal(s, "the rating", me.Ratings[0], api.Rating{Game: "duel", Rating: 1016, Matches: 1, Wins: 1})
		equal(s, "the points", me.Points, 15)
		equal(s, "the quest's progress", me.Quests[0].Progress, 7)
		equal(s, "the match", get[api.Matches](linked, "GET /me/matches", nil).Matches[0].ID, seat.Room)
		ada.refused("GET /me", nil, api.Unauthorized, "")
		s.with("").refused("POST /auth/refresh", api.Login{Credential: first.Credential}, api.Unauthorized, "linked")

		bob.refused("POST /auth/link", s.studioToken("ada"), api.Conflict, "both")
		equal(s, "the rating of a guest who was refused", get[api.Account](bob, "GET /me", nil).Ratings[0].Rating, 984)
		linked.refused("POST /auth/link", s.studioToken("eve"), api.Forbidden, "only a guest")
	})
}

func TestDevModeDemandsAKeyThatIsSet(t *testing.T) {
	run(t, func(c *server.Config) { c.Dev = true }, func(s *site) {
		ada := s.guest("Ada")
		s.with("").refused("DELETE /studio/accounts/"+ada.account, nil, api.Unauthorized, "API key")
		s.studio().do("DELETE /studio/accounts/"+ada.account, nil)
	})
}

func TestInDevModeOnlyLoopbackGoesWithoutAKey(t *testing.T) {
	run(t, func(c *server.Config) { c.Dev, c.APIKeys, c.HTTP = true, nil, ":7700" }, func(s *site) {
		local := caller{site: s, url: "http://127.0.0.1:7700", from: "127.0.0.1"}
		remote := caller{site: s, url: "http://10.0.0.1:7700", from: "10.0.0.9"}
		seat := remote.queue(api.Queue{}).Seat
		local.do("POST /studio/rooms/"+seat.Room+"/signal", api.Signal{Name: "red"})
		time.Sleep(time.Second)
		for _, stranger := range []caller{remote, local.heading("X-Forwarded-For", "10.0.0.9"), local.heading("Host", "rebound.example")} {
			stranger.refused("GET /studio/matches", nil, api.Unauthorized, "api_keys")
			stranger.refused("GET /replays/"+seat.Room, nil, api.Forbidden, "frames")
			equal(s, "an id that a stranger sees", get[api.Match](stranger, "GET /matches/"+seat.Room, nil).Players[0].Account, "")
		}
	})
}
