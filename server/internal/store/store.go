// Package store keeps what outlasts a process, in SQLite or PostgreSQL: signing keys, accounts, which rooms exist and
// where, results, and webhooks that are owed. Several nodes may share one PostgreSQL. It knows no HTTP and no engine.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver
)

// Errors that are answers. Any other means that the database failed.
var (
	ErrNotFound = errors.New("not found")
	ErrExists   = errors.New("already there")
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is an open database. Any goroutine may call it.
type Store struct {
	db       *sql.DB
	postgres bool
	id       string
	health   health
}

// IsPostgres tells a PostgreSQL URL from the path of a SQLite file.
func IsPostgres(where string) bool {
	return strings.HasPrefix(where, "postgres://") || strings.HasPrefix(where, "postgresql://")
}

// Open opens a PostgreSQL URL, a SQLite file, or for "" a database in memory, and brings its schema up to date.
func Open(ctx context.Context, where string) (*Store, error) {
	s, name := &Store{postgres: IsPostgres(where)}, where
	var err error
	if s.postgres {
		name = "PostgreSQL"
		s.db, err = openPostgres(where)
	} else {
		err = s.checkSQLite(ctx, where)
		if err == nil {
			s.db, err = openSQLite(where)
		}
	}
	if err == nil {
		if err = s.migrate(ctx); err == nil {
			err = s.identify(ctx)
		}
		if err != nil {
			s.db.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("database %s: %w", name, err)
	}
	return s, nil
}

func openSQLite(path string) (*sql.DB, error) {
	source := ":memory:?_pragma=foreign_keys(1)"
	if path != "" {
		// It holds the signing keys, so only its owner may read it.
		file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
		if err != nil {
			return nil, err
		}
		file.Close()
		source = "file:" + url.PathEscape(path) + "?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=foreign_keys(1)" +
			"&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=secure_delete(1)"
	}
	db, err := sql.Open("sqlite", source)
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	dialect, options := goose.DialectSQLite3, []goose.ProviderOption{goose.WithDisableGlobalRegistry(true)}
	otherDialect := "0004_history_postgres.sql"
	if s.postgres {
		otherDialect = "0004_history_sqlite.sql"
		locker, err := migrationLock()
		if err != nil {
			return err
		}
		dialect = goose.DialectPostgres
		options = append(options, goose.WithLocker(locker))
	}
	options = append(options, goose.WithExcludeNames([]string{otherDialect}))
	provider, err := goose.NewProvider(dialect, s.db, files, options...)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	has, known, err := provider.GetVersions(ctx)
	if err == nil && has > known {
		err = fmt.Errorf("its schema is version %d and this build knows up to %d; run a newer build", has, known)
	}
	return err
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// querier runs statements on the database or in a transaction.
type querier struct {
	ctx context.Context
	on  interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
}

type args = []any

// read runs statements that need no transaction.
func (s *Store) read(ctx context.Context, do func(querier) error) error {
	if !s.postgres {
		// Cancelling discards the connection, and with it a database in memory.
		return do(querier{context.WithoutCancel(ctx), s.db})
	}
	ctx, cancel := context.WithTimeout(ctx, postgresTimeout)
	defer cancel()
	return do(querier{ctx, s.db})
}

// write runs statements in one transaction.
func (s *Store) write(ctx context.Context, do func(querier) error) error {
	return s.read(ctx, func(q querier) error {
		tx, err := s.db.BeginTx(q.ctx, nil)
		if err != nil {
			return err
		}
		err = do(querier{q.ctx, tx})
		if err == nil && !s.postgres {
			err = querier{q.ctx, tx}.countTransaction()
		}
		if err != nil {
			_ = tx.Rollback()
			return err
		}
		return tx.Commit()
	})
}

func (s *Store) exec(ctx context.Context, query string, a ...any) error {
	return s.read(ctx, func(q querier) error { return q.exec(query, a...) })
}

func (q querier) exec(query string, a ...any) error {
	_, err := q.on.ExecContext(q.ctx, query, a...)
	return err
}

// get scans the first row, or returns ErrNotFound.
func (q querier) get(query string, a args, into ...any) error {
	rows, err := list(q, query, a, func(*struct{}) args { return into })
	if err == nil && len(rows) == 0 {
		return ErrNotFound
	}
	return err
}

// list scans each row into the fields of a new T.
func list[T any](q querier, query string, a args, fields func(*T) args) ([]T, error) {
	rows, err := q.on.QueryContext(q.ctx, query, a...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

// query is list outside a transaction.
func query[T any](ctx context.Context, s *Store, text string, a args, fields func(*T) args) (all []T, err error) {
	err = s.read(ctx, func(q querier) error {
		all, err = list(q, text, a, fields)
		return err
	})
	return all, err
}

func first[T any](all []T, err error) (T, error) {
	if len(all) > 0 {
		return all[0], nil
	}
	if err == nil {
		err = ErrNotFound
	}
	return *new(T), err
}

func one[T any](v *T) args { return args{v} }

func now() int64 { return time.Now().UnixMilli() }

// moment scans Unix milliseconds into a time, and 0 into the zero time.
type moment time.Time

func (m *moment) Scan(value any) error {
	if ms, _ := value.(int64); ms != 0 {
		*m = moment(time.UnixMilli(ms).UTC())
	}
	return nil
}
