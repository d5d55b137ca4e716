package lobby_test

import (
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/server/api"
)

func TestProbesAreAnsweredThoughTheirAddressIsLimited(t *testing.T) {
	run(t, func(c *server.Config) { c.Limits.Requests = 1 }, func(s *site) {
		for range 20 {
			s.with("").raw("GET /games", nil)
			s.with("").do("GET /readyz", nil)
			s.with("").do("GET /healthz", nil)
		}
		s.with("").refused("GET /games", nil, api.RateLimited, "")
		s.with("").refused("POST /readyz", nil, api.RateLimited, "")
	})
}

func TestPastTheMostConnectionsProbesAreAnsweredAndOthersTold(t *testing.T) {
	run(t, func(c *server.Config) { c.Limits.HTTPConnections = 2 }, func(s *site) {
		var silent []net.Conn
		// More than the server holds past its limit.
		for range 1100 {
			conn, err := s.net.Host("10.0.0.8").DialContext(s.Context(), "tcp", s.Addresses().HTTP)
			s.must(err)
			defer conn.Close()
			silent = append(silent, conn)
			time.Sleep(time.Millisecond)
		}
		began := time.Now()
		s.with("").do("GET /readyz", nil)
		s.with("").do("GET /healthz", nil)
		s.with("").refused("GET /games", nil, api.ServerFull, "connections")
		_, err := silent[2].Read(make([]byte, 1))
		equal(s, "the oldest past the limit is closed, and nothing waited", err != nil && time.Since(began) < time.Second, true)
		silent[0].Close()
		time.Sleep(time.Second)
		reply, _ := s.with("").raw("GET /games", nil)
		equal(s, "the status once there is room", reply.StatusCode, http.StatusOK)
	})
}

func TestAQueueThatWaitsOnAFullServerKeepsCountingServerFull(t *testing.T) {
	run(t, func(c *server.Config) { c.Limits.Rooms = 1 }, func(s *site) {
		s.open(api.NewRoom{Roster: make([]api.Entrant, 2)})
		s.guest("Ada").queue(api.Queue{})
		equal(s, "the state", s.guest("Bob").queue(api.Queue{}).State, api.Waiting)
		// One try as Bob came, and then two a second.
		time.Sleep(10*time.Second + time.Millisecond)
		const counted = `tickhold_lobby_requests_total{result="server_full",route="queue"} 21`
		metrics := string(s.operator(adminKey).do("GET /metrics", nil))
		equal(s, counted, strings.Contains(metrics, counted), true)
	})
}
