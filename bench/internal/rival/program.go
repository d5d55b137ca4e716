package rival

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/tickhold/tickhold/transport"
)

// Stack is a network library, as one side of the contract.
type Stack interface {
	// Serve listens on loopback. The word is for the clients.
	Serve() (port int, word, settings string, err error)
	// Connect starts one connection to each address, numbered from 0.
	Connect(word string, addresses []string) error
	// Send must not block. The message is the Stack's to keep.
	Send(conn int, lane transport.Lane, message []byte)
}

// Printer is where a Stack reports. Any goroutine may call it.
type Printer struct {
	mu  sync.Mutex
	out io.Writer
}

func (p *Printer) print(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(p.out, format+"\n", args...)
}

// Got reports a message.
func (p *Printer) Got(conn int, message []byte) { p.print("%s %d %x", Got, conn, message) }

// Closed reports the end of a connection.
func (p *Printer) Closed(conn int) { p.print("%s %d", Closed, conn) }

// Obey keeps the contract for a Stack until in ends. The process must end then, since a Stack is never closed.
func Obey(in io.Reader, out io.Writer, open func(*Printer) Stack) error {
	p := &Printer{out: out}
	stack := open(p)
	s := scan(in)
	for s.Scan() {
		if err := obey(stack, p, strings.Fields(s.Text())); err != nil {
			return err
		}
	}
	return s.Err()
}

func obey(stack Stack, p *Printer, words []string) error {
	switch {
	case len(words) == 1 && words[0] == "serve":
		port, word, settings, err := stack.Serve()
		if err == nil {
			p.print("%s %s\n%s %d %s", Settings, settings, Ready, port, word)
		}
		return err
	case len(words) < 3:
		return fmt.Errorf("the contract has no line %q", words)
	case words[0] == "connect":
		var addresses []string
		for _, port := range words[2:] {
			addresses = append(addresses, "127.0.0.1:"+port)
		}
		return stack.Connect(words[1], addresses)
	}
	conn, errConn := strconv.Atoi(words[1])
	message, errHex := hex.DecodeString(words[2])
	if err := errors.Join(errConn, errHex); err != nil {
		return err
	}
	lane := transport.Unreliable
	if words[0] == "reliable" {
		lane = transport.Reliable
	}
	stack.Send(conn, lane, message)
	return nil
}
