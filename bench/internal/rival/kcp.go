package rival

import (
	"net"

	"github.com/xtaci/kcp-go/v5"

	"github.com/tickhold/tickhold/transport"
)

const kcpSettings = "kcp-go's sessions in the fast mode: nodelay 1, interval 10 ms, resend 2, no congestion window; writes and " +
	"acks leave at once; windows of 256; AES-GCM; no FEC, and so no unreliable lane: all messages are resent, in order"

type stockKCP struct{ queues }

// KCP is kcp-go as it comes.
func KCP(p *Printer) Stack { return &stockKCP{queues{printer: p}} }

func kcpCipher() kcp.BlockCrypt {
	block, _ := kcp.NewAESGCMCrypt(make([]byte, 16)) // the size is one that AES takes
	return block
}

func (s *stockKCP) Serve() (port int, word, settings string, err error) {
	l, err := kcp.ListenWithOptions(Loopback, kcpCipher(), 0, 0)
	if err != nil {
		return 0, "", "", err
	}
	go func() {
		for session, err := l.AcceptKCP(); err == nil; session, err = l.AcceptKCP() {
			s.carry(session)
		}
	}()
	return l.Addr().(*net.UDPAddr).Port, "", kcpSettings, nil
}

func (s *stockKCP) Connect(_ string, addresses []string) error {
	for _, address := range addresses {
		session, err := kcp.DialWithOptions(address, kcpCipher(), 0, 0)
		if err != nil {
			return err
		}
		s.carry(session)
	}
	return nil
}

func (s *stockKCP) carry(session *kcp.UDPSession) {
	session.SetNoDelay(1, 10, 2, 1)
	session.SetACKNoDelay(true)
	session.SetWriteDelay(false)
	session.SetWindowSize(256, 256)
	l := s.add()
	go writeStream(session, l.reliable)
	go s.readStream(l.conn, session)
}

func (s *stockKCP) Send(conn int, _ transport.Lane, message []byte) {
	s.queues.Send(conn, transport.Reliable, message)
}
