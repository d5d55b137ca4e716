package server

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/server/internal/store"
)

// lockFile is in every data folder that a server has used.
const lockFile = "lock"

// dataPath is a path in the data folder, or "" if there is none.
func (s *Server) dataPath(name string) string { return s.cfg.dataPath(name) }

func (c Config) dataPath(name string) string {
	if c.Data == "" {
		return ""
	}
	return filepath.Join(c.Data, name)
}

// sqlitePath is "" for a database in PostgreSQL or in memory.
func (c Config) sqlitePath() string {
	if store.IsPostgres(c.Database) {
		return ""
	}
	return cmp.Or(c.Database, c.dataPath("tickhold.db"))
}

// fullPath is for messages, so a path that cannot be made absolute stays as it is.
func fullPath(path string) string {
	full, _ := filepath.Abs(path)
	return cmp.Or(full, path)
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// takeData makes the data folder if need be, and locks it. It logs what is new, since a server that is started from the
// wrong folder looks healthy and has no accounts.
func (s *Server) takeData() error {
	if s.cfg.Data != "" {
		isNew := missing(s.dataPath(lockFile))
		if err := s.lockData(); err != nil {
			return err
		}
		s.logPlace("data folder", s.cfg.Data, isNew)
	}
	if path := s.cfg.sqlitePath(); path != "" {
		s.logPlace("database", path, missing(path))
	}
	return nil
}

func (s *Server) lockData() error {
	lock := flock.New(s.dataPath(lockFile))
	mine := false
	err := os.MkdirAll(s.cfg.Data, 0o700)
	if err == nil {
		mine, err = lock.TryLock()
	}
	if err != nil {
		return fmt.Errorf("the data folder cannot be written (%w); choose another with --data", err)
	}
	if !mine {
		return fmt.Errorf("another server is using the data folder %s; choose another with --data", fullPath(s.cfg.Data))
	}
	s.onClose(lock.Close)
	return nil
}

func (s *Server) logPlace(what, path string, isNew bool) {
	message := "opening the " + what
	if isNew {
		message = "starting a new, empty " + what
	}
	s.log.Info(message, zap.String("path", fullPath(path)))
}
