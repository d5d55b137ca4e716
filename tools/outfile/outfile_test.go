package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var notes = Kind{Name: "a note", Is: Starts("note:")}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holding(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// holdsOnly also fails if a draft was left beside the file.
func holdsOnly(t *testing.T, path, want string) {
	t.Helper()
	data, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(data) != want || len(entries) != 1 {
		t.Errorf("it holds %q, not %q, in a folder of %v", data, want, entries)
	}
}

func TestOnlyAnEmptyFileOrOneOfTheKindIsReplaced(t *testing.T) {
	for old, want := range map[string]string{
		"": "note: new", "note: old": "note: new", "\ufeffnote: old\r\n": "note: new", "mine": "mine", "not": "not", "\n": "\n",
	} {
		path := holding(t, old)
		err := notes.WriteBytes(path, []byte("note: new"))
		if refused := err != nil && strings.Contains(err.Error(), "is not a note"); refused != (old == want) {
			t.Errorf("over %q: %v", old, err)
		}
		holdsOnly(t, path, want)
	}
}

func TestAFailedWriteLeavesWhatWasThere(t *testing.T) {
	path := holding(t, "note: old")
	full := errors.New("full")
	half := func(w io.Writer) error {
		_, _ = io.WriteString(w, "note: ha")
		return full
	}
	for _, name := range []string{path, path + ".new"} {
		if err := notes.Write(name, half); !errors.Is(err, full) {
			t.Error(err)
		}
	}
	holdsOnly(t, path, "note: old")
}

func TestAFileThatComesMeanwhileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if notes.Write(path, func(io.Writer) error { return os.WriteFile(path, []byte("mine"), 0o600) }) == nil {
		t.Error("no error")
	}
	holdsOnly(t, path, "mine")
}

func TestAReplacedFileKeepsItsLinkAndPermissions(t *testing.T) {
	path := holding(t, "note: old")
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(path, link))
	must(t, notes.WriteBytes(link, []byte("note: new")))
	holdsOnly(t, path, "note: new")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Error(info.Mode(), err)
	}
}

func TestAStreamIsSeenAtOnceUnlessItReplacesAnother(t *testing.T) {
	for old, meanwhile := range map[string]string{"": "note: new", "note: old": "note: old"} {
		path := holding(t, old)
		w, err := notes.Stream(path)
		must(t, err)
		_, err = io.WriteString(w, "note: new")
		must(t, err)
		if data, _ := os.ReadFile(path); string(data) != meanwhile {
			t.Errorf("over %q, it holds %q before Close", old, data)
		}
		must(t, w.Close())
		holdsOnly(t, path, "note: new")
	}
}

func TestAStreamWhoseWriteFailedReplacesNothing(t *testing.T) {
	path := holding(t, "note: old")
	d, err := notes.draft(path)
	must(t, err)
	writable := d.file
	d.file, err = os.Open(writable.Name())
	must(t, errors.Join(err, writable.Close()))
	if _, err := io.WriteString(d, "note: new"); err == nil || d.Close() == nil {
		t.Error("no error")
	}
	holdsOnly(t, path, "note: old")
}

func TestErrorsNameWhatIsInTheWay(t *testing.T) {
	path := holding(t, "mine")
	dir := filepath.Dir(path)
	for _, c := range []struct {
		err  error
		want string
	}{
		{Folder(path), path + " is a file, where a folder is needed"},
		{Folder(filepath.Join(path, "a", "b")), path + " is a file, where a folder is needed"},
		{notes.WriteBytes(filepath.Join(path, "a"), nil), path + " is a file, where a folder is needed"},
		{notes.WriteBytes(dir, nil), dir + " is a folder"},
		{notes.WriteBytes(filepath.Join(dir, "absent", "a"), nil), "cannot write in the folder"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got %v, not %q", c.err, c.want)
		}
	}
}
