package server_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/schema/recording"
	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/server/internal/recorder/recordertest"
	"github.com/tickhold/tickhold/server/replay"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/domination"
	"github.com/tickhold/tickhold/sim/moba"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
	"github.com/tickhold/tickhold/transport"
)

var journalGames = []*sim.Game{drift.Game, moba.Game, domination.Game}

// journalRig is a rig with a data folder, on a disk that can fail.
type journalRig struct {
	*rigtest.Rig
	t    *testing.T
	data string
	disk recordertest.Disk
	// config and server, if set, change the next start.
	config func(*server.Config)
	server func(*server.Options)
}

func journaled(t *testing.T, test func(*testing.T, *journalRig)) { journaledWith(t, nil, test) }

func journaledWith(t *testing.T, config func(*server.Config), test func(*testing.T, *journalRig)) {
	r := &journalRig{data: filepath.Join(t.TempDir(), "data"), config: config}
	rigtest.Run(t, rig.Options{
		Games: journalGames, Data: r.data, Quiet: true,
		Server: func(o *server.Options) {
			// Ticks wrap a few seconds into each match.
			o.FirstTick = 1<<32 - 100
			o.WrapJournals(r.disk.Wrap)
			if r.server != nil {
				r.server(o)
			}
		},
		Config: func(c *server.Config) {
			if r.config != nil {
				r.config(c)
			}
		},
	}, func(t *testing.T, inner *rigtest.Rig) {
		r.t, r.Rig = t, inner
		test(t, r)
	})
}

func (r *journalRig) bytes(room string) []byte {
	return recordertest.Read(r.t, filepath.Join(r.data, "journals"), room)
}

func (r *journalRig) journal(room string) *journal.Journal {
	return recordertest.Open(r.t, r.bytes(room))
}

func (r *journalRig) match(room string) (m api.Match) {
	r.t.Helper()
	r.Call("GET", "/studio/matches/"+room, nil, &m)
	return m
}

func (r *journalRig) get(path, token string) (status int, body []byte) {
	web := &http.Client{Transport: &http.Transport{DialContext: r.Network.DialContext, DisableKeepAlives: true}}
	request, err := http.NewRequest("GET", r.Server.URL()+path, nil)
	if recordertest.Must(r.t, err); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	reply, err := web.Do(request)
	recordertest.Must(r.t, err)
	defer reply.Body.Close()
	body, err = io.ReadAll(reply.Body)
	recordertest.Must(r.t, err)
	return reply.StatusCode, body
}

func shortRoom(id string) rig.Room {
	return rig.Room{ID: id, Settings: "tick_rate: 20\nlength: 12s\nsize: 10", Players: 2}
}

func TestAMatchOutlivesADeployAndACrashOnEveryCarrier(t *testing.T) {
	for _, carrier := range everyCarrier {
		t.Run(string(carrier), func(t *testing.T) { journaled(t, func(t *testing.T, r *journalRig) { outlive(t, r, carrier) }) })
	}
}

func outlive(t *testing.T, r *journalRig, carrier transport.Carrier) {
	players := r.Play(shortRoom("m"), rig.PlayerOptions{Carrier: carrier, Autopilot: true})
	p := players[0]
	back := func(what string, seen uint32, mayLose int32) {
		epoch := p.Match().Epoch
		r.Resume()
		r.Await("the players to be back after "+what, 3*time.Second, func() bool {
			return !slices.ContainsFunc(players, func(p *rig.Player) bool { return !p.Playing() || p.Match().Epoch != epoch+1 })
		})
		if told := p.Progress[len(p.Progress)-1]; !told.Restored || int32(seen-told.RestoredTick) > mayLose {
			t.Errorf("after %s at tick %d the client was told %+v", what, seen, told)
		}
	}
	r.Run(3300 * time.Millisecond)
	r.Stop()
	back("a deploy", p.View().Tick, 0)
	r.Run(3100 * time.Millisecond)
	r.Crash()
	back("a crash", p.View().Tick, 20)
	r.Await("the result", 15*time.Second, func() bool { return p.Result() != nil })
	r.Run(time.Second)
	report, err := replay.Verify(r.journal("m"), journalGames)
	if m := r.match("m"); err != nil || !report.Sound() || report.Ticks != 241 || m.State != api.Finished || !m.Replay {
		t.Errorf("%v, %+v, %+v", err, report, m)
	}
	if marks, err := os.ReadDir(filepath.Join(r.data, "journals", "open")); len(marks) > 0 || err != nil {
		t.Errorf("still marked as open: %v, %v", marks, err)
	}
}

func TestAResultThatOnlyTheJournalHasIsStoredAtTheNextStart(t *testing.T) {
	journaled(t, func(t *testing.T, r *journalRig) {
		r.Play(shortRoom("m"), rig.PlayerOptions{Autopilot: true})
		r.Stop()
		// The database and the mark as they were in mid-match, with the journal as it is at the end.
		early := t.TempDir()
		recordertest.Must(t, os.CopyFS(early, os.DirFS(r.data)))
		r.Resume()
		r.Run(20 * time.Second)
		want := r.match("m")
		r.Stop()
		recordertest.Must(t, errors.Join(
			os.WriteFile(filepath.Join(early, "journals", "m.thj"), r.bytes("m"), 0o600), os.RemoveAll(r.data), os.CopyFS(r.data, os.DirFS(early)),
		))
		r.Resume()
		r.Run(time.Second)
		if got := r.match("m"); got.State != api.Finished || got.Seconds != want.Seconds || got.Players[0].Stats["orbs"] != want.Players[0].Stats["orbs"] {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestFramesAreServedUnderTheRulesOfTheDownload(t *testing.T) {
	journaled(t, func(t *testing.T, r *journalRig) {
		const key = "a key that is long enough for the server"
		r.config = func(c *server.Config) {
			c.Dev, c.APIKeys, c.Login.Guests, c.Replays.Consent = false, []string{key}, true, true
		}
		r.Restart()
		r.Lobby.Token = key
		seat := r.Play(shortRoom("m"), rig.PlayerOptions{Autopilot: true})[0].Seat()
		stranger, err := (&client.Lobby{URL: r.Server.URL(), Network: r.Network}).Guest(context.Background(), "stranger")
		recordertest.Must(t, err)
		if status, _ := r.get("/replays/m/frames", key); status != http.StatusConflict {
			t.Errorf("a live match: %d", status)
		}
		r.Run(13 * time.Second)
		for _, c := range []struct {
			query, token string
			status       int
		}{{"", "", 401}, {"", stranger.Token, 404}, {"?seat=4", key, 400}, {"?team=0", key, 400}, {"?seat=x", key, 400}, {"?seat=0&team=0", key, 400}} {
			if status, body := r.get("/replays/m/frames"+c.query, c.token); status != c.status {
				t.Errorf("%+v: %d %.100s", c, status, body)
			}
		}
		var want bytes.Buffer
		recordertest.Must(t, replay.Frames(t.Context(), &want, r.journal("m"), journalGames, replay.SeatView(1)))
		if status, body := r.get("/replays/m/frames?seat=1", key); status != 200 || !bytes.Equal(body, want.Bytes()) || !bytes.HasPrefix(body, []byte(recording.Frames)) {
			t.Errorf("%d, %d bytes", status, len(body))
		}
		creds, err := seat.Credentials()
		recordertest.Must(t, err)
		j := r.journal("m")
		plain := slices.Concat(r.bytes("m"), j.Header.Setup)
		for _, record := range j.Records {
			k, _ := j.Keyframe(record)
			plain = append(plain, k.Checkpoint...)
		}
		for _, secret := range [][]byte{[]byte(creds.Ticket), creds.Secret[:], []byte(seat.Rejoin), []byte(key)} {
			if bytes.Contains(plain, secret) {
				t.Errorf("the journal holds the secret %q", secret)
			}
		}
	})
}

func TestAJournalWithoutConsentIsDeletedAndNoneIsKeptWhenOff(t *testing.T) {
	journaled(t, func(t *testing.T, r *journalRig) {
		const key = "a key that is long enough for the server"
		r.Lobby.Token = key
		for room, enabled := range map[string]bool{"unwanted": true, "off": false} {
			r.config = func(c *server.Config) { c.Dev, c.APIKeys, c.Journal.Enabled = false, []string{key}, enabled }
			r.Restart()
			r.Play(shortRoom(room), rig.PlayerOptions{})
			r.Run(time.Second)
			path := filepath.Join(r.data, "journals", room+".thj")
			if _, err := os.Stat(path); (err == nil) != enabled {
				t.Errorf("%s, while live: %v", room, err)
			}
			r.Run(13 * time.Second)
			if _, err := os.Stat(path); err == nil || r.match(room).State != api.Finished {
				t.Errorf("%s has a journal after its match", room)
			}
		}
	})
}
