package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tickhold/tickhold/server/internal/backup"
	"github.com/tickhold/tickhold/server/internal/store"
)

// BackupMagic is what every backup starts with.
const BackupMagic = backup.Magic

// BackupSummary says what a backup holds: when it was Taken, how many Live matches and Replays, and which live matches
// were Missing their journals. After Restore, Aside lists the folders that have what was replaced.
type BackupSummary = backup.Summary

// Backup writes the data of the single server that has these settings, which may be running. It holds the signing
// keys. The folder scratch needs room for a copy of the database.
func Backup(ctx context.Context, cfg Config, w io.Writer, scratch string) (BackupSummary, error) {
	place, err := cfg.backupPlace()
	if err != nil {
		return BackupSummary{}, err
	}
	return backup.Write(ctx, w, place, scratch)
}

// Restore makes a backup the data of the stopped server that has these settings. It fails if there is data, unless
// told to replace that, which it then moves aside. After an error the data is as it was.
func Restore(ctx context.Context, cfg Config, r io.Reader, replace bool) (BackupSummary, error) {
	place, err := cfg.backupPlace()
	if err != nil {
		return BackupSummary{}, err
	}
	hadFolder := !missing(cfg.Data)
	hadLock := !missing(cfg.dataPath(lockFile))
	holder := &Server{cfg: cfg}
	if err := holder.lockData(); err != nil {
		return BackupSummary{}, err
	}
	summary, err := backup.Restore(ctx, r, place, replace)
	for _, unlock := range holder.undo {
		_ = unlock() // the lock ends with the process at the latest
	}
	if err != nil && !hadLock {
		_ = os.Remove(cfg.dataPath(lockFile)) // an empty file does no harm
	}
	if err != nil && !hadFolder {
		_ = os.Remove(cfg.Data) // nor does an empty folder
	}
	if errors.Is(err, backup.ErrHasData) {
		err = fmt.Errorf("%w; choose an empty folder with --data, or give --replace to move the data aside", err)
	}
	return summary, err
}

func (c Config) backupPlace() (backup.Place, error) {
	switch {
	case c.NATS != "":
		return backup.Place{}, errors.New("a cluster keeps its data in PostgreSQL and NATS; use pg_dump and `nats account backup`")
	case store.IsPostgres(c.Database):
		return backup.Place{}, errors.New("the database is in PostgreSQL; use pg_dump, and then copy id and journals from the data folder")
	case c.Data == "":
		return backup.Place{}, errors.New("these settings have no data folder; name it with --data")
	}
	return backup.Place{Folder: fullPath(c.Data), Database: fullPath(c.sqlitePath())}, nil
}
