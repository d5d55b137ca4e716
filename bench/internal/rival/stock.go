package rival

import (
	"bufio"
	"encoding/binary"
	"io"
	"sync"

	"github.com/tickhold/tickhold/transport"
)

// Loopback is where a rival's server listens.
const Loopback = "127.0.0.1:0"

// queues stand between the contract and a library whose writes may block.
type queues struct {
	printer *Printer
	mu      sync.Mutex
	conns   []lanes
}

type lanes struct {
	conn                 int
	unreliable, reliable chan []byte
}

func (q *queues) add() lanes {
	q.mu.Lock()
	defer q.mu.Unlock()
	l := lanes{len(q.conns), make(chan []byte, maxWaiting), make(chan []byte, maxWaiting)}
	q.conns = append(q.conns, l)
	return l
}

func (q *queues) Send(conn int, lane transport.Lane, message []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	queue := q.conns[conn].reliable
	if lane == transport.Unreliable {
		queue = q.conns[conn].unreliable
	}
	select {
	case queue <- message:
	default:
		q.printer.Closed(conn)
	}
}

// writeStream puts its length before each message.
func writeStream(w io.Writer, messages <-chan []byte) {
	for message := range messages {
		framed := binary.AppendUvarint(nil, uint64(len(message)))
		_, _ = w.Write(append(framed, message...)) // readStream reports an end
	}
}

func (q *queues) readStream(conn int, stream io.Reader) {
	defer q.printer.Closed(conn)
	r := bufio.NewReader(stream)
	for {
		size, err := binary.ReadUvarint(r)
		if err != nil || size > transport.MaxDownstream {
			return
		}
		message := make([]byte, size)
		if _, err := io.ReadFull(r, message); err != nil {
			return
		}
		q.printer.Got(conn, message)
	}
}
