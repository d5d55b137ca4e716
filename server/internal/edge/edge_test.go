package edge

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/server/api"
)

func TestBucketsAreBoundedAndRememberOneWhoKeepsComing(t *testing.T) {
	b, pest := NewBuckets(1, time.Hour, 1), netip.MustParseAddr("192.0.2.1")
	b.Allow(pest)
	for i := range 3 * maxBuckets {
		b.Allow(netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)}))
		if i%1000 == 0 && b.Allow(pest) {
			t.Fatalf("it was forgotten after %d others", i)
		}
	}
	if n := b.buckets.Len(); n > maxBuckets {
		t.Errorf("%d buckets are kept", n)
	}
}

func TestNoKeyIsNeverAKey(t *testing.T) {
	if IsKey("", "") || IsKey("a") || !IsKey("b", "a", "b", "c") {
		t.Error("a key is misjudged")
	}
}

func TestTheClientIsTheLastHopThatIsNoProxy(t *testing.T) {
	proxies := Proxies{netip.MustParsePrefix("10.0.0.0/8")}
	for forwarded, want := range map[string]string{
		"192.0.2.1, 192.0.2.2, 10.0.0.2": "192.0.2.2",
		"[2001:db8::1]:80":               "2001:db8::1",
		"::ffff:192.0.2.1":               "192.0.2.1",
		"10.0.0.7":                       "10.0.0.7",
		"192.0.2.1, unknown":             "10.0.0.1",
		"":                               "10.0.0.1",
	} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.RemoteAddr = "10.0.0.1:5"
		r.Header.Set("X-Forwarded-For", forwarded)
		var got string
		proxies.Wrap(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got = From(r).String() })).ServeHTTP(nil, r)
		if got != want {
			t.Errorf("%q comes from %s, want %s", forwarded, got, want)
		}
	}
}

func FuzzRequest(f *testing.F) {
	f.Add(`{"roster": [{"seat": 1}]}`, "192.0.2.7, [2001:db8::1]:80,10.0.0.2")
	f.Add(`{"players": 1e99} x`, ",,")
	proxies := Proxies{netip.MustParsePrefix("10.0.0.0/8")}
	f.Fuzz(func(t *testing.T, body, forwarded string) {
		r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
		r.RemoteAddr = "10.0.0.1:5"
		r.Header.Set("X-Forwarded-For", forwarded+", 198.51.100.1")
		proxies.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if from := From(r).String(); from != "198.51.100.1" {
				t.Errorf("the client passes for %s", from)
			}
			if err := Decode(w, r, 1024, new(api.NewRoom)); err != nil && !errors.As(err, new(*api.Error)) {
				t.Errorf("%v is no refusal", err)
			}
		})).ServeHTTP(httptest.NewRecorder(), r)
	})
}
