package store

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync/atomic"
)

// probeBytes is more than a login or a result writes, so that a probe does not fit where they do not.
const probeBytes = 64 << 10

// health is what is known to be wrong with the database.
type health struct {
	// unread is the path of a SQLite file that was too large to be read through at the start, or "".
	unread     string
	damaged    atomic.Bool
	unwritable atomic.Bool
}

// Ping reports whether the database is fit for use. It writes only if the last Probe failed.
func (s *Store) Ping(ctx context.Context) error {
	if s.health.damaged.Load() || s.health.unwritable.Load() {
		return s.Probe(ctx)
	}
	return s.read(ctx, func(q querier) error { return q.get(`SELECT 1`, nil, new(int)) })
}

// Probe reports whether the database takes a write. It leaves nothing behind.
func (s *Store) Probe(ctx context.Context) error {
	if s.health.damaged.Load() {
		return ErrDamaged
	}
	name := "probe " + rand.Text()
	err := s.write(ctx, func(q querier) error {
		if err := q.exec(`INSERT INTO identities VALUES ($1, $2)`, name, strings.Repeat("x", probeBytes)); err != nil {
			return err
		}
		return q.exec(`DELETE FROM identities WHERE name = $1`, name)
	})
	s.health.unwritable.Store(err != nil)
	return err
}

// Inspect reads through a file that was too large for Open to, beside the store's other work. Once it has found
// damage, Ping and Probe fail.
func (s *Store) Inspect(ctx context.Context) error {
	if s.health.unread == "" {
		return nil
	}
	err := examine(ctx, readOnly(s.health.unread), everyPage)
	s.health.damaged.Store(errors.Is(err, ErrDamaged))
	return err
}
