// Package linkcontrol is the HTTP interface and the page by which a link proxy is watched and changed while it runs.
// It has no password, so it answers only this machine, and of web pages only its own. It reads no file.
package linkcontrol

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tickhold/tickhold/transport/link"
)

// Serve answers on a loopback address until stop is called, and gives the page's URL.
func Serve(address string, p *link.Proxy, m *Meter) (page string, stop func(), err error) {
	if !isLoopback(address) {
		return "", nil, fmt.Errorf("%q must be a loopback address such as 127.0.0.1:9001, since whoever reaches it can cut the link", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", nil, fmt.Errorf("%w; give a free address, such as 127.0.0.1:9001", err)
	}
	server := &http.Server{Handler: newHandler(p, m), ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = server.Serve(listener) // it ends at stop
	}()
	stop = func() {
		server.Close()
		<-done
	}
	return "http://" + listener.Addr().String(), stop, nil
}

func isLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func newHandler(p *link.Proxy, m *Meter) http.Handler {
	c := &control{proxy: p, meter: m}
	mux := http.NewServeMux()
	for pattern, handler := range c.routes() {
		mux.Handle(pattern, handler)
	}
	guarded := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A page whose name was rebound to this machine is its own origin, but still sends that name.
		if !isLoopback(r.Host) {
			http.Error(w, "open this at 127.0.0.1 or localhost", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		guarded.ServeHTTP(w, r)
	})
}
