package play

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"sync"

	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/cert"
	"github.com/tickhold/tickhold/transport/quic"
	"github.com/tickhold/tickhold/transport/udp"
	"github.com/tickhold/tickhold/transport/websocket"
	"github.com/tickhold/tickhold/transport/webtransport"
)

// maxPosted is how many packets may wait for the next step: many from each of the most players that a trial has.
const maxPosted = 1 << 16

// host is a server with no game. A ticket is a player's number, and every secret is zero.
type host struct {
	endpoint transport.Endpoint
	port     transport.Port // nil but for udp and kcp
	address  *net.UDPAddr   // nil for websocket
	close    func() error

	mu       sync.Mutex
	admitted uint64
	attached []attachment
	posted   []transport.Packet
}

type attachment struct {
	id     transport.ConnID
	player int
	conn   transport.Conn
}

func listen(n transport.Network, carrier transport.Carrier, udpAt, quicAt string) (*host, error) {
	h := &host{endpoint: transport.Endpoint{Carrier: carrier}}
	switch carrier {
	case transport.WebSocket:
		return h, h.listenWebSocket(n)
	case transport.QUIC, transport.WebTransport:
		return h, h.listenQUIC(n, quicAt)
	}
	l, err := udp.Listen(n, udpAt, 1, h)
	if err == nil {
		h.address = l.Addr().(*net.UDPAddr)
		h.endpoint.Address = udpAt
		h.port = l.Port(0)
		h.close = l.Close
	}
	return h, err
}

func (h *host) listenQUIC(n transport.Network, address string) error {
	certs, err := cert.SelfSigned("")
	if err != nil {
		return err
	}
	browsers := webtransport.NewServer(h, func(*http.Request) bool { return true })
	l, err := quic.Listen(n, address, certs, h, quic.Options{WebTransport: browsers})
	if err != nil {
		return err
	}
	h.address = l.Addr().(*net.UDPAddr)
	h.endpoint.Address = endpointAddress(h.endpoint.Carrier, address)
	h.endpoint.CertHashes = certs.Hashes()
	h.close = l.Close
	return nil
}

func endpointAddress(carrier transport.Carrier, address string) string {
	if carrier == transport.WebTransport {
		return "https://" + address + webtransport.Path
	}
	return address
}

func (h *host) listenWebSocket(n transport.Network) error {
	l, err := n.Listen(httpAddress)
	if err != nil {
		return err
	}
	handler := websocket.NewHandler(h, websocket.Options{})
	server := &http.Server{Handler: handler}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(l) }) // until Close
	h.endpoint.Address = "ws://" + httpAddress + websocket.Path
	h.close = func() error {
		defer serving.Wait()
		return errors.Join(server.Close(), handler.Close())
	}
	return nil
}

func (h *host) Admit(ticket []byte, _ netip.AddrPort) (transport.Grant, error) {
	player, err := strconv.Atoi(string(ticket))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.admitted++
	return transport.Grant{ID: transport.ConnID(h.admitted << 8), Seat: player}, err
}

func (h *host) Attach(g transport.Grant, c transport.Conn) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.attached = append(h.attached, attachment{g.ID, g.Seat.(int), c})
	return nil
}

func (h *host) Post(p transport.Packet) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.posted) == maxPosted {
		return false
	}
	p.Data = slices.Clone(p.Data)
	h.posted = append(h.posted, p)
	return true
}

func (h *host) Refused(transport.Carrier, string) {}

func (h *host) take() (attached []attachment, posted []transport.Packet) {
	h.mu.Lock()
	defer h.mu.Unlock()
	attached = h.attached
	posted = h.posted
	h.attached = nil
	h.posted = nil
	return attached, posted
}
