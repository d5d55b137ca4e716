package conformance

import (
	"crypto/tls"
	"io"
	"net/http"
	"strconv"
	"testing"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/tickhold/tickhold/transport"
	"github.com/tickhold/tickhold/transport/internal/overquic"
)

// dialHTTP3 starts a WebTransport server on loopback, and gives a bare connection to it and the address of a session.
func dialHTTP3(t *testing.T) (*quic.Conn, string) {
	w := newWorld(t, transport.WebTransport)
	t.Cleanup(w.close)
	w.listen(transport.OS{}, "127.0.0.1:0")
	trusting := &tls.Config{InsecureSkipVerify: true, NextProtos: []string{http3.NextProtoH3}}
	conn, err := quic.DialAddr(t.Context(), "127.0.0.1:"+strconv.Itoa(w.number), trusting, overquic.Config(1<<16))
	w.must(err)
	t.Cleanup(func() { overquic.Shut(conn, &transport.Closed{Reason: transport.Left}) })
	return conn, w.endpoint("127.0.0.1").Address
}

func TestWebTransportSendsTheSettingsThatSafariAsksFor(t *testing.T) {
	conn, _ := dialHTTP3(t)
	client := (&http3.Transport{EnableDatagrams: true}).NewClientConn(conn)
	select {
	case <-client.ReceivedSettings():
	case <-conn.Context().Done():
		t.Fatal("no SETTINGS came")
	}
	// The numbers are those of draft-ietf-webtrans-http3-14.
	for name, id := range map[string]uint64{
		"WT_MAX_SESSIONS":             0x14e9cd29,
		"WT_INITIAL_MAX_DATA":         0x2b61,
		"WT_INITIAL_MAX_STREAMS_UNI":  0x2b64,
		"WT_INITIAL_MAX_STREAMS_BIDI": 0x2b65,
	} {
		if client.Settings().Other[id] == 0 {
			t.Errorf("%s is missing or 0", name)
		}
	}
}

func TestAClientWithSessionFlowControlGetsOneSessionOnAConnection(t *testing.T) {
	conn, address := dialHTTP3(t)
	// The Challenge is 37 bytes, so it arrives whole only if the server takes up new credit.
	limits := &webtransport.Config{MaxIncomingStreams: 4, MaxIncomingUniStreams: 4, MaxIncomingData: 16}
	client, err := (&webtransport.Transport{Config: limits}).NewClientConn(conn)
	if err != nil {
		t.Fatal(err)
	}
	_, session, err := client.Dial(t.Context(), address, nil)
	if err != nil {
		t.Fatal(err)
	}
	main, err := session.AcceptStream(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadFull(main, make([]byte, 37)); err != nil {
		t.Fatalf("the Challenge did not come: %v", err)
	}
	response, _, err := client.Dial(t.Context(), address, nil)
	if response == nil || response.StatusCode != http.StatusTooManyRequests {
		t.Errorf("a second session gets %v, %v; want status 429", response, err)
	}
}
