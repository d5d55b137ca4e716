package store

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
)

// ID names this database. A copy of it has the same.
func (s *Store) ID() string { return s.id }

// identify reads first, so that a database which cannot be written just now still opens.
func (s *Store) identify(ctx context.Context) (err error) {
	s.id, err = first(query(ctx, s, `SELECT value FROM identities WHERE name = 'database'`, nil, one[string]))
	if err != nil {
		s.id, err = s.Claim(ctx, "database", strings.ToLower(rand.Text()[:10]))
	}
	return err
}

// Claim stores a value under a name unless there is one, and returns the one in force.
func (s *Store) Claim(ctx context.Context, name, value string) (string, error) {
	if err := s.exec(ctx, `INSERT INTO identities VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, value); err != nil {
		return "", err
	}
	return first(query(ctx, s, `SELECT value FROM identities WHERE name = $1`, args{name}, one[string]))
}

// Disclaim forgets the value under a name.
func (s *Store) Disclaim(ctx context.Context, name string) error {
	return s.exec(ctx, `DELETE FROM identities WHERE name = $1`, name)
}

// Claimed is the value under a name, or "".
func (s *Store) Claimed(ctx context.Context, name string) (string, error) {
	value, err := first(query(ctx, s, `SELECT value FROM identities WHERE name = $1`, args{name}, one[string]))
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return value, err
}
