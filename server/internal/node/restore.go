package node

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/server/internal/store"
)

// restorers is how many rooms are restored at once. Each spends most of its time waiting for its shard.
const restorers = 16

// errSuspect puts off a room that was being restored when the process died. Restored alone, it alone gets the blame.
var errSuspect = errors.New("the room must be restored alone")

// RestoreAll is for a server that is alone, once its engine runs. It takes up the rooms that its last run left, and
// gives up those that have no journal. One bad journal does not keep the server down.
func (n *Node) RestoreAll() error {
	if n.options.Journals != nil {
		if err := n.restoreFolder(); err != nil {
			return err
		}
	}
	rooms, err := n.options.Store.Hosted(context.Background())
	for _, r := range rooms {
		if r.Node == soleNode && !n.Engine.Has(r.ID) && !n.Ending(r.ID) {
			n.log.Debug("a room did not outlive the restart", zap.String("room", r.ID))
			n.giveUp(r.ID, journal.Abandoned)
		}
	}
	return err
}

func (n *Node) restoreFolder() error {
	rooms, err := n.options.Journals.Unsettled()
	if err != nil {
		return fmt.Errorf("the folder for journals: %w", err)
	}
	suspects := make(chan string, len(rooms))
	restore := func(room string, alone bool) {
		over, err := n.Over(room)
		if over {
			n.Fleet.Retire(room)
		} else if err == nil {
			_, err = n.restore(room, alone)
		}
		if errors.Is(err, errSuspect) {
			suspects <- room
		} else if err != nil {
			n.log.Error("a journal is left for the next start", zap.String("room", room), zap.Error(err))
		}
	}
	var workers errgroup.Group
	workers.SetLimit(restorers)
	for _, room := range rooms {
		workers.Go(func() error {
			restore(room, false)
			return nil
		})
	}
	_ = workers.Wait()
	close(suspects)
	for room := range suspects {
		restore(room, true)
	}
	// An epoch that clients have heard of must not be given out again after a power cut.
	_ = n.options.Journals.Sync()
	return nil
}

// Over reports whether the end of a room has been stored.
func (n *Node) Over(id string) (bool, error) {
	room, err := n.options.Store.Room(context.Background(), id)
	if errors.Is(err, store.ErrNotFound) {
		return true, nil
	}
	return err == nil && !room.Live, err
}

// Restore takes up the room whose journal is in this server's folder. It reports whether the match plays on; if not,
// its end is stored, unless the journal cannot be read just now.
func (n *Node) Restore(room string) (live bool, err error) { return n.restore(room, true) }

func (n *Node) restore(room string, alone bool) (live bool, err error) {
	journals := n.options.Journals
	j, file, err := journals.Read(room)
	if errors.As(err, new(*fs.PathError)) && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	} else if err != nil {
		journals.ReportAside(room, err)
		n.end(bare(room, journal.SetAside), nil)
		return false, nil
	}
	defer file.Close()
	switch {
	case !alone && j.Records[len(j.Records)-1].Kind == journal.KindResumed:
		return false, errSuspect
	case j.End != nil:
		return false, n.endAsWritten(room, j.End)
	case journals.Continue(room, j, n.options.Engine.Games, n.Engine.Open) != nil:
		n.end(bare(room, journal.SetAside), nil)
		return false, nil
	}
	return true, nil
}

func (n *Node) endAsWritten(room string, end *journal.End) error {
	outcome := bare(room, end.Fate)
	if end.Outcome != nil {
		if err := json.Unmarshal(end.Outcome, &outcome); err != nil {
			return fmt.Errorf("its outcome: %w", err)
		}
	}
	n.end(outcome, nil)
	return nil
}
