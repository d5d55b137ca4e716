package server

import (
	"context"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/server/internal/watch"
)

// MustRestart is closed when a room's game code has failed to return. That room has ended as failed and the others play
// on, but Go cannot stop a goroutine, which may keep a core busy: the program is to call Drain and Close, and to start
// anew. A server with no journals would lose its matches so, and first finishes them.
func (s *Server) MustRestart() <-chan struct{} { return s.mustRestart }

// openCrashes lets the server start without its notes, since a full disk must not keep it down.
func (s *Server) openCrashes() *watch.Crashes {
	if s.journals == nil {
		return nil
	}
	crashes, err := watch.OpenCrashes(s.dataPath("crashes"), s.opts.TraceCrashes)
	if err != nil {
		s.log.Warn("a room that crashes the server may not be found out", zap.Error(err))
	}
	if crashes != nil {
		s.onClose(crashes.Close)
	}
	return crashes
}

func (s *Server) awaitHang(ctx context.Context) {
	select {
	case <-s.node.Engine.Hung():
	case <-ctx.Done():
		return
	}
	if s.journals == nil {
		s.Finish()
		select {
		case <-s.finished:
		case <-ctx.Done():
			return
		}
	}
	close(s.mustRestart)
}
