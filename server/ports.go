package server

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"syscall"

	"github.com/tickhold/tickhold/server/internal/edge"
	"github.com/tickhold/tickhold/server/internal/node"
	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/quic"
	"github.com/tickhold/tickhold/transport/udp"
	"github.com/tickhold/tickhold/transport/websocket"
	"github.com/tickhold/tickhold/transport/webtransport"
)

// ports holds what is bound, or made, before HTTP is served.
type ports struct {
	http, admin net.Listener
	websocket   *websocket.Handler
}

// windowsAddressInUse is WSAEADDRINUSE.
const windowsAddressInUse = syscall.Errno(10048)

func bindError(name, address string, err error) error {
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse) {
		return fmt.Errorf("%s %s is in use; choose another with --%[1]s", name, address)
	}
	return fmt.Errorf("%s %s cannot be opened (%w); choose another with --%[1]s", name, address, err)
}

func (s *Server) bindHTTP(p *ports) (err error) {
	bind := func(name, address string, bound *string) (net.Listener, error) {
		l, err := s.opts.Network.Listen(address)
		if err != nil {
			return nil, bindError(name, address, err)
		}
		*bound = l.Addr().String()
		s.onClose(func() error {
			l.Close() // its HTTP server has, unless Start failed
			return nil
		})
		return l, nil
	}
	if p.http, err = bind("http", s.cfg.HTTP, &s.addresses.HTTP); err == nil && s.cfg.Admin != "" {
		p.admin, err = bind("admin", s.cfg.Admin, &s.addresses.Admin)
	}
	return err
}

// origins counts public.url as the server's own, since a proxy may hide that name from it.
func (s *Server) origins() edge.Origins {
	origins := edge.Origins{Listed: s.cfg.Origins, Local: s.cfg.Dev}
	if u := webURL(s.cfg.Public.URL); u != nil {
		origins.Own = u.Hostname()
	}
	return origins
}

func (s *Server) startCarriers(p *ports) error {
	var shardPorts func(int) transport.Port
	if s.cfg.UDP != "" {
		l, err := udp.Listen(s.opts.Network, s.cfg.UDP, s.cfg.Shards, s.node.Engine)
		if err != nil {
			return bindError("udp", s.cfg.UDP, err)
		}
		s.addresses.UDP = l.Addr().String()
		shardPorts = l.Port
		s.onClose(l.Close)
	}
	if s.cfg.QUIC != "" {
		l, err := quic.Listen(s.opts.Network, s.cfg.QUIC, s.certs, s.node.Engine,
			quic.Options{WebTransport: webtransport.NewServer(s.node.Engine, s.origins().Allow)})
		if err != nil {
			return bindError("quic", s.cfg.QUIC, err)
		}
		s.addresses.QUIC = l.Addr().String()
		s.onClose(l.Close)
	}
	p.websocket = websocket.NewHandler(s.node.Engine, websocket.Options{CheckOrigin: s.origins().Allow})
	s.onClose(p.websocket.Close)
	s.node.Engine.Start(shardPorts)
	s.onClose(func() error {
		s.node.Engine.Stop()
		return nil
	})
	return nil
}

// reachable puts loopback in the place of "any address".
func reachable(address string) string {
	if a, err := netip.ParseAddrPort(address); err == nil && a.Addr().IsUnspecified() {
		return "127.0.0.1:" + strconv.Itoa(int(a.Port()))
	}
	return address
}

func (c Config) https() bool { return c.TLS.Cert != "" && c.TLS.HTTP }

func (s *Server) via() node.Via {
	if s.cfg.https() {
		return node.Via{Scheme: "https", Host: reachable(s.addresses.HTTP)}
	}
	return node.Via{Scheme: "http", Host: reachable(s.addresses.HTTP)}
}

func (s *Server) endpoints(via node.Via) (all []transport.Endpoint) {
	public := s.cfg.Public
	base := strings.TrimSuffix(cmp.Or(public.URL, via.Scheme+"://"+via.Host), "/")
	if u := webURL(public.URL); u != nil {
		via.Host = u.Host
	}
	at := func(bound string, port int) string {
		own, text, _ := net.SplitHostPort(bound)
		host := cmp.Or(strings.Trim(public.Host, "[]"), edge.Hostname(via.Host))
		// Browsers try only one of the addresses of "localhost" for QUIC, and it may be the wrong one.
		if host == "localhost" && edge.Loopback(own) {
			host = own
		}
		if port != 0 {
			text = strconv.Itoa(port)
		}
		return net.JoinHostPort(host, text)
	}
	if s.addresses.UDP != "" {
		address := at(s.addresses.UDP, public.UDPPort)
		all = append(all, transport.Endpoint{Carrier: transport.UDP, Address: address},
			transport.Endpoint{Carrier: transport.KCP, Address: address})
	}
	if s.addresses.QUIC != "" {
		address, hashes := at(s.addresses.QUIC, public.QUICPort), s.certs.Hashes()
		all = append(all, transport.Endpoint{Carrier: transport.QUIC, Address: address, CertHashes: hashes},
			transport.Endpoint{Carrier: transport.WebTransport, Address: "https://" + address + webtransport.Path, CertHashes: hashes})
	}
	return append(all, transport.Endpoint{Carrier: transport.WebSocket, Address: "ws" + base[len("http"):] + websocket.Path})
}
