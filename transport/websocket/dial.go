// Package websocket carries both lanes on one WebSocket, for networks that block UDP. Nothing that was written is
// ever lost, so loss shows as a stall; unreliable messages that go stale meanwhile are dropped before they are written.
//
// It is not for games, which choose a carrier by its name in packages server and tools/client.
package websocket

import (
	"context"
	"net"
	"net/http"
	"net/netip"

	"github.com/coder/websocket"

	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/internal/stream"
)

// Dial is the transport.Dialer for an endpoint whose address is a URL such as ws://host:7700/play or wss://host/play.
func Dial(n transport.Network, e transport.Endpoint, c transport.Credentials) (transport.Client, error) {
	target, err := stream.ParseURL(e, "ws", "wss")
	if err != nil {
		return nil, err
	}
	connect := func(ctx context.Context, to netip.AddrPort) (stream.Link, error) {
		conn, err := n.DialContext(ctx, "tcp", to.String())
		if err != nil {
			return nil, err
		}
		tcp := newSocket(conn)
		defer context.AfterFunc(ctx, tcp.abort)()
		ws, response, err := websocket.Dial(ctx, e.Address, &websocket.DialOptions{HTTPClient: &http.Client{
			Transport: &http.Transport{
				DialContext:     func(context.Context, string, string) (net.Conn, error) { return tcp, nil },
				TLSClientConfig: target.TLS("http/1.1"),
			},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}})
		if err != nil {
			tcp.abort()
			return nil, stream.Judge(response, err)
		}
		return newLink(ws, tcp, to), nil
	}
	return stream.Dial(stream.Route{Network: n, Target: target, Connect: connect, Release: func() {}}, c)
}
