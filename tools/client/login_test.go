package client_test

import (
	"bytes"
	"errors"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
)

const (
	adminKey    = "9f2c71d04be8a6535c1e7fa2d09b4c68"
	loginSecret = "c41e09a7f3b85d26e7901fbc4a3d8e52"
	day         = 24 * time.Hour
)

// app is a program that keeps its guest's credential from one run to the next.
type app struct {
	t    *testing.T
	r    *rigtest.Rig
	kept string
}

func withApp(t *testing.T, test func(t *testing.T, a *app)) {
	o := serving(drift.Game)
	o.Data = t.TempDir()
	o.Config = func(c *server.Config) {
		c.Dev = false
		c.AdminKey = adminKey
		c.Login.Guests = true
		c.Login.Secret = loginSecret
		c.Login.Issuer = "studio"
		c.Login.Audience = "game"
	}
	rigtest.Run(t, o, func(t *testing.T, r *rigtest.Rig) { test(t, &app{t: t, r: r}) })
}

func (a *app) start() *client.Lobby {
	keep := func(credential string) { a.kept = credential }
	return &client.Lobby{URL: a.r.Lobby.URL, Network: a.r.Network, Credential: a.kept, OnCredential: keep}
}

func (a *app) account(s api.Session, err error) string {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
	return s.Account
}

func (a *app) expect(l *client.Lobby, account, when string) {
	a.t.Helper()
	var me api.Account
	if err := l.Call(a.t.Context(), http.MethodGet, "/me", nil, &me); err != nil || me.ID != account {
		a.t.Errorf("%s the account is %q (%v); want %q", when, me.ID, err, account)
	}
}

// away stops the server too, since its chores would make months slow.
func (a *app) away(d time.Duration) {
	a.r.Stop()
	time.Sleep(d)
	a.r.Resume()
	time.Sleep(time.Hour + time.Minute) // past the hourly pruning of guests
}

func (a *app) revokeKeys() {
	admin := client.Lobby{URL: a.r.Server.AdminURL(), Token: adminKey, Network: a.r.Network}
	var err error
	a.r.While(func() { err = admin.Call(a.t.Context(), http.MethodPost, "/api/keys/rotate?revoke=true", nil, nil) })
	if err != nil {
		a.t.Fatal(err)
	}
}

func studioToken(t *testing.T, account string) string {
	claims := jwt.MapClaims{"sub": account, "iss": "studio", "aud": "game", "exp": time.Now().Add(time.Hour).Unix()}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(loginSecret))
	if err != nil {
		t.Fatal(err)
	}
	return token
}

func TestAGuestOutlivesItsSessionMonthsAwayAndRevokedKeys(t *testing.T) {
	withApp(t, func(t *testing.T, a *app) {
		running := a.start()
		guest := a.account(running.Resume(t.Context(), "Ada"))
		a.away(31 * day)
		var calls sync.WaitGroup
		for range 4 {
			calls.Go(func() { a.expect(running, guest, "after a session's length") })
		}
		calls.Wait()
		a.away(200 * day)
		a.expect(a.start(), guest, "after months away")
		a.revokeKeys()
		a.expect(running, guest, "after the keys were revoked")
		if again := a.account(a.start().Guest(t.Context(), "Bob")); again != guest {
			t.Errorf("Guest put %s in the place of the kept %s", again, guest)
		}
	})
}

func TestAKeptTokenCarriesOverToACredential(t *testing.T) {
	withApp(t, func(t *testing.T, a *app) {
		// Only --dev still makes guests that have no credential.
		var status api.Status
		dev := rigtest.Start(t, serving(drift.Game))
		dev.Call(http.MethodPost, "/match/queue", api.Queue{Bots: api.BotsNever}, &status)
		a.r = dev
		lobby := a.start()
		lobby.Token = status.Token
		guest := a.account(lobby.Resume(t.Context(), ""))
		a.revokeKeys()
		a.expect(a.start(), guest, "with the credential alone")
	})
}

func TestOnlyARefusalSaysThatAGuestIsGoneAndNothingReplacesIt(t *testing.T) {
	withApp(t, func(t *testing.T, a *app) {
		lobby := a.start()
		guest := a.account(lobby.Resume(t.Context(), ""))
		credential := a.kept
		a.r.Stop()
		if _, err := a.start().Resume(t.Context(), ""); err == nil || errors.Is(err, client.ErrGuestGone) {
			t.Errorf("a server that is down gave %v", err)
		}
		a.r.Resume()
		a.expect(a.start(), guest, "after an outage")
		if err := lobby.Call(t.Context(), http.MethodDelete, "/me", nil, nil); err != nil {
			t.Fatal(err)
		}
		if _, err := lobby.Queue(t.Context(), api.Queue{}, nil); !errors.Is(err, client.ErrGuestGone) || a.kept != credential {
			t.Errorf("a deleted guest gave %v, and the app keeps %q", err, a.kept)
		}
		if _, err := a.start().Games(t.Context()); err != nil {
			t.Errorf("a call that needs no login gave %v", err)
		}
	})
}

func TestAStudioLoginNeverFallsBackToTheGuestWhoCanStillBeLinked(t *testing.T) {
	withApp(t, func(t *testing.T, a *app) {
		lobby := a.start()
		a.account(lobby.Resume(t.Context(), ""))
		before := a.start()
		a.account(lobby.Login(t.Context(), api.Login{Token: studioToken(t, "ada")}))
		a.revokeKeys()
		if err := lobby.Call(t.Context(), http.MethodGet, "/me", nil, nil); err == nil {
			t.Error("the studio's void session was renewed as the guest")
		}
		if _, err := lobby.Link(t.Context(), "forged"); err == nil || errors.Is(err, client.ErrGuestGone) || a.kept == "" {
			t.Errorf("a forged token gave %v, and the app keeps %q", err, a.kept)
		}
		a.account(lobby.Link(t.Context(), studioToken(t, "ada")))
		a.expect(lobby, "ada", "after the link")
		if _, err := before.Resume(t.Context(), ""); !errors.Is(err, client.ErrGuestGone) || a.kept != "" {
			t.Errorf("the linked guest gave %v, and the app keeps %q", err, a.kept)
		}
	})
}

func TestAGuestKeepsItsSearchAndItsSeatThroughRevokedKeys(t *testing.T) {
	withApp(t, func(t *testing.T, a *app) {
		lobby := a.start()
		a.account(lobby.Resume(t.Context(), ""))
		seat, err := lobby.Private(t.Context(), "", api.Queue{}, func(s api.Status) {
			a.revokeKeys()
			if err := lobby.Start(t.Context(), s.Code); err != nil {
				t.Error(err)
			}
			a.revokeKeys()
		})
		if err != nil {
			t.Fatal(err)
		}
		p := a.r.Join(seat, rig.PlayerOptions{})
		a.revokeKeys()
		p.Suspended = true
		a.r.Run(5 * time.Second)
		p.Suspended = false
		a.r.Await("a new ticket", 5*time.Second, func() bool { return p.Playing() && p.Seat().Ticket != seat.Ticket })
		if bytes.Contains(p.Seat().Save(), []byte(a.kept)) {
			t.Error("a saved seat holds the credential")
		}
	})
}
