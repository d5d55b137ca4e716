//go:build !postgres

package store

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
)

// crashed is a database and its -wal as a crash leaves them, with two older copies of that database.
type crashed struct{ database, wal, copied, vacuumed []byte }

func crash(t *testing.T, checkpointed bool) (c crashed) {
	path := newDatabase(t)
	s := open(t, path)
	run := func(statement string, a ...any) { check(t, s.exec(t.Context(), statement, a...)) }
	run(`PRAGMA wal_checkpoint(TRUNCATE)`)
	c.copied = must(os.ReadFile(path))
	run(`VACUUM INTO $1`, path+".old")
	c.vacuumed = must(os.ReadFile(path + ".old"))
	check(t, s.Probe(t.Context()))
	run(`PRAGMA wal_checkpoint(RESTART)`)
	check(t, s.Probe(t.Context()))
	must(s.Claim(t.Context(), "latest", "kept"))
	if checkpointed {
		run(`PRAGMA wal_checkpoint(PASSIVE)`)
	}
	c.database = must(os.ReadFile(path))
	c.wal = must(os.ReadFile(path + "-wal"))
	return c
}

func lay(t *testing.T, database, wal []byte) string {
	path := newDatabase(t)
	check(t, os.WriteFile(path, database, 0o600))
	if wal != nil {
		check(t, os.WriteFile(path+"-wal", wal, 0o600))
	}
	return path
}

func TestWhatACrashLeavesOpens(t *testing.T) {
	for _, checkpointed := range []bool{false, true} {
		c := crash(t, checkpointed)
		if got := must(open(t, lay(t, c.database, c.wal)).Claim(t.Context(), "latest", "lost")); got != "kept" {
			t.Errorf("the last write is %s", got)
		}
	}
	c := crash(t, false)
	for size := 0; size < len(c.wal); size += 9001 {
		open(t, lay(t, c.database, c.wal[:size]))
	}
}

func TestDamageIsNamedAndNothingIsChanged(t *testing.T) {
	c := crash(t, false)
	scribbled := bytes.Clone(c.copied)
	copy(scribbled[5*4096:], bytes.Repeat([]byte{0xff}, 4096))
	for name, files := range map[string]struct {
		database, wal []byte
		says          string
	}{
		"an old copy":      {c.copied, c.wal, "-wal belongs to another copy"},
		"a vacuumed copy":  {c.vacuumed, c.wal, "-wal belongs to another copy"},
		"only a -wal":      {nil, c.wal, "missing or empty"},
		"half a file":      {c.copied[:len(c.copied)/2], nil, "damaged"},
		"a scribbled page": {scribbled, nil, "damaged"},
	} {
		path := lay(t, files.database, files.wal)
		if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), files.says) {
			t.Errorf("%s: %v", name, err)
		}
		wal, _ := os.ReadFile(path + "-wal")
		if !bytes.Equal(must(os.ReadFile(path)), files.database) || !bytes.Equal(wal, files.wal) {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestALargeDatabaseIsReadThroughAfterTheStart(t *testing.T) {
	path := newDatabase(t)
	s := open(t, path)
	page := must(first(query(t.Context(), s, `SELECT rootpage FROM sqlite_schema WHERE name = 'bans'`, nil, one[int])))
	check(t, s.Close())
	data := must(os.ReadFile(path))
	clear(data[(page-1)*4096 : page*4096])
	path = lay(t, data, nil)
	check(t, os.Truncate(path, quickSize+4096))
	s = open(t, path)
	check(t, s.Ping(t.Context()))
	if err := s.Inspect(t.Context()); !errors.Is(err, ErrDamaged) || s.Ping(t.Context()) == nil {
		t.Errorf("got %v", err)
	}
}

func TestADatabaseThatCannotBeWrittenIsDownUntilItCan(t *testing.T) {
	s := open(t, newDatabase(t))
	check(t, s.exec(t.Context(), `PRAGMA max_page_count = 1`))
	if s.Probe(t.Context()) == nil || s.Ping(t.Context()) == nil {
		t.Error("it is up")
	}
	check(t, s.exec(t.Context(), `PRAGMA max_page_count = 100000`))
	check(t, s.Ping(t.Context()))
}

func FuzzWAL(f *testing.F) {
	f.Add(append([]byte("\x37\x7f\x06\x82\x00\x2d\xe2\x18\x00\x00\x02\x00"), make([]byte, 600)...))
	f.Fuzz(func(t *testing.T, wal []byte) {
		if counts := committedCounts(bytes.NewReader(wal)); len(counts)*(frameHead+databaseHead) > len(wal) {
			t.Errorf("%d counts in %d bytes", len(counts), len(wal))
		}
	})
}
