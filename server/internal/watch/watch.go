// Package watch finds the room whose game code does not return, or took the process down. It knows rooms by their ids
// alone, and leaves it to its caller to end them.
package watch

import (
	"context"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	lookEvery = 250 * time.Millisecond
	// Patience is how long one call of game code may take.
	Patience = 4 * time.Second
	// stuckAfter is when a call begins to count against the server's readiness.
	stuckAfter = time.Second
	// stallAfter is the time between two looks from which the whole process is taken to have stood still.
	stallAfter = 3 * lookEvery
	// debugTime is how long after a stall a developer is taken to be stepping through the code.
	debugTime = time.Minute
	// label names the room in profiles and in the trace of a crash.
	label = "room"
)

// Tag marks the goroutine that runs a room's game code.
type Tag struct {
	room   string
	labels context.Context
}

// NewTag makes the tag of a room.
func NewTag(room string) *Tag {
	return &Tag{room, pprof.WithLabels(context.Background(), pprof.Labels(label, room))}
}

// Post is where one goroutine says that it is in game code.
type Post struct {
	// turn is odd during a call. Whoever makes it even again owns what the goroutine owned.
	turn atomic.Uint64
	tag  *Tag
	// seized is called on the Dog's goroutine.
	seized func(stack string)

	// The Dog owns these.
	seen  uint64
	stood time.Duration
}

// Run calls game code. If the Dog gives up on the call, Run never returns, even if the call does.
func (p *Post) Run(tag *Tag, code func()) {
	p.tag = tag
	pprof.SetGoroutineLabels(tag.labels)
	turn := p.turn.Add(1)
	defer p.leave(turn)
	code()
}

func (p *Post) leave(turn uint64) {
	mine := p.turn.CompareAndSwap(turn, turn+1)
	if !mine {
		select {}
	}
	pprof.SetGoroutineLabels(context.Background())
}

// Dog looks at posts. It counts its own looks and not the clock, so a stall of the whole process is held against no room.
type Dog struct {
	// Debugged makes it judge no room for a minute after a stall, as at a breakpoint.
	Debugged bool

	mu             sync.Mutex
	posts          map[*Post]bool
	stuck, lenient atomic.Bool
}

// Add makes a post. If a call on it outlasts Patience, the post is removed, and seized takes its goroutine's place.
func (d *Dog) Add(seized func(stack string)) *Post {
	p := &Post{seized: seized}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.posts == nil {
		d.posts = map[*Post]bool{}
	}
	d.posts[p] = true
	return p
}

// Remove stops looking at a post.
func (d *Dog) Remove(p *Post) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.posts, p)
}

// Stuck reports whether some call has taken a second, and goes on.
func (d *Dog) Stuck() bool { return d.stuck.Load() }

// Lenient reports whether the process has stalled so lately that no room is to be judged.
func (d *Dog) Lenient() bool { return d.lenient.Load() }

// Run looks until stop is closed.
func (d *Dog) Run(stop <-chan struct{}) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	last := time.Now()
	var lenientUntil time.Time
	for {
		select {
		case <-stop:
			return
		case <-ticker.C:
		}
		now := time.Now()
		if now.Sub(last) > stallAfter {
			lenientUntil = now.Add(lookEvery)
			if d.Debugged {
				lenientUntil = now.Add(debugTime)
			}
		}
		d.lenient.Store(now.Before(lenientUntil))
		for _, p := range d.look() {
			p.seized(stackOf(p.tag.room))
		}
		last = time.Now()
	}
}

// look gives the posts that it has taken from their goroutines.
func (d *Dog) look() (taken []*Post) {
	d.mu.Lock()
	defer d.mu.Unlock()
	stuck := false
	for p := range d.posts {
		turn := p.turn.Load()
		if turn%2 == 0 || turn != p.seen || d.Lenient() {
			p.seen = turn
			p.stood = 0
			continue
		}
		p.stood += lookEvery
		stuck = stuck || p.stood >= stuckAfter
		if p.stood < Patience {
			continue
		}
		won := p.turn.CompareAndSwap(turn, turn+1)
		if won {
			delete(d.posts, p)
			taken = append(taken, p)
		}
	}
	d.stuck.Store(stuck)
	return taken
}

// stackOf gives the stacks of the goroutines that are in a room's game code.
func stackOf(room string) string {
	var all, found strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&all, 1) // a Builder takes everything
	for stack := range strings.SplitSeq(all.String(), "\n\n") {
		if _, frames, ok := strings.Cut(stack, `# labels: {"`+label+`":"`+room+`"}`); ok {
			found.WriteString(frames)
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(found.String(), "#\t", ""))
}
