package lobby

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/server/replay"
	"github.com/tickhold/tickhold/sim"
)

// Making frames steps a whole match again, on cores that live rooms need. So one is made at a time, within these bounds.
const (
	renderWait    = 5 * time.Second
	renderTime    = 30 * time.Second
	maxRenderSize = 64 << 20 // of the journal
)

func (l *Lobby) replayFrames(c call) (any, error) {
	r, err := l.reader(c)
	if err != nil {
		return nil, err
	}
	view, err := chosenView(c)
	if err != nil {
		return nil, err
	}
	source, err := l.journal(c, r)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	// The frames wait in a file, so that a slow download holds neither memory nor the turn to render.
	frames, err := os.CreateTemp("", "tickhold-frames")
	if err != nil {
		return nil, l.noFrames(c, err)
	}
	defer os.Remove(frames.Name())
	defer frames.Close()
	select {
	case l.rendering <- struct{}{}:
	case <-time.After(renderWait):
		return nil, api.Errorf(api.RateLimited, "the server is busy making other replays")
	}
	err = l.render(c.ctx, frames, source, view)
	if err != nil {
		return nil, l.noFrames(c, err)
	}
	return sendFile(c, frames, ".thf")
}

func chosenView(c call) (replay.View, error) {
	query := c.URL.Query()
	n, err := strconv.Atoi(query.Get("seat") + query.Get("team"))
	switch seat, team := query.Has("seat"), query.Has("team"); {
	case !seat && !team:
		return replay.View{}, nil
	case err != nil || seat && team:
		return replay.View{}, api.Errorf(api.BadRequest, "give seat or team as a number, or neither for no fog")
	case seat:
		return replay.SeatView(n), nil
	}
	return replay.TeamView(n), nil
}

// render gives up the turn that its caller took.
func (l *Lobby) render(ctx context.Context, frames io.Writer, source io.Reader, view replay.View) error {
	defer func() { <-l.rendering }()
	ctx, cancel := context.WithTimeout(ctx, renderTime)
	defer cancel()
	data, err := io.ReadAll(io.LimitReader(source, maxRenderSize+1))
	if err != nil {
		return err
	} else if len(data) > maxRenderSize {
		return context.DeadlineExceeded
	}
	j, err := journal.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	var games []*sim.Game
	if game, err := l.Maps.Game(j.Header.Game); err == nil {
		games = append(games, game)
	}
	return replay.Frames(ctx, frames, j, games, view)
}

func (l *Lobby) noFrames(c call, err error) error {
	switch {
	case errors.Is(err, replay.ErrNoView):
		return api.Errorf(api.BadRequest, "%v", err)
	case errors.Is(err, replay.ErrOtherRules):
		return api.Errorf(api.Conflict, "%v", err)
	case errors.Is(err, context.DeadlineExceeded):
		return api.Errorf(api.TooLarge, "the match is too long to play here; the studio can fetch its journal and use replay export")
	case !errors.Is(err, context.Canceled):
		l.Log.Error("a replay's frames cannot be made", zap.String("room", c.PathValue("room")), zap.Error(err))
	}
	return api.Errorf(api.Unavailable, "the replay cannot be played")
}

func sendFile(c call, file io.ReadSeeker, extension string) (any, error) {
	c.w.Header().Set("Content-Type", "application/octet-stream")
	c.w.Header().Set("Cache-Control", "no-store")
	c.w.Header().Set("Content-Disposition", `attachment; filename="`+c.PathValue("room")+extension+`"`)
	http.ServeContent(c.w, c.Request, "", time.Time{}, file)
	return written{}, nil
}
