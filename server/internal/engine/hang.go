package engine

import (
	"errors"
	"fmt"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/server/internal/watch"
	"github.com/tickhold/tickhold/sim/host"
)

var errHung = errors.New("the game's code did not return within " + watch.Patience.String())

// Hung is closed once a room's game code has failed to return. That room has failed and the others go on, but its
// goroutine cannot be stopped, so the process must restart.
func (e *Engine) Hung() <-chan struct{} { return e.hung }

// Stuck reports whether game code has hung, or has been running for a second and may be about to.
func (e *Engine) Stuck() bool {
	select {
	case <-e.hung:
		return true
	default:
		return e.dog.Stuck()
	}
}

// rules runs code of the game's. The code may touch the room's world and turn, and nothing of its shard's, since
// another goroutine takes the shard over if it hangs.
func (r *room) rules(code func()) {
	if r.slot != nil {
		r.shard.inside = r
	}
	r.post.Run(r.tag, code)
}

// takeOver ends the room that the shard's goroutine is lost in, and runs the others on a new one.
func (s *shard) takeOver(stack string) {
	lost := s.inside
	s.post = s.engine.dog.Add(s.takeOver)
	s.worlds = new(host.Scratch)
	s.look()
	s.unnote()
	for _, sl := range s.slots {
		for _, r := range sl.rooms {
			if r != lost {
				r.post = s.post
				r.world.Share(s.worlds)
			}
		}
	}
	s.engine.reportHang(lost.id, stack)
	// The journal does not get the turn, or whatever replays it would hang too.
	lost.fail(nil, fmt.Sprintf("%v\n%s", errHung, stack))
	if s.serving != nil {
		s.answer()
	}
	go s.run()
}

func (e *Engine) reportHang(room, stack string) {
	e.options.Log.Error("the game's code does not return; its room is closed, and the process must restart",
		zap.String("room", room), zap.Stringer("after", watch.Patience), zap.String("stack", stack))
	e.markHung()
}

// build makes a room on a goroutine of its own, which can be left behind. No more are built at once than there are
// cores, so that none looks hung for having to share one.
func (e *Engine) build(spec RoomSpec) (*room, error) {
	e.builders <- struct{}{}
	defer func() { <-e.builders }()
	type built struct {
		room *room
		err  error
	}
	done := make(chan built, 1)
	post := e.dog.Add(func(stack string) {
		e.reportHang(spec.ID, stack)
		done <- built{err: fmt.Errorf("%w: %w\n%s", ErrAtFault, errHung, stack)}
	})
	defer e.dog.Remove(post)
	go func() {
		r, err := newRoom(e, spec, post)
		done <- built{r, err}
	}()
	select {
	case b := <-done:
		return b.room, b.err
	case <-e.halted:
		return nil, ErrStopped
	}
}

// note tells the next start whom to suspect, should the process die in this tick.
func (r *room) note() {
	if s := r.shard; s.engine.options.Crashes.Noting(s.wall) {
		s.noted = true
		s.engine.options.Crashes.Note(s.index, r.id, r.tick+1)
	}
}

func (s *shard) unnote() {
	if s.noted {
		s.noted = false
		s.engine.options.Crashes.Unnote(s.index)
	}
}
