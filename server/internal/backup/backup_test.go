package backup

import (
	"archive/tar"
	"bytes"
	"errors"
	"flag"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/server/internal/recorder"
	"github.com/tickhold/tickhold/server/internal/recorder/recordertest"
	"github.com/tickhold/tickhold/sim/simtest/drift"
)

var capture = flag.String("capture", "", "a file for the fixture of a new version")

var must = recordertest.Must

// placeIn is laid out as recordertest does it.
func placeIn(dir string) Place { return Place{dir, filepath.Join(dir, journals+".db")} }

func serve(t *testing.T, p Place) *recordertest.Server {
	s := recordertest.Start(t, p.path(journals), recorder.Options{}, drift.Game)
	must(t, s.Node.RestoreAll())
	return s
}

func fixture(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/v1.backup")
	must(t, err)
	return data
}

// meanwhile runs something at the first write, which comes after the moment of the backup.
type meanwhile struct {
	bytes.Buffer
	do func()
}

func (m *meanwhile) Write(data []byte) (int, error) {
	if m.Len() == 0 && len(data) > 0 {
		m.do()
	}
	return m.Buffer.Write(data)
}

func wantMatches(t *testing.T, archive []byte, replays ...string) *recordertest.Server {
	to := placeIn(t.TempDir())
	summary, err := Restore(t.Context(), bytes.NewReader(archive), to, false)
	must(t, err)
	s := serve(t, to)
	if summary.Live != 2 || summary.Replays != len(replays) || !s.Has("ending") || !s.Has("young") || s.Has("later") {
		t.Errorf("%+v, and %d rooms", summary, len(s.Rooms()))
	}
	for _, room := range replays {
		m, err := s.Database.Match(t.Context(), room)
		if err != nil || m.State != api.Finished || recordertest.Open(t, recordertest.Read(t, to.path(journals), room)).End == nil {
			t.Errorf("%+v, %v", m, err)
		}
	}
	if id, _ := os.ReadFile(to.path(idEntry)); string(id) != "an id" {
		t.Errorf("the id is %q", id)
	}
	return s
}

func TestABackupIsOfOneMomentThoughMatchesStartAndEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		from := placeIn(t.TempDir())
		must(t, os.WriteFile(from.path(idEntry), []byte("an id"), 0o600))
		s := serve(t, from)
		s.Play("kept", drift.Game, "", "length: 1s", 1)
		s.Play("erased", drift.Game, "", "length: 1s", 1)
		s.Play("ending", drift.Game, "", "length: 5s", 1)
		time.Sleep(2 * time.Second)
		s.Disk.Stuck.Store(true)
		s.Play("young", drift.Game, "", "", 1)
		time.AfterFunc(time.Second, func() { s.Disk.Stuck.Store(false) })
		archive := &meanwhile{do: func() {
			s.Play("later", drift.Game, "", "", 1)
			time.Sleep(time.Minute)
			must(t, errors.Join(s.Store.Delete(t.Context(), "ending"), s.Store.Delete(t.Context(), "erased")))
		}}
		_, err := Write(t.Context(), archive, from, t.TempDir())
		must(t, err)
		if kept, err := wantMatches(t, archive.Bytes(), "kept").Database.ReplayKept(t.Context(), "erased"); kept || err != nil {
			t.Errorf("a replay that is not in the backup is listed: %v", err)
		}
		if *capture != "" {
			must(t, os.WriteFile(*capture, archive.Bytes(), 0o644))
		}
	})
}

func TestTheFirstVersionIsStillRestored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { wantMatches(t, fixture(t), "kept") })
}

func tree(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, path)) // a folder has none
		all[path] = string(data)
		return err
	}))
	return all
}

func TestABadFileIsRefusedByNameAndChangesNothing(t *testing.T) {
	whole := fixture(t)
	flipped, newer := bytes.Clone(whole), bytes.Clone(whole)
	flipped[len(whole)-5000] ^= 1
	newer[512] = '2'
	var astray bytes.Buffer
	a, err := newWriter(&astray, time.Now())
	must(t, errors.Join(err, a.addText("journals/../notes.thj", "", time.Now()), a.close()))
	to := placeIn(t.TempDir())
	must(t, os.WriteFile(to.Database, []byte("old"), 0o600))
	before := tree(t, to.Folder)
	refuse := func(data []byte, replace bool, says string) {
		t.Helper()
		_, err := Restore(t.Context(), bytes.NewReader(data), to, replace)
		if err == nil || !strings.Contains(err.Error(), says) || !maps.Equal(tree(t, to.Folder), before) {
			t.Errorf("want %q for %d bytes, got %v", says, len(data), err)
		}
	}
	refuse(whole, false, "there is data already")
	refuse(nil, true, "not a file that the backup command wrote")
	refuse([]byte("SQLite format 3\x00"), true, "not a file that the backup command wrote")
	refuse(flipped, true, "checksum")
	refuse(newer, true, "version 2")
	refuse(astray.Bytes(), true, "no backup holds")
	for _, size := range []int{100, 512, 513, 1024, 2048, len(whole) / 2, len(whole) - 2048, len(whole) - 1500} {
		refuse(whole[:size], true, "cut short")
	}
}

func TestWhatIsReplacedIsKeptAsideAndOtherFilesStay(t *testing.T) {
	to := placeIn(t.TempDir())
	for _, path := range []string{to.Database, to.Database + "-wal", to.path("notes")} {
		must(t, os.WriteFile(path, []byte("old"), 0o600))
	}
	summary, err := Restore(t.Context(), bytes.NewReader(fixture(t)), to, true)
	must(t, errors.Join(err, CheckWhole(to.Folder)))
	aside := tree(t, summary.Aside[0])
	if aside["journals.db"] != "old" || aside["journals.db-wal"] != "old" || exists(to.Database+"-wal") || !exists(to.path("notes")) {
		t.Errorf("aside are %v", aside)
	}
}

func TestAFailedMoveIsUndone(t *testing.T) {
	p := placeIn(t.TempDir())
	must(t, os.WriteFile(p.path("a"), nil, 0o600))
	before := tree(t, p.Folder)
	if p.swap([]move{{p.path("a"), p.path("b")}, {p.path("absent"), p.path("c")}}) == nil || !maps.Equal(tree(t, p.Folder), before) {
		t.Error(tree(t, p.Folder))
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fixture(f)[:4096])
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = read(bytes.NewReader(data), func(h *tar.Header, content io.Reader) error {
			if !filepath.IsLocal(h.Name) {
				t.Errorf("%q would be written", h.Name)
			}
			_, err := io.Copy(io.Discard, content)
			return err
		})
	})
}
