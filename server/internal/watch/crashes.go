package watch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// The files in the folder of Crashes.
const (
	// notesFile is there from a start until a clean stop. It has a line of noteSize bytes for each shard.
	notesFile = "notes"
	// traceFile is where the runtime writes a fatal error, and lastTraceFile where the next start keeps that.
	traceFile     = "trace"
	lastTraceFile = "last-trace"
	suspectsFile  = "suspects.json"
)

const (
	noteSize = 128
	// noteTime is how long after a crash the shards note each tick, which costs two system calls.
	noteTime = time.Minute
	// maxStrikes is how many crashes end a room when each could be chance.
	maxStrikes  = 3
	maxSuspects = 1024
)

var (
	goroutineLine = regexp.MustCompile(`(?m)^goroutine \d+ .*$`)
	roomLabel     = regexp.MustCompile(`"` + label + `": ?"([^"]+)"`)
)

// Crashes is what a server knows of why its earlier runs died. A nil one knows nothing. Any goroutine may call it.
type Crashes struct {
	dir       string
	notes     *os.File
	noteUntil time.Time
	traced    bool
	suspects  []suspect
}

// suspect is a room that the process died in. Tick is "" if the runtime named the room, and else what the shard noted:
// a kill from outside may find the same room again, but not in the same tick.
type suspect struct {
	Room    string `json:"room"`
	Tick    string `json:"tick"`
	Strikes int    `json:"strikes"`
}

// OpenCrashes reads what the last run left in dir, and prepares the same for this one. With trace it takes over the
// process's debug.SetCrashOutput.
func OpenCrashes(dir string, trace bool) (*Crashes, error) {
	c := &Crashes{dir: dir}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// A file that is missing or was cut short accuses no one.
	saved, _ := os.ReadFile(c.path(suspectsFile))
	_ = json.Unmarshal(saved, &c.suspects)
	text, _ := os.ReadFile(c.path(traceFile))
	notes, err := os.ReadFile(c.path(notesFile))
	if err == nil {
		c.noteUntil = time.Now().Add(noteTime)
	}
	if len(text) > 0 {
		c.readTrace(string(text))
		if err := os.Rename(c.path(traceFile), c.path(lastTraceFile)); err != nil {
			return nil, err
		}
	} else {
		c.readNotes(notes)
	}
	if c.notes, err = os.Create(c.path(notesFile)); err != nil {
		return nil, err
	}
	err = c.save(saved)
	if trace {
		err = errors.Join(err, c.trace())
	}
	return c, err
}

func (c *Crashes) path(name string) string { return filepath.Join(c.dir, name) }

func (c *Crashes) save(was []byte) error {
	data, _ := json.Marshal(c.suspects[max(len(c.suspects)-maxSuspects, 0):])
	if len(c.suspects) == 0 || bytes.Equal(data, was) {
		return nil
	}
	return os.WriteFile(c.path(suspectsFile), data, 0o600)
}

func (c *Crashes) trace() error {
	file, err := os.Create(c.path(traceFile))
	if err != nil {
		return err
	}
	defer file.Close()
	const setting = "tracebacklabels=1"
	if was := os.Getenv("GODEBUG"); !strings.Contains(was, setting) {
		if err := os.Setenv("GODEBUG", strings.TrimPrefix(was+","+setting, ",")); err != nil {
			return err
		}
	}
	c.traced = true
	return debug.SetCrashOutput(file, debug.CrashOptions{})
}

// readTrace looks at the first goroutine, which is the one that failed.
func (c *Crashes) readTrace(text string) {
	at := goroutineLine.FindStringIndex(text)
	if at == nil {
		return
	}
	cause := text[:at[0]]
	room := roomLabel.FindStringSubmatch(text[at[0]:at[1]])
	switch {
	case room == nil, strings.Contains(cause, "SIGQUIT"), strings.Contains(cause, "SIGABRT"):
	case strings.Contains(cause, "runtime.newstack(") && !strings.Contains(cause, "runtime.stackalloc("):
		// A stack overflow is the room's own, whereas memory may run out in any.
		c.strike(room[1], "", maxStrikes)
	default:
		c.strike(room[1], "", 1)
	}
}

func (c *Crashes) readNotes(notes []byte) {
	for note := range slices.Chunk(notes, noteSize) {
		if room, tick, ok := strings.Cut(strings.Trim(string(note), "\x00"), " "); ok {
			c.strike(room, tick, 1)
		}
	}
}

func (c *Crashes) strike(room, tick string, strikes int) {
	for i := range c.suspects {
		if s := &c.suspects[i]; s.Room == room && s.Tick == tick {
			s.Strikes += strikes
			return
		}
	}
	c.suspects = append(c.suspects, suspect{room, tick, strikes})
}

// Verdict says why a room must not be restored, or is nil.
func (c *Crashes) Verdict(room string) error {
	if c == nil {
		return nil
	}
	for _, s := range c.suspects {
		switch {
		case s.Room != room || s.Strikes < maxStrikes:
		case s.Tick == "":
			return fmt.Errorf("its game code crashed the server; %s has the stack", c.path(lastTraceFile))
		default:
			return fmt.Errorf("the server died %d times in tick %s of this room", s.Strikes, s.Tick)
		}
	}
	return nil
}

// Noting reports whether the last run died so lately that shards are to note their ticks.
func (c *Crashes) Noting(now time.Time) bool { return c != nil && now.Before(c.noteUntil) }

// Note says which tick of which room a shard is about to play. Unnote follows it.
func (c *Crashes) Note(shard int, room string, tick uint32) {
	c.write(shard, fmt.Sprint(room, " ", tick))
}

// Unnote says that a shard is in no room.
func (c *Crashes) Unnote(shard int) { c.write(shard, "") }

func (c *Crashes) write(shard int, text string) {
	var note [noteSize]byte
	copy(note[:], text)
	_, _ = c.notes.WriteAt(note[:], int64(shard)*noteSize) // a lost note accuses no one
}

// Close tells the next start that this run did not crash.
func (c *Crashes) Close() (err error) {
	if c.traced {
		err = debug.SetCrashOutput(nil, debug.CrashOptions{})
	}
	return errors.Join(err, c.notes.Close(), os.RemoveAll(c.path(notesFile)))
}
