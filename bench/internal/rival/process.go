package rival

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/tickhold/tickhold/bench/internal/child"
)

// maxWaiting is how many lines may wait to be read, in each direction.
const maxWaiting = 4096

// Process is a rival's server, or its clients. One goroutine owns it.
type Process struct {
	// Lines is closed when the program has ended or has broken the contract. Err then says which.
	Lines <-chan Line

	role    string
	orders  chan string
	hangUp  func()
	kill    func()
	running sync.WaitGroup
	err     error
}

// Start starts a program, which errors call role. The caller must Stop it.
func Start(role string, s child.Spec) (*Process, error) {
	ctx, kill := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)
	cmd.Env = append(os.Environ(), s.Env...)
	cmd.WaitDelay = time.Second
	child.Tether(cmd)
	complaints := new(child.Tail)
	cmd.Stderr = complaints
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	err := errors.Join(errIn, errOut)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, fmt.Errorf("the rival's %s did not start: %w", role, err)
	}
	lines := make(chan Line, maxWaiting)
	p := &Process{Lines: lines, role: role, orders: make(chan string, maxWaiting), kill: kill}
	p.hangUp = sync.OnceFunc(func() { close(p.orders) })
	context.AfterFunc(ctx, func() { out.Close() })
	p.running.Go(func() {
		defer in.Close()
		for order := range p.orders {
			_, _ = io.WriteString(in, order) // the reader reports an end
		}
	})
	p.running.Go(func() {
		defer close(lines)
		p.err = read(ctx, out, lines)
		_ = cmd.Cancel() // it may have ended
		_ = cmd.Wait()   // its state says how
		if p.err == nil {
			said := strings.TrimSpace(string(*complaints))
			p.err = fmt.Errorf("ended early (%v), and its standard error ends with %q", cmd.ProcessState, said[max(len(said)-maxText, 0):])
		}
	})
	return p, nil
}

func read(ctx context.Context, out io.Reader, lines chan<- Line) error {
	s := scan(out)
	for s.Scan() {
		at := time.Now()
		l, err := parse(s.Text())
		if err != nil {
			return fmt.Errorf("printed %.60q: %w", s.Text(), err)
		}
		l.At = at
		select {
		case lines <- l:
		case <-ctx.Done():
			return nil
		}
	}
	if errors.Is(s.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("printed a line of over %d bytes", maxLine)
	}
	return nil
}

// Err says why Lines was closed.
func (p *Process) Err() error { return fmt.Errorf("the rival's %s %w", p.role, p.err) }

// Tell gives the program a line. It never blocks.
func (p *Process) Tell(format string, args ...any) error {
	select {
	case p.orders <- fmt.Sprintf(format+"\n", args...):
		return nil
	default:
		return fmt.Errorf("the rival's %s hangs: it has left %d lines unread", p.role, maxWaiting)
	}
}

// Greet makes the program a server, and gives its line Ready and its settings.
func (p *Process) Greet(patience time.Duration) (ready Line, settings string, err error) {
	if err := p.Tell("serve"); err != nil {
		return ready, "", err
	}
	late := time.After(patience)
	for {
		select {
		case l, open := <-p.Lines:
			switch {
			case !open:
				return ready, "", p.Err()
			case l.Verb == Ready:
				return l, settings, nil
			case l.Verb == Settings:
				settings = l.Text
			case l.Verb != "":
				return ready, "", fmt.Errorf("the rival's %s printed %q before \"ready\"", p.role, l.Verb)
			}
		case <-late:
			return ready, "", fmt.Errorf("the rival's %s did not print \"ready PORT\" within %v; does it flush each line?", p.role, patience)
		}
	}
}

// Finish ends the program's input. One that does not end then has hung, and what it lost is not its network's doing.
func (p *Process) Finish(patience time.Duration) error {
	p.hangUp()
	late := time.After(patience)
	for {
		select {
		case _, open := <-p.Lines:
			if !open {
				return nil
			}
		case <-late:
			return fmt.Errorf("the rival's %s hangs: it still ran %v after its input ended", p.role, patience)
		}
	}
}

// Stop kills the program and waits for it.
func (p *Process) Stop() {
	p.hangUp()
	p.kill()
	p.running.Wait()
}
