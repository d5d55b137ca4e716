package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/internal/socket"
)

const (
	// maxProxied is how many clients a Proxy serves at once, and how many former ones it keeps the figures of.
	maxProxied = 4096
	largestUDP = 65535
)

// ProxyConfig describes a Proxy.
type ProxyConfig struct {
	// Listen is where clients send, and To is the server. Both are host:port.
	Listen, To string
	// Link describes a new client's link. Clients are told apart by address and port, and numbered from 0.
	Link func(number int, from netip.AddrPort) Config
	// Idle is how long a client may send nothing before it is forgotten: 2 minutes if zero.
	Idle time.Duration
	// Watch, if set, is told what becomes of each datagram. Several goroutines call it, and it must not block.
	Watch func(Fate)
	// Arrived, if set, is told of each datagram as it comes out, and how long it took. It is called as Watch is.
	Arrived func(up bool, bytes int, delay time.Duration)
}

// Fate is what a Proxy did with a datagram.
type Fate struct {
	Client int
	Up     bool
	Bytes  int
	At     time.Time
	// Arrivals is empty for a datagram that was dropped, and has two times for one that was doubled.
	Arrivals []time.Time
}

// Proxied is one client of a Proxy.
type Proxied struct {
	Number int            `json:"number"`
	From   netip.AddrPort `json:"from"`
	Stats
}

// Proxy passes UDP datagrams between any clients and one server, each client through a Link of its own.
type Proxy struct {
	network transport.Network
	cfg     ProxyConfig
	front   net.PacketConn
	server  *net.UDPAddr
	running sync.WaitGroup
	refused atomic.Uint64

	mu      sync.Mutex
	clients map[netip.AddrPort]*proxied
	former  []Proxied
	seen    int
	closed  bool
	overlay Overlay
	cutEnds time.Time
}

type proxied struct {
	number int
	link   *Link
	conn   net.PacketConn
}

// NewProxy starts a Proxy, which the caller must Close.
func NewProxy(n transport.Network, cfg ProxyConfig) (*Proxy, error) {
	server, err := resolve(n, cfg.To)
	if err != nil {
		return nil, fmt.Errorf("the server's address %q: %w", cfg.To, err)
	}
	front, err := n.ListenPacket(cfg.Listen)
	if err != nil {
		return nil, err
	}
	if own := socket.Unmap(front.LocalAddr().(*net.UDPAddr).AddrPort()); own == server ||
		own.Port() == server.Port() && own.Addr().IsUnspecified() && server.Addr().IsLoopback() {
		front.Close()
		return nil, fmt.Errorf("%s is the proxy's own address, and not a server's", cfg.To)
	}
	if udp, ok := front.(*net.UDPConn); ok {
		_ = udp.SetReadBuffer(socketBuffer) // the system may give less
	}
	cfg.Idle = cmp.Or(cfg.Idle, 2*time.Minute)
	p := &Proxy{
		network: n, cfg: cfg, front: front, server: net.UDPAddrFromAddrPort(server),
		clients: map[netip.AddrPort]*proxied{},
	}
	p.running.Go(p.forward)
	return p, nil
}

// resolve prefers IPv4, on which a server under test nearly always listens.
func resolve(n transport.Network, address string) (netip.AddrPort, error) {
	host, digits, err := net.SplitHostPort(address)
	port, badPort := strconv.ParseUint(digits, 10, 16)
	if err != nil || badPort != nil || port == 0 {
		return netip.AddrPort{}, errors.New("it must be a host and a port, such as 127.0.0.1:7701")
	}
	ips, err := n.Lookup(context.Background(), cmp.Or(host, "127.0.0.1"))
	if err != nil {
		return netip.AddrPort{}, err
	}
	ip := ips[max(slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() }), 0)].Unmap()
	if ip.IsUnspecified() {
		ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return netip.AddrPortFrom(ip, uint16(port)), nil
}

func (p *Proxy) forward() {
	buf := make([]byte, largestUDP)
	socket.ReadLoop(func() error {
		n, from, err := socket.ReadFrom(p.front, buf)
		if err != nil {
			return err
		}
		if c := p.client(from); c == nil {
			p.refused.Add(1)
		} else {
			_ = c.conn.SetReadDeadline(time.Now().Add(p.cfg.Idle))
			_, _ = c.conn.WriteTo(buf[:n], p.server) // it fails only for a client that was just forgotten
		}
		return nil
	})
}

func (p *Proxy) client(from netip.AddrPort) *proxied {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c := p.clients[from]; c != nil || p.closed || len(p.clients) == maxProxied {
		return c
	}
	c := &proxied{number: p.seen, link: New(p.network, p.cfg.Link(p.seen, from))}
	c.link.largest = largestUDP
	c.link.arrived = p.cfg.Arrived
	c.link.Lay(p.overlay)
	if left := time.Until(p.cutEnds); left > 0 {
		c.link.Cut(left)
	}
	if p.cfg.Watch != nil {
		c.link.watch = func(up bool, size int, now time.Time, arrivals []time.Time) {
			p.cfg.Watch(Fate{c.number, up, size, now, arrivals})
		}
	}
	local := ":0"
	if p.server.IP.IsLoopback() {
		local = net.JoinHostPort(p.server.IP.String(), "0")
	}
	var err error
	if c.conn, err = c.link.ListenPacket(local); err != nil {
		return nil
	}
	p.seen++
	p.clients[from] = c
	p.running.Go(func() { p.answer(c, from) })
	return c
}

// answer passes the server's datagrams back, until the client has been silent for too long.
func (p *Proxy) answer(c *proxied, to netip.AddrPort) {
	for buf, client := make([]byte, largestUDP), net.UDPAddrFromAddrPort(to); ; {
		n, from, err := c.conn.ReadFrom(buf)
		if err != nil {
			break
		}
		if from.(*net.UDPAddr).AddrPort() == p.server.AddrPort() {
			_, _ = p.front.WriteTo(buf[:n], client) // lost, as UDP may be
		}
	}
	c.conn.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.clients, to)
	p.former = append(p.former[max(len(p.former)+1-maxProxied, 0):], Proxied{c.number, to, c.link.Stats()})
}

// Rebind gives every client a new port on the server's side, as Link.Rebind does.
func (p *Proxy) Rebind() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.clients {
		err = errors.Join(err, c.link.Rebind())
	}
	return err
}

// Lay puts o over every client's link, as Link.Lay does, and over those of clients to come.
func (p *Proxy) Lay(o Overlay) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.overlay = o
	for _, c := range p.clients {
		c.link.Lay(o)
	}
}

// Cut starts an outage of length d for every client, also for one that comes in it.
func (p *Proxy) Cut(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cutEnds = later(p.cutEnds, time.Now().Add(d))
	for _, c := range p.clients {
		c.link.Cut(d)
	}
}

// Addr is where the Proxy listens.
func (p *Proxy) Addr() net.Addr { return p.front.LocalAddr() }

// Clients reports the present clients and the latest 4,096 former ones, by number. refused counts the datagrams of
// those who came when 4,096 were being served, or no socket was to be had.
func (p *Proxy) Clients() (clients []Proxied, refused uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	clients = slices.Clone(p.former)
	for from, c := range p.clients {
		clients = append(clients, Proxied{c.number, from, c.link.Stats()})
	}
	slices.SortFunc(clients, func(a, b Proxied) int { return a.Number - b.Number })
	return clients, p.refused.Load()
}

// Close stops the Proxy and waits for it. Clients may still be called.
func (p *Proxy) Close() {
	p.front.Close()
	p.mu.Lock()
	p.closed = true
	for _, c := range p.clients {
		c.conn.Close()
	}
	p.mu.Unlock()
	p.running.Wait()
}
