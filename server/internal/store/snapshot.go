package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"

	"modernc.org/sqlite"
)

// Snapshot is a SQLite file as it was at one moment, while a server may go on writing to it.
type Snapshot struct {
	db   *sql.DB
	conn *sql.Conn
	// Live lists the matches that were being played, and Kept those that had ended and have a replay.
	Live, Kept []string
}

// OpenSnapshot changes nothing in the file, whatever its schema's version. It calls taken, with the live matches, as
// soon after the moment as it can.
func OpenSnapshot(ctx context.Context, path string, taken func(live []string)) (*Snapshot, error) {
	db, err := sql.Open("sqlite", readOnly(path))
	if err != nil {
		return nil, err
	}
	s := &Snapshot{db: db}
	if err := s.begin(ctx, taken); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Snapshot) begin(ctx context.Context, taken func([]string)) (err error) {
	if s.conn, err = s.db.Conn(ctx); err != nil {
		return err
	}
	q := querier{ctx: ctx, on: s.conn}
	if err := q.exec(`BEGIN`); err != nil {
		return err
	}
	if s.Live, err = list(q, `SELECT id FROM rooms WHERE hosted AND state = 'live'`, nil, one[string]); err != nil {
		return err
	}
	taken(s.Live)
	s.Kept, err = list(q, `SELECT id FROM rooms WHERE replay IN ('kept', 'evidence') ORDER BY ended, id`, nil, one[string])
	return err
}

// Save copies the snapshot to a new file, checks that, and closes the snapshot, which keeps the server's -wal from
// being reused while it is open.
func (s *Snapshot) Save(ctx context.Context, path string) error {
	err := s.conn.Raw(func(driver any) error {
		copying, err := driver.(interface {
			NewBackup(string) (*sqlite.Backup, error)
		}).NewBackup("file:" + url.PathEscape(path))
		if err != nil {
			return err
		}
		const pages = 4096
		for more := true; more && err == nil && ctx.Err() == nil; {
			more, err = copying.Step(pages)
		}
		return errors.Join(err, ctx.Err(), copying.Finish())
	})
	s.Close()
	if err != nil {
		return err
	}
	return examine(ctx, readOnly(path)+"&immutable=1", everyPage)
}

// Close may be called again.
func (s *Snapshot) Close() {
	if s.conn != nil {
		_ = s.conn.Close() // nothing was written
	}
	_ = s.db.Close()
}

// ForgetReplays notes in a saved snapshot that these rooms' journals are gone.
func ForgetReplays(ctx context.Context, path string, rooms []string) error {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?_pragma=synchronous(OFF)")
	if err != nil {
		return err
	}
	s := &Store{db: db}
	for i := 0; i < len(rooms) && err == nil; i++ {
		err = s.ReplayGone(ctx, rooms[i])
	}
	return errors.Join(err, db.Close())
}
