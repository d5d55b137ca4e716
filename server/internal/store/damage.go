package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDamaged is wrapped by the error for a SQLite file that must not be used.
var ErrDamaged = errors.New("it is damaged")

// quickSize is the largest file that is read through before it is opened. Inspect reads a larger one.
const quickSize = 64 << 20

func damaged(what string) error {
	return fmt.Errorf("%w: %s; bring back a backup with the restore command", ErrDamaged, what)
}

// checkSQLite changes neither the database nor its -wal.
func (s *Store) checkSQLite(ctx context.Context, path string) error {
	if path == "" {
		return nil
	}
	var size int64
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	wal, err := os.Stat(path + "-wal")
	hasWAL := !errors.Is(err, fs.ErrNotExist)
	if err == nil && wal.Size() > 0 {
		if err := checkPair(path, size); err != nil {
			return err
		}
	}
	if size == 0 {
		return nil
	}
	source := readOnly(path)
	if !hasWAL {
		// No one has it open, and this makes no files beside it.
		source += "&immutable=1"
	}
	if size > quickSize {
		s.health.unread = path
		return examine(ctx, source, `SELECT 'ok' FROM (SELECT count(*) FROM sqlite_schema)`)
	}
	return examine(ctx, source, everyPage)
}

func checkPair(path string, size int64) error {
	if size < databaseHead {
		return damaged(fmt.Sprintf("it is missing or empty, though %s-wal holds changes to it", path))
	}
	database, err := os.Open(path)
	if err != nil {
		return err
	}
	defer database.Close()
	header := make([]byte, databaseHead)
	if _, err := io.ReadFull(database, header); err != nil {
		return err
	}
	if !bytes.HasPrefix(header, []byte("SQLite format 3\x00")) {
		return damaged("it does not start as a SQLite file does")
	}
	wal, err := os.Open(path + "-wal")
	if err != nil {
		return err
	}
	defer wal.Close()
	if !follows(wal, header) {
		return fmt.Errorf("%s-wal belongs to another copy of it, and would corrupt this one; "+
			"put that copy back, or move the -wal and -shm files away to use this one", path)
	}
	return nil
}

const everyPage = `PRAGMA quick_check(1)`

func readOnly(path string) string {
	return "file:" + url.PathEscape(path) + "?mode=ro&_pragma=busy_timeout(5000)"
}

// examine runs a check that answers "ok", on a connection of its own.
func examine(ctx context.Context, source, check string) error {
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return err
	}
	defer db.Close()
	var answer string
	err = db.QueryRowContext(ctx, check).Scan(&answer)
	if failed, ok := errors.AsType[*sqlite.Error](err); ok {
		if code := failed.Code() & 0xff; code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB {
			return damaged(err.Error())
		}
	}
	if err == nil && answer != "ok" {
		return damaged(strings.Join(strings.Fields(answer), " "))
	}
	return err
}
