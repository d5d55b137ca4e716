//go:build linux || darwin

package server_test

import (
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/coder/websocket"
	"golang.org/x/sys/unix"

	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/transport"
)

// watchedNetwork is the operating system's, and shows the test each socket that it accepts.
type watchedNetwork struct {
	transport.OS
	accepted chan *net.TCPConn
}

func (n watchedNetwork) Listen(address string) (net.Listener, error) {
	l, err := n.OS.Listen(address)
	return watchedListener{Listener: l, accepted: n.accepted}, err
}

type watchedListener struct {
	net.Listener
	accepted chan *net.TCPConn
}

func (l watchedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		l.accepted <- conn.(*net.TCPConn)
	}
	return conn, err
}

func TestTheKernelHoldsLittleThatIsUnsentOnAWebSocket(t *testing.T) {
	for _, scheme := range []string{"ws", "wss"} {
		t.Run(scheme, func(t *testing.T) {
			cfg := server.DefaultConfig()
			cfg.Data = ""
			cfg.HTTP = "127.0.0.1:0"
			cfg.UDP = ""
			cfg.QUIC = ""
			cfg.Admin = ""
			web := http.DefaultClient
			if scheme == "wss" {
				web = certify(t, &cfg)
			}
			network := watchedNetwork{accepted: make(chan *net.TCPConn, 1)}
			s, err := server.Start(cfg, server.Options{Games: []*sim.Game{drift.Game}, Network: network})
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()

			address := scheme + "://" + s.Addresses().HTTP + "/play"
			ws, _, err := websocket.Dial(t.Context(), address, &websocket.DialOptions{HTTPClient: web})
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = ws.CloseNow() }()
			// The server speaks first, once it has set the socket up.
			if _, _, err := ws.Read(t.Context()); err != nil {
				t.Fatal(err)
			}
			if got := unsentLimit(t, <-network.accepted); got != 1024 {
				t.Errorf("TCP_NOTSENT_LOWAT is %d, want 1024", got)
			}
		})
	}
}

func unsentLimit(t *testing.T, conn *net.TCPConn) (limit int) {
	raw, err := conn.SyscallConn()
	if err != nil {
		t.Fatal(err)
	}
	var optionErr error
	err = raw.Control(func(fd uintptr) {
		limit, optionErr = unix.GetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT)
	})
	if err != nil || optionErr != nil {
		t.Fatal(err, optionErr)
	}
	return limit
}

// certify gives the HTTP port httptest's certificate, and returns a client that trusts it.
func certify(t *testing.T, cfg *server.Config) *http.Client {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	pair := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	save := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "tls.pem")
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	cfg.TLS.Cert = save("CERTIFICATE", pair.Certificate[0])
	cfg.TLS.Key = save("PRIVATE KEY", key)
	cfg.TLS.HTTP = true
	return lender.Client()
}
