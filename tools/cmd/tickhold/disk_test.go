//go:build netns && linux

package main

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/tools/client"
)

// .ci/disk runs this in a mount namespace of its own.
func TestAFullDiskLosesNothing(t *testing.T) {
	disk := t.TempDir()
	noError(t, syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=16m"))
	t.Cleanup(func() { noError(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	filler := filepath.Join(disk, "filler")
	s := newSite(t, filepath.Join(disk, "data"))
	login := func() error {
		_, err := (&client.Lobby{URL: s.URL}).Guest(t.Context(), "Ada")
		return err
	}
	fill := func() {
		if err := os.WriteFile(filler, make([]byte, 16<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatal("the disk is not full:", err)
		}
		await(t, "/readyz to fail", func() bool { return s.status("/readyz") == http.StatusServiceUnavailable })
		if s.open("refused", "1h") == nil {
			t.Error("a room opened")
		}
	}
	s.start()
	noError(t, s.open("long", "1h"))
	fill()
	noError(t, os.Remove(filler))
	await(t, "/readyz to pass", func() bool { return s.status("/readyz") == http.StatusOK })
	noError(t, login())

	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		short := "short-" + signal.String()
		noError(t, s.open(short, "5s"))
		began := s.playing()["long"]
		fill()
		await(t, "the database to be full", func() bool { return login() != nil })
		await(t, "the short match to end", func() bool { return s.playing()["long"] > began+6 })
		time.Sleep(200 * time.Millisecond)
		played := s.playing()["long"]
		noError(t, s.process.Process.Signal(signal))
		_ = s.process.Wait() // it exits with 1, since lines of its logs were lost
		noError(t, os.Remove(filler))
		s.start()
		now := s.playing()
		if _, revived := now[short]; revived || now["long"] == 0 || signal == syscall.SIGTERM && now["long"] < played {
			t.Errorf("%v at %v s, and then %v", signal, played, now)
		}
		await(t, "the result", func() bool { return s.state(short) == api.Finished })
		if out := s.replay("info", short); strings.Contains(out, "restored") {
			t.Error(out)
		}
	}
	s.stop(syscall.SIGTERM)
	s.replay("verify", "long")
}
