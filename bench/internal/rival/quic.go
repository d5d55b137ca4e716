package rival

import (
	"context"
	"crypto/tls"
	"net"
	"net/http/httptest"
	"time"

	"github.com/quic-go/quic-go"
)

const (
	alpn         = "rival"
	quicSettings = "quic-go with datagrams for unreliable messages and one stream for reliable ones; TLS 1.3; its own congestion " +
		"control and pacing; no MTU probes, which would count as traffic"
)

type stockQUIC struct{ queues }

// QUIC is quic-go as it comes.
func QUIC(p *Printer) Stack { return &stockQUIC{queues{printer: p}} }

func quicConfig() *quic.Config {
	return &quic.Config{EnableDatagrams: true, DisablePathMTUDiscovery: true, HandshakeIdleTimeout: 30 * time.Second}
}

func (s *stockQUIC) Serve() (port int, word, settings string, err error) {
	donor := httptest.NewTLSServer(nil) // for its throwaway certificate
	defer donor.Close()
	l, err := quic.ListenAddr(Loopback, &tls.Config{Certificates: donor.TLS.Certificates, NextProtos: []string{alpn}}, quicConfig())
	if err != nil {
		return 0, "", "", err
	}
	go func() {
		ctx := context.Background()
		for c, err := l.Accept(ctx); err == nil; c, err = l.Accept(ctx) {
			go s.carry(s.add(), c, c.AcceptStream)
		}
	}()
	return l.Addr().(*net.UDPAddr).Port, "", quicSettings, nil
}

func (s *stockQUIC) Connect(_ string, addresses []string) error {
	for _, address := range addresses {
		l := s.add()
		go func() {
			// The server is the bench's own child, on loopback, and nothing of worth is sent.
			trusting := &tls.Config{InsecureSkipVerify: true, NextProtos: []string{alpn}}
			c, err := quic.DialAddr(context.Background(), address, trusting, quicConfig())
			if err != nil {
				s.printer.Closed(l.conn)
				return
			}
			s.carry(l, c, c.OpenStreamSync)
		}()
	}
	return nil
}

func (s *stockQUIC) carry(l lanes, c *quic.Conn, open func(context.Context) (*quic.Stream, error)) {
	ctx := context.Background()
	stream, err := open(ctx)
	if err != nil {
		s.printer.Closed(l.conn)
		return
	}
	go writeStream(stream, l.reliable)
	go s.readStream(l.conn, stream)
	go func() {
		for message := range l.unreliable {
			_ = c.SendDatagram(message) // one that is refused counts as lost
		}
	}()
	for message, err := c.ReceiveDatagram(ctx); err == nil; message, err = c.ReceiveDatagram(ctx) {
		s.printer.Got(l.conn, message)
	}
}
