package play

import (
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tickhold/tickhold/bench/internal/rival"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/transport"
)

// Contend keeps the rivals' contract for one of our carriers or a stock library, until in ends.
func Contend(name string, in io.Reader, out io.Writer) error {
	return rival.Obey(in, out, func(p *rival.Printer) rival.Stack {
		switch name {
		case scenario.StockKCP:
			return rival.KCP(p)
		case scenario.StockQUIC:
			return rival.QUIC(p)
		}
		return &carrier{name: transport.Carrier(name), printer: p, numbers: map[transport.ConnID]int{}}
	})
}

// carrier is one of ours as a rival, so that it meets the same pipes, sockets and clock as the others.
type carrier struct {
	name    transport.Carrier
	printer *rival.Printer

	mu      sync.Mutex
	host    *host // nil on the clients' side
	ends    []*end
	numbers map[transport.ConnID]int
}

// end is a client's or a server's end of a connection.
type end struct {
	transport.Sender
	number  int
	printer *rival.Printer
	closed  bool
}

func (e *end) Receive(_ transport.Lane, message []byte, _ time.Time) {
	e.printer.Got(e.number, message)
}

func (e *end) check(err error) {
	if err != nil && !e.closed {
		e.closed = true
		e.printer.Closed(e.number)
	}
}

func (c *carrier) add(s transport.Sender) {
	c.ends = append(c.ends, &end{Sender: s, number: len(c.ends), printer: c.printer})
}

func (c *carrier) Serve() (port int, word, settings string, err error) {
	if c.host, err = listen(transport.OS{}, c.name, rival.Loopback, rival.Loopback); err != nil {
		return 0, "", "", err
	}
	go c.poll()
	settings = "Tickhold's carrier as it ships, encrypted; polled every 1 ms and flushed after each send, not once a tick"
	return c.host.address.Port, strings.Join(c.host.endpoint.CertHashes, ","), settings, nil
}

func (c *carrier) Connect(word string, addresses []string) error {
	for i, address := range addresses {
		e := transport.Endpoint{Carrier: c.name, Address: endpointAddress(c.name, address), CertHashes: strings.Split(word, ",")}
		conn, err := client.Dial(transport.OS{}, e, transport.Credentials{Ticket: strconv.Itoa(i)})
		if err != nil {
			return err
		}
		c.add(conn)
	}
	go c.poll()
	return nil
}

func (c *carrier) Send(conn int, lane transport.Lane, message []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.ends[conn]
	if err := e.Send(lane, message); lane == transport.Reliable {
		e.check(err)
	}
	c.flush(time.Now(), c.ends[conn:conn+1])
}

func (c *carrier) poll() {
	for range time.Tick(time.Millisecond) {
		c.mu.Lock()
		now := time.Now()
		c.receive(now)
		c.flush(now, c.ends)
		c.mu.Unlock()
	}
}

func (c *carrier) receive(now time.Time) {
	if c.host == nil {
		for _, e := range c.ends {
			e.check(e.Sender.(transport.Client).Poll(now, e))
		}
		return
	}
	for c.host.port != nil && c.host.port.Drain(now) {
	}
	attached, posted := c.host.take()
	for _, a := range attached {
		c.numbers[a.id] = len(c.ends)
		c.add(a.conn)
	}
	for _, packet := range posted {
		if number, ok := c.numbers[packet.Conn]; ok {
			e := c.ends[number]
			_ = e.Sender.(transport.Conn).Open(packet, e) // Flush reports an end too
		}
	}
}

func (c *carrier) flush(now time.Time, ends []*end) {
	for _, e := range ends {
		e.check(e.Flush(now))
	}
	if c.host != nil && c.host.port != nil {
		c.host.port.Flush()
	}
}
