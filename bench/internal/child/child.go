// Package child runs this program again as a process that talks JSON on its standard input and output, and ends when
// its input does. It can pin that process to cores, or give it a network of its own.
package child

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Spec says how a child is started.
type Spec struct {
	Command []string
	// Env is added to the environment.
	Env []string
	// Cores, if any, are all that the child may run on.
	Cores []int
	// Isolate gives it a network namespace of its own, in which it is root.
	Isolate bool
}

// Process is a running child. One goroutine owns it.
type Process struct {
	cmd        *exec.Cmd
	in         io.WriteCloser
	out        *json.Decoder
	complaints Tail
}

// answer is each message from a child.
type answer struct {
	Error string          `json:"error,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
}

// Start starts a child, which is killed when ctx ends. The caller must Stop it.
func Start(ctx context.Context, s Spec) (*Process, error) {
	p := &Process{cmd: exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)}
	p.cmd.Env = append(os.Environ(), s.Env...)
	p.cmd.Stderr = &p.complaints
	p.cmd.WaitDelay = time.Second
	var err error
	if p.in, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.out = json.NewDecoder(out)
	return p, start(p.cmd, s)
}

// Ask sends a question and waits for its answer.
func (p *Process) Ask(question, reply any) error {
	var a answer
	err := json.NewEncoder(p.in).Encode(question)
	if err == nil {
		err = p.out.Decode(&a)
	}
	switch {
	case err != nil:
		p.Stop()
		return fmt.Errorf("a process of the bench ended (%v): %s", p.cmd.ProcessState, strings.TrimSpace(string(p.complaints)))
	case a.Error != "":
		return errors.New(a.Error)
	}
	return json.Unmarshal(a.Value, reply)
}

// Stop kills the child and waits for it. Its own children then see their input end.
func (p *Process) Stop() {
	if p.cmd.ProcessState == nil {
		_ = p.cmd.Process.Kill() // it may have ended
		_ = p.cmd.Wait()         // which reports the kill
	}
}

// Tail keeps the end of what is written to it.
type Tail []byte

func (t *Tail) Write(b []byte) (int, error) {
	const keep = 16 << 10
	*t = append(*t, b...)
	*t = (*t)[max(len(*t)-keep, 0):]
	return len(b), nil
}

// Parent is a child's end.
type Parent struct {
	questions chan json.RawMessage
	answers   io.Writer
}

// Listen starts reading the parent's questions. It ends the process when the parent has gone. From now on, what
// the program prints goes to its standard error.
func Listen() *Parent {
	p := &Parent{make(chan json.RawMessage), os.Stdout}
	os.Stdout = os.Stderr
	go func() {
		for in := json.NewDecoder(os.Stdin); ; {
			var q json.RawMessage
			if in.Decode(&q) != nil {
				os.Exit(0)
			}
			p.questions <- q
		}
	}()
	return p
}

// Next waits for a question.
func (p *Parent) Next(question any) error { return json.Unmarshal(<-p.questions, question) }

// Answer gives the parent a value or an error.
func (p *Parent) Answer(value any, err error) {
	var a answer
	if err == nil {
		a.Value, err = json.Marshal(value)
	}
	if err != nil {
		a.Error = err.Error()
	}
	_ = json.NewEncoder(p.answers).Encode(a) // with no parent, Listen ends the process
}
