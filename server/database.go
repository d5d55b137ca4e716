package server

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/server/internal/backup"
)

// checkData finds the damage that the database's own files do not show.
func (s *Server) checkData() error {
	if err := backup.CheckWhole(s.cfg.Data); err != nil {
		return err
	}
	// The first start makes these only once it has written the database.
	used := s.cfg.Data != "" && (!missing(s.dataPath(identityFile)) || !missing(s.dataPath("journals")))
	if info, err := os.Stat(s.cfg.sqlitePath()); err == nil && info.Size() == 0 && used {
		return fmt.Errorf("the database %s has 0 bytes, though its data folder has been used; bring back a backup with the restore command",
			fullPath(s.cfg.sqlitePath()))
	}
	return nil
}

// watchDatabase also keeps the signing keys fresh.
func (s *Server) watchDatabase() {
	up := promauto.With(s.metrics).NewGauge(prometheus.GaugeOpts{
		Name: "tickhold_database_up", Help: "Whether the database could be read and written when it was last tried.",
	})
	up.Set(1)
	s.every(keysEvery, func(ctx context.Context) {
		if err := cmp.Or(s.tendKeys(ctx), s.store.Probe(ctx)); err == nil {
			up.Set(1)
		} else if ctx.Err() == nil {
			up.Set(0)
			s.log.Error("the database cannot be read or written", zap.Error(err))
		}
	})
	s.spawn(func(ctx context.Context) {
		if err := s.store.Inspect(ctx); err != nil && ctx.Err() == nil {
			s.log.Error("the database failed its check", zap.String("path", fullPath(s.cfg.sqlitePath())), zap.Error(err))
		}
	})
}
