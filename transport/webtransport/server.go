package webtransport

import (
	"net/http"
	"sync/atomic"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/internal/overquic"
)

// Path is where sessions are opened.
const Path = "/play"

// maxHeaderBytes is ample for a request that carries no cookies.
const maxHeaderBytes = 8 << 10

// sessionCredit is each of the three WT_INITIAL_MAX_* settings, without which Safari opens no session. It is the most
// that a count of streams may be, so QUIC's own limits are the ones that bind.
const sessionCredit = 1 << 60

// A Server opens one session on each HTTP/3 connection of the quic.Listener whose Options name it. It holds nothing
// that needs closing.
type Server struct {
	host        transport.Host
	checkOrigin func(*http.Request) bool
}

// NewServer returns a server that admits the requests that checkOrigin allows. Browsers send an Origin header and
// native clients do not; a nil checkOrigin allows only the latter.
func NewServer(h transport.Host, checkOrigin func(*http.Request) bool) *Server {
	if checkOrigin == nil {
		checkOrigin = func(r *http.Request) bool { return r.Header.Get("Origin") == "" }
	}
	return &Server{host: h, checkOrigin: checkOrigin}
}

// Serve returns when conn has ended. It is for a quic.Listener to call, with a connection that it accepted.
func (s *Server) Serve(conn *quic.Conn) {
	upgrader := &webtransport.Server{
		CheckOrigin: func(*http.Request) bool { return true }, // the visit has checked
		Config: &webtransport.Config{
			MaxIncomingStreams: sessionCredit, MaxIncomingUniStreams: sessionCredit, MaxIncomingData: sessionCredit,
		},
	}
	upgrader.H3 = &http3.Server{MaxHeaderBytes: maxHeaderBytes, Handler: &visit{server: s, conn: conn, upgrader: upgrader}}
	// These fail only on a connection that has ended.
	_ = upgrader.ServeQUICConn(conn)
	_ = upgrader.Close()
}

// A visit answers the requests of one connection.
type visit struct {
	server   *Server
	conn     *quic.Conn
	upgrader *webtransport.Server
	// asked keeps the connection to one session. The library allows any number to a peer that has flow control.
	asked atomic.Bool
}

func (v *visit) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	refuse := func(cause, text string, status int) {
		v.server.host.Refused(transport.WebTransport, cause)
		http.Error(w, text, status)
	}
	if r.URL.Path != Path {
		refuse("junk", "sessions are opened at "+Path, http.StatusNotFound)
		return
	}
	if !v.server.checkOrigin(r) {
		refuse("origin", "this origin may not connect", http.StatusForbidden)
		return
	}
	first := v.asked.CompareAndSwap(false, true)
	if !first {
		refuse("junk", "a connection carries one session; open another connection", http.StatusTooManyRequests)
		return
	}
	opened, err := v.upgrader.Upgrade(w, r)
	if err != nil {
		refuse("junk", err.Error(), http.StatusBadRequest)
		return
	}
	// If this fails, the listener's limit on handshakes ends the connection.
	if main, err := opened.OpenStreamSync(v.conn.Context()); err == nil {
		overquic.ArrivalOf(v.conn).Serve(transport.WebTransport, overquic.NewLink(v.conn, session{opened}, main))
	}
}
