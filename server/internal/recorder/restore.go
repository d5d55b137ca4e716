package recorder

import (
	"context"
	"fmt"
	"io"
	"os"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/server/internal/engine"
	"github.com/tickhold/tickhold/sim"
)

// Unsettled lists the rooms whose journals a restart must look at.
func (s *Store) Unsettled() (rooms []string, err error) {
	marks, err := s.folder.unsettled()
	for _, mark := range marks {
		rooms = append(rooms, mark.Name())
	}
	return rooms, err
}

// Read opens a journal in the folder. The caller closes its file.
func (s *Store) Read(room string) (*journal.Journal, io.Closer, error) {
	file, err := os.Open(s.folder.path(room))
	if err != nil {
		return nil, nil, err
	}
	var j *journal.Journal
	info, err := file.Stat()
	if err == nil {
		j, err = journal.Open(file, info.Size())
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return j, file, nil
}

// Continue opens the room of an unfinished journal, read from anywhere, and records on through the store's sink. If
// it cannot, it ends the journal as set aside, and says why.
func (s *Store) Continue(room string, j *journal.Journal, games []*sim.Game, open func(engine.RoomSpec) error) error {
	last := j.Records[len(j.Records)-1]
	r := &Recorder{store: s, room: room, now: j.Last, output: output{salt: j.Salt, size: last.Offset + last.Size}}
	r.buffer.Epoch = j.Epoch
	spec, size, err := plan(j, games)
	if err == nil {
		r.now, r.size = spec.Resume.Tick+uint32(len(spec.Resume.Turns)), size
		r.buffer.Epoch = spec.Resume.Epoch
		r.buffer.Mark(journal.KindResumed, r.now, 0)
	}
	if err := s.add(r); err != nil {
		return err
	}
	// The mark before the attempt and the keyframe after it tell the next start whether this room took the process
	// down. A disk that refuses them is reported by the writer, and does not stop the match.
	flush := func() { _ = s.Flush(context.Background(), room) }
	defer flush()
	if err == nil {
		flush()
		spec.ID, spec.Recorder = room, r
		err = open(spec)
	}
	if err != nil {
		r.mu.Lock()
		_ = r.buffer.End(r.now, journal.End{Fate: journal.SetAside, Cause: err.Error()}) // it has no outcome
		r.closed = true
		r.mu.Unlock()
		s.ReportAside(room, err)
		return err
	}
	s.metrics.resumed.Inc()
	s.options.Log.Info("room restored", zap.String("room", room), zap.Uint32("epoch", spec.Resume.Epoch),
		zap.Uint32("tick", spec.Resume.Tick+uint32(len(spec.Resume.Turns))), zap.Stringers("faults", j.Faults))
	return nil
}

func plan(j *journal.Journal, games []*sim.Game) (spec engine.RoomSpec, size int64, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the game panicked on its map: %v", p)
		}
	}()
	if err := looping(j); err != nil {
		return spec, 0, err
	}
	if spec.Content, spec.Setup, err = Rules(&j.Header, games); err != nil {
		return spec, 0, err
	}
	spec.Resume, size, err = Resume(j)
	return spec, size, err
}

// ReportAside counts and logs a room that cannot be restored.
func (s *Store) ReportAside(room string, why error) {
	s.metrics.aside.Inc()
	s.options.Log.Error("a room cannot be restored, and is set aside", zap.String("room", room), zap.Error(why))
}
