package recorder

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/server/internal/engine"
	"github.com/tickhold/tickhold/sim"
)

// restorers is how many rooms are restored at once. Each spends most of its time waiting for its shard.
const restorers = 16

// errSuspect puts off a room that was being restored when the process died. Restored alone, it alone gets the blame.
var errSuspect = errors.New("the room must be restored alone")

// Host is what takes the rooms that Restore finds. Several goroutines call it at once.
type Host struct {
	Games []*sim.Game
	// Over reports whether the end of a room has been stored. Such a room is left alone, whatever its journal says.
	Over func(room string) (bool, error)
	// Open opens a room in the engine. On an error the room is set aside.
	Open func(spec engine.RoomSpec) error
	// Ended is told of a room that will not go on, at every start until Settled is called for it.
	Ended func(Ending)
}

// Ending is a room that will not go on, and whose end may not have been stored.
type Ending struct {
	Room string
	// Fate is Failed for a room that was set aside. Outcome is set if its journal has one.
	Fate    engine.Fate
	Outcome *engine.Outcome
}

// Restore goes through the journals that were not Settled. Unfinished rooms are opened, and the ends of
// the others handed over. It fails only if the folder cannot be read: one bad journal does not keep a server down.
func (s *Store) Restore(host Host) error {
	rooms, err := s.Unsettled()
	if err != nil {
		return fmt.Errorf("the folder for journals: %w", err)
	}
	suspects := make(chan string, len(rooms))
	restore := func(room string, alone bool) {
		if err := s.restore(room, host, alone); errors.Is(err, errSuspect) {
			suspects <- room
		} else if err != nil {
			s.options.Log.Error("a journal is left for the next start", zap.String("room", room), zap.Error(err))
		}
	}
	var workers sync.WaitGroup
	for first := range restorers {
		workers.Go(func() {
			for i := first; i < len(rooms); i += restorers {
				restore(rooms[i], false)
			}
		})
	}
	workers.Wait()
	close(suspects)
	for room := range suspects {
		restore(room, true)
	}
	// An epoch that clients have heard of must not be given out again after a power cut.
	_ = s.sync()
	return nil
}

// Unsettled lists the rooms whose journals a restart must look at.
func (s *Store) Unsettled() (rooms []string, err error) {
	marks, err := s.folder.unsettled()
	for _, mark := range marks {
		rooms = append(rooms, mark.Name())
	}
	return rooms, err
}

// RestoreRoom is Restore for one journal in the folder.
func (s *Store) RestoreRoom(room string, host Host) error { return s.restore(room, host, true) }

func (s *Store) restore(room string, host Host, alone bool) error {
	over, err := host.Over(room)
	if err != nil {
		return err
	}
	if over {
		s.Settled(room)
		return nil
	}
	ending, err := s.reopen(room, host, alone)
	if ending != nil {
		host.Ended(*ending)
	}
	return err
}

// reopen returns no Ending for a room that goes on, or whose file cannot be read just now.
func (s *Store) reopen(room string, host Host, alone bool) (*Ending, error) {
	ending := &Ending{Room: room, Fate: engine.Failed}
	file, err := os.Open(s.folder.path(room))
	if errors.Is(err, fs.ErrNotExist) {
		s.reportAside(room, err)
		return ending, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	j, err := journal.Open(file, info.Size())
	if failed := new(fs.PathError); errors.As(err, &failed) {
		return nil, err
	} else if err != nil {
		s.reportAside(room, err)
		return ending, nil
	}
	switch {
	case !alone && j.Records[len(j.Records)-1].Kind == journal.KindResumed:
		return nil, errSuspect
	case j.End == nil:
		if s.Continue(room, j, host.Games, host.Open) == nil {
			return nil, nil
		}
		return ending, nil
	case j.End.Fate == journal.Abandoned:
		ending.Fate = engine.Abandoned
	case j.End.Fate == journal.Finished:
		ending.Fate = engine.Finished
	}
	if j.End.Outcome != nil {
		ending.Outcome = &engine.Outcome{Fate: ending.Fate}
		if err := json.Unmarshal(j.End.Outcome, ending.Outcome); err != nil {
			return nil, fmt.Errorf("its outcome: %w", err)
		}
	}
	return ending, nil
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
		s.reportAside(room, err)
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

func (s *Store) reportAside(room string, why error) {
	s.metrics.aside.Inc()
	s.options.Log.Error("a room cannot be restored, and is set aside", zap.String("room", room), zap.Error(why))
}
