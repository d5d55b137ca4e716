package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/internal/gen"
)

func runWriter(t *testing.T, args ...string) error {
	root := newRoot([]*sim.Game{drift.Game})
	root.SetOut(io.Discard)
	root.SetErr(io.Discard)
	root.SetArgs(args)
	return root.ExecuteContext(t.Context())
}

// refusesToReplace puts a user's own file at path, and expects the command to name it and leave it.
func refusesToReplace(t *testing.T, path, own, why string, args ...string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(own), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := runWriter(t, args...); err == nil || !strings.Contains(err.Error(), path+why) {
		t.Errorf("%v: %v", args, err)
	}
	if data, _ := os.ReadFile(path); string(data) != own {
		t.Errorf("%v left %.60q", args, data)
	}
}

func runsTwice(t *testing.T, args ...string) {
	t.Helper()
	for range 2 {
		if err := runWriter(t, args...); err != nil {
			t.Fatalf("%v: %v", args, err)
		}
	}
}

func TestGenReplacesOnlyGeneratedCode(t *testing.T) {
	for _, language := range gen.Languages() {
		dir := t.TempDir()
		args := []string{"gen", "--lang", language, "--out", dir}
		runsTwice(t, args...)
		written, _ := filepath.Glob(filepath.Join(dir, "*"))
		refusesToReplace(t, written[0], "// Written by hand.\n", " is not code that gen wrote", args...)
	}
}

func TestExportReplacesOnlyAnExport(t *testing.T) {
	journal := playedJournal(t)
	for _, format := range []string{"jsonl", "csv", "frames"} {
		path := filepath.Join(t.TempDir(), "tickhold.db")
		args := []string{"replay", "export", journal, "--format", format, "--out", path}
		runsTwice(t, args...)
		for _, own := range []string{"SQLite format 3\x00", "THJ\x00\x01", "THC\x00\x01", "tick,score\n", `{"tick":1,"mine":2}`} {
			refusesToReplace(t, path, own, " is not a", args...)
		}
	}
}

func TestLinkReplacesOnlyARecord(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fates.csv")
	args := []string{"link", "--listen", "127.0.0.1:0", "--to", "127.0.0.1:7701", "--duration", "1ms", "--record", path}
	runsTwice(t, args...)
	refusesToReplace(t, path, "seconds,rtt\n", " is not an earlier record", args...)
}

func TestBenchRefusesBeforeItRunsOverFilesThatAreNotItsOwn(t *testing.T) {
	for name, own := range map[string]string{
		"results.json": `{"version": 1, "title": "Mine"}`, "results.csv": "name,path\nAda,/home\n",
		"report.html": "<!doctype html>\n<title>Mine</title>", "unfinished.jsonl": `{"todo": 1}`,
	} {
		dir := t.TempDir()
		refusesToReplace(t, filepath.Join(dir, name), own, " is not ", "bench", "profiles", "--set", "game=drift", "--out", dir)
	}
}

func TestCommandsSayThatAFileIsWhereTheirFolderShouldBe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "coins")
	for _, command := range []string{"gen --lang ts --out", "bots --record", "bench profiles --out", "new"} {
		refusesToReplace(t, path, "mine", " is a file, where a folder is needed", append(strings.Fields(command), path)...)
	}
}
