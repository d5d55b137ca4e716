//go:build unix

package main

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/tools/client"
)

func refuse(t *testing.T, says string, args ...string) {
	t.Helper()
	if out, err := program(t, args...).CombinedOutput(); err == nil || !strings.Contains(string(out), says) {
		t.Errorf("%v: %v\n%s", args, err, out)
	}
}

func TestABackupInMidMatchHasAccountsResultsReplaysAndLiveMatches(t *testing.T) {
	t.Chdir(t.TempDir())
	s := newSite(t, "data")
	s.start()
	ada := &client.Lobby{URL: s.URL}
	session, err := ada.Guest(t.Context(), "Ada")
	noError(t, err)
	noError(t, s.open("live", "1h", api.Entrant{Account: "bob", Name: "Bob"}))
	noError(t, s.open("over", "1s"))
	await(t, "a result", func() bool { return s.state("over") == api.Finished })
	noError(t, s.open("young", "1h"))
	played := s.playing()["live"]

	noError(t, os.WriteFile("monday", nil, 0o644))
	succeed(t, "backup", "monday", "--config", s.config)
	if info, err := os.Stat("monday"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info.Mode(), err)
	}
	_, result := s.get("/studio/matches/over")
	_, replay := s.get("/studio/replays/over")
	refuse(t, "is not an earlier backup", "backup", s.config, "--config", s.config)
	refuse(t, "another server is using", "restore", "monday", "--config", s.config, "--replace")
	s.stop(syscall.SIGKILL)
	succeed(t, "backup", "stopped")
	succeed(t, "backup", "stopped")
	refuse(t, "--replace", "restore", "monday")

	for _, file := range []string{"monday", "stopped"} {
		s = newSite(t, filepath.Join(t.TempDir(), "fresh"))
		succeed(t, "restore", file, "--config", s.config)
		s.start()
		ada.URL = s.URL
		if _, me := (&site{Lobby: *ada, t: t}).get("/me"); !bytes.Contains(me, []byte(session.Account)) {
			t.Errorf("%s: Ada's token gives %s", file, me)
		}
		if _, got := s.get("/studio/matches/over"); !bytes.Equal(got, result) {
			t.Errorf("%s: the result is %s", file, got)
		}
		if status, got := s.get("/studio/replays/over"); status != http.StatusOK || !bytes.Equal(got, replay) {
			t.Errorf("%s: the replay gives %d", file, status)
		}
		await(t, "the matches to go on", func() bool {
			now := s.playing()
			return now["live"] > played && now["young"] > 0
		})
		s.stop(syscall.SIGTERM)
		s.replay("verify", "live")
	}

	noError(t, os.Truncate(filepath.Join(s.data, "tickhold.db"), 0))
	refuse(t, "has 0 bytes", "serve", "--config", s.config)
	succeed(t, "restore", "monday", "--config", s.config, "--replace")
	s.start()
	s.stop(syscall.SIGTERM)
	refuse(t, "pg_dump", "backup", "other", "--database", "postgres://localhost/game")
	refuse(t, "there is no database", "backup", "other", "--data", "nowhere")
}
