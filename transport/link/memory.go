package link

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tickhold/tickhold/transport"
)

// Memory is an internet in memory, with no delay and no loss. Under testing/synctest, make it inside the bubble.
// Datagrams to a port where nothing listens vanish, and streams to one are refused.
type Memory struct {
	mu       sync.Mutex
	names    map[string][]netip.Addr
	ports    map[port]*binding
	lastPort uint16
}

type port struct {
	stream bool
	addr   netip.AddrPort
}

// binding is what listens on a port: a socket's queue or a listener's.
type binding struct {
	datagrams *queue
	streams   chan net.Conn
}

const (
	firstFreePort = 32768
	acceptBacklog = 4096
)

// NewMemory returns an empty internet, in which only "localhost" has a meaning.
func NewMemory() *Memory {
	m := &Memory{names: map[string][]netip.Addr{}, ports: map[port]*binding{}}
	m.SetName("localhost", "127.0.0.1", "::1")
	return m
}

// SetName makes a name resolve to the given addresses, in that order. It panics on a malformed one.
func (m *Memory) SetName(name string, ips ...string) {
	addrs := parseAll(ips)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.names[strings.ToLower(name)] = addrs
}

// Host returns a machine with the given IPv4 and IPv6 addresses, or with 127.0.0.1 and ::1 if none is given. It
// reaches only the families that it has. Hosts that share an address share its ports. It panics on a malformed one.
func (m *Memory) Host(ips ...string) transport.Network {
	if len(ips) == 0 {
		ips = []string{"127.0.0.1", "::1"}
	}
	return &host{m, parseAll(ips)}
}

func parseAll(ips []string) []netip.Addr {
	addrs := make([]netip.Addr, len(ips))
	for i, ip := range ips {
		addrs[i] = netip.MustParseAddr(ip).Unmap()
	}
	return addrs
}

// bind gives b one port on all of ips. Port 0 asks for a free one, and those are not used again soon.
func (m *Memory) bind(stream bool, ips []netip.Addr, number uint16, b *binding) (uint16, func(), error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	on := func(ip netip.Addr) port { return port{stream, netip.AddrPortFrom(ip, number)} }
	taken := func(ip netip.Addr) bool { return m.ports[on(ip)] != nil }
	if number == 0 {
		for range 1<<16 - firstFreePort {
			m.lastPort = max(m.lastPort+1, firstFreePort)
			number = m.lastPort
			if !slices.ContainsFunc(ips, taken) {
				break
			}
		}
	}
	if slices.ContainsFunc(ips, taken) {
		return 0, nil, syscall.EADDRINUSE
	}
	for _, ip := range ips {
		m.ports[on(ip)] = b
	}
	return number, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		for _, ip := range ips {
			delete(m.ports, on(ip))
		}
	}, nil
}

type host struct {
	*Memory
	ips []netip.Addr
}

func (h *host) Lookup(_ context.Context, name string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(name); err == nil {
		return []netip.Addr{ip.Unmap()}, nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if ips := h.names[strings.ToLower(name)]; len(ips) > 0 {
		return slices.Clone(ips), nil
	}
	return nil, &net.DNSError{Err: "no such host", Name: name, IsNotFound: true}
}

func (h *host) resolve(address string) ([]netip.Addr, uint16, error) {
	name, digits, err := net.SplitHostPort(address)
	if err != nil {
		return nil, 0, err
	}
	number, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return nil, 0, &net.AddrError{Err: "invalid port", Addr: address}
	}
	if name == "" {
		name = "::"
	}
	ips, err := h.Lookup(context.Background(), name)
	return ips, uint16(number), err
}

// open binds address. As with Go's own sockets, either wildcard takes both families.
func (h *host) open(stream bool, address string, b *binding) (netip.AddrPort, []netip.Addr, func(), error) {
	named, number, err := h.resolve(address)
	if err != nil {
		return netip.AddrPort{}, nil, nil, err
	}
	ips, release := h.ips, func() {}
	if !named[0].IsUnspecified() {
		ips = named[:1]
	}
	err = syscall.EADDRNOTAVAIL
	if slices.Contains(h.ips, ips[0]) {
		number, release, err = h.bind(stream, ips, number, b)
	}
	local := netip.AddrPortFrom(named[0], number)
	if err != nil {
		return local, nil, nil, &net.OpError{Op: "listen", Net: "memory " + address, Err: err}
	}
	return local, ips, release, nil
}

// source picks the address from which to is reached.
func source(ips []netip.Addr, to netip.Addr) (netip.Addr, bool) {
	for _, ip := range ips {
		if ip.Is4() == to.Is4() {
			return ip, true
		}
	}
	return netip.Addr{}, false
}

func (h *host) ListenPacket(address string) (net.PacketConn, error) {
	in := newQueue(socketBuffer)
	local, ips, release, err := h.open(false, address, &binding{datagrams: in})
	if err != nil {
		return nil, err
	}
	send := func(b []byte, to netip.AddrPort) {
		h.mu.Lock()
		peer := h.ports[port{false, to}]
		h.mu.Unlock()
		if from, ok := source(ips, to.Addr()); ok && peer != nil {
			peer.datagrams.offer(parcel{data: b, peer: netip.AddrPortFrom(from, local.Port()), due: time.Now()})
		}
	}
	return &packetConn{in: in, local: net.UDPAddrFromAddrPort(local), send: send, release: release}, nil
}

func (h *host) Listen(address string) (net.Listener, error) {
	streams := make(chan net.Conn, acceptBacklog)
	local, _, release, err := h.open(true, address, &binding{streams: streams})
	if err != nil {
		return nil, err
	}
	return &listener{streams: streams, local: net.TCPAddrFromAddrPort(local), release: release}, nil
}

func (h *host) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	ips, number, err := h.resolve(address)
	if ctx.Err() != nil {
		ips = nil
		err = ctx.Err()
	}
	for _, ip := range ips {
		var c net.Conn
		if c, err = h.dial(netip.AddrPortFrom(ip, number)); err == nil {
			return c, nil
		}
	}
	return nil, &net.OpError{Op: "dial", Net: network + " " + address, Err: err}
}

func (h *host) dial(to netip.AddrPort) (net.Conn, error) {
	from, ok := source(h.ips, to.Addr())
	if !ok {
		return nil, syscall.ENETUNREACH
	}
	number, release, err := h.bind(true, []netip.Addr{from}, 0, &binding{})
	if err != nil {
		return nil, err
	}
	up, down := newQueue(streamBuffer), newQueue(streamBuffer)
	near, far := net.TCPAddrFromAddrPort(netip.AddrPortFrom(from, number)), net.TCPAddrFromAddrPort(to)
	atOnce := func(int) (time.Time, turn) { return time.Time{}, turn{} }
	nothing := func() {}
	client := &streamConn{in: down, out: up, local: near, remote: far, due: atOnce, wrote: nothing, release: release}
	server := &streamConn{in: up, out: down, local: far, remote: near, due: atOnce, wrote: nothing, release: nothing}
	if !h.knock(to, server) {
		release()
		return nil, syscall.ECONNREFUSED
	}
	return client, nil
}

// knock holds the lock while it sends, so that a listener may close its channel once it is unbound.
func (m *Memory) knock(to netip.AddrPort, c net.Conn) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if peer := m.ports[port{true, to}]; peer != nil {
		select {
		case peer.streams <- c:
			return true
		default:
		}
	}
	return false
}

type listener struct {
	streams chan net.Conn
	local   net.Addr
	release func()
	once    sync.Once
}

func (l *listener) Accept() (net.Conn, error) {
	if c, ok := <-l.streams; ok {
		return c, nil
	}
	return nil, net.ErrClosed
}

func (l *listener) Close() error {
	l.once.Do(func() {
		l.release()
		close(l.streams)
		for c := range l.streams {
			c.Close()
		}
	})
	return nil
}

func (l *listener) Addr() net.Addr { return l.local }
