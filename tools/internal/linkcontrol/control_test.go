package linkcontrol

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/tools/internal/dev/compat"
	"github.com/tickhold/tickhold/transport/link"
)

const ms = time.Millisecond

// start runs a proxy whose way up takes 10 ms. send gives the delay of 100 bytes, or 0 if they are lost.
func start(t *testing.T) (h http.Handler, send func() time.Duration) {
	n := link.NewMemory().Host()
	server, _ := n.ListenPacket("127.0.0.1:7")
	m := NewMeter()
	p, err := link.NewProxy(n, link.ProxyConfig{
		Listen: "127.0.0.1:9", To: "127.0.0.1:7", Watch: m.Sent, Arrived: m.Arrived,
		Link: func(int, netip.AddrPort) link.Config { return link.Symmetric(1, 20*ms, 0, 0) },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	client, _ := n.ListenPacket(":0")
	return newHandler(p, m), func() time.Duration {
		began := time.Now()
		_, _ = client.WriteTo(make([]byte, 100), p.Addr())
		_ = server.SetReadDeadline(began.Add(time.Second))
		if _, _, err := server.ReadFrom(make([]byte, 100)); err != nil {
			return 0
		}
		return time.Since(began)
	}
}

func call(h http.Handler, method, path, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(method, "http://127.0.0.1:9001"+path, strings.NewReader(body)))
	return w
}

func TestChangesActAtOnceAndShowInTheSamples(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, send := start(t)
		for _, c := range []struct {
			method, path, body string
			status             int
			delay              time.Duration
		}{
			{"PUT", "/conditions", `{"rtt": "200ms"}`, 204, 100 * ms},
			{"PUT", "/conditions", "loss: 101", 400, 100 * ms},
			{"PUT", "/conditions", "up: {trace: a.csv}", 400, 100 * ms},
			{"PUT", "/conditions", "up: {bandwidth: 16kbit}", 204, 74 * ms}, // 128 bytes take 64 ms
			{"DELETE", "/conditions", "", 204, 10 * ms},
			{"POST", "/outage", "", 400, 10 * ms},
			{"POST", "/outage", "for: 900ms", 204, 0},
			{"GET", "/", "", 200, 10 * ms},
		} {
			w := call(h, c.method, c.path, c.body)
			if got := send(); w.Code != c.status || got != c.delay {
				t.Errorf("%+v gives %d %s, and a delay of %v", c, w.Code, w.Body, got)
			}
		}
		var state struct{ Samples []sample }
		if err := json.NewDecoder(call(h, "GET", "/state", "").Body).Decode(&state); err != nil {
			t.Fatal(err)
		}
		got := state.Samples[0].Up
		got.MeanDelay = float64(int(got.MeanDelay)) // 394 ms over 6
		if want := (traffic{Sent: 7, SentBytes: 700, Dropped: 1, Arrived: 6, ArrivedBytes: 600, MeanDelay: 65}); got != want {
			t.Errorf("the first sample is %+v, want %+v", got, want)
		}
	})
}

func TestOtherPagesAndNamesAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, send := start(t)
		otherPage := httptest.NewRequest("POST", "http://127.0.0.1:9001/outage", strings.NewReader("for: 1m"))
		otherPage.Header.Set("Origin", "http://localhost:8080")
		rebound := httptest.NewRequest("POST", "http://game.example:9001/outage", strings.NewReader("for: 1m"))
		for _, r := range []*http.Request{otherPage, rebound} {
			w := httptest.NewRecorder()
			h.ServeHTTP(w, r)
			if w.Code != http.StatusForbidden || send() != 10*ms {
				t.Errorf("a request to %s gives %d", r.Host, w.Code)
			}
		}
	})
	if _, _, err := Serve(":0", nil, nil); err == nil || !strings.Contains(err.Error(), "loopback") {
		t.Errorf("serving on every address gives %v", err)
	}
}

func TestRoutesAreAsPromised(t *testing.T) {
	compat.Check(t, "../dev/compat/testdata/link-routes.txt", slices.Collect(maps.Keys(new(control).routes())))
}
