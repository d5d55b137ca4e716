package replays

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/server/replay"
)

// Making frames steps a whole match again, on cores that live rooms need. So one is made at a time, within these bounds.
const (
	renderWait    = 5 * time.Second
	renderTime    = 30 * time.Second
	maxRenderSize = 64 << 20 // of the journal
)

// Why frames are not made, beside the errors of replay.Frames.
var (
	ErrBusy    = errors.New("the server is busy making other replays")
	ErrTooLong = errors.New("the match is too long to play here; the studio can fetch its journal and use replay export")
)

// Frames turns a journal into frames, and hands them to send. They wait in a file, so that a slow download holds
// neither memory nor the turn to render.
func (s *Shelf) Frames(ctx context.Context, source io.Reader, view replay.View, send func(io.ReadSeeker)) error {
	frames, err := os.CreateTemp("", "tickhold-frames")
	if err != nil {
		return err
	}
	defer os.Remove(frames.Name())
	defer frames.Close()
	err = s.render(ctx, frames, source, view)
	if errors.Is(err, context.DeadlineExceeded) {
		return ErrTooLong
	} else if err == nil {
		send(frames)
	}
	return err
}

func (s *Shelf) render(ctx context.Context, frames io.Writer, source io.Reader, view replay.View) error {
	select {
	case s.rendering <- struct{}{}:
		defer func() { <-s.rendering }()
	case <-time.After(renderWait):
		return ErrBusy
	}
	ctx, cancel := context.WithTimeout(ctx, renderTime)
	defer cancel()
	data, err := io.ReadAll(io.LimitReader(source, maxRenderSize+1))
	if err != nil {
		return err
	} else if len(data) > maxRenderSize {
		return ErrTooLong
	}
	j, err := journal.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	return replay.Frames(ctx, frames, j, s.Games, view)
}
