// Package edge is what every HTTP request meets first: who really sent it, from which page, how often, with which key;
// and the JSON of bodies and refusals. It knows no particular call.
package edge

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/realclientip/realclientip-go"
)

// Proxies are the networks whose X-Forwarded headers are believed.
type Proxies []netip.Prefix

// ParseProxy reads an address or a network.
func ParseProxy(text string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return addr.Unmap().Prefix(addr.Unmap().BitLen())
	}
	return netip.ParsePrefix(text)
}

func (p Proxies) trust(addr netip.Addr) bool {
	return slices.ContainsFunc(p, func(n netip.Prefix) bool { return n.Contains(addr) })
}

// forwarded finds the client in X-Forwarded-For. Each proxy appends whom it heard from, so what stands before the last
// stranger, the stranger wrote. A client inside the proxies' own networks leaves no stranger, and the last hop counts.
func (p Proxies) forwarded() realclientip.Strategy {
	var networks []net.IPNet
	for _, n := range p {
		networks = append(networks, net.IPNet{IP: n.Addr().AsSlice(), Mask: net.CIDRMask(n.Bits(), n.Addr().BitLen())})
	}
	return realclientip.NewChainStrategy(
		realclientip.Must(realclientip.NewRightmostTrustedRangeStrategy("X-Forwarded-For", networks)),
		realclientip.Must(realclientip.NewRightmostTrustedCountStrategy("X-Forwarded-For", 1)),
		realclientip.RemoteAddrStrategy{},
	)
}

// Wrap sets a request's RemoteAddr, Host and URL.Scheme to what its client used.
func (p Proxies) Wrap(next http.Handler) http.Handler {
	forwarded := p.forwarded()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.Clone(r.Context())
		r.URL.Scheme = "http"
		if r.TLS != nil {
			r.URL.Scheme = "https"
		}
		if p.trust(From(r)) {
			from := parseAddr(forwarded.ClientIP(r.Header, r.RemoteAddr))
			r.RemoteAddr = netip.AddrPortFrom(from, 0).String()
			if proto, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ","); proto == "https" || proto == "http" {
				r.URL.Scheme = proto
			}
			if host, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ","); host != "" {
				r.Host = host
			}
		}
		next.ServeHTTP(w, r)
	})
}

func parseAddr(text string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	addr, _ := netip.ParseAddr(text)
	return addr.Unmap()
}

// From is the address of a request's client.
func From(r *http.Request) netip.Addr { return parseAddr(r.RemoteAddr) }

// Hostname takes the port and brackets off a host.
func Hostname(host string) string { return (&url.URL{Host: host}).Hostname() }

// Loopback reports whether a host, with or without a port, can only mean this machine.
func Loopback(host string) bool {
	name := Hostname(host)
	return strings.EqualFold(name, "localhost") || parseAddr(name).IsLoopback()
}

// Local reports whether a request comes from this machine's own user: over loopback, by a name that no web page can
// point here, and through no proxy.
func Local(r *http.Request) bool {
	return !proxied(r) && From(r).IsLoopback() && Loopback(r.Host)
}

// proxied reports whether a request says that it came through a proxy.
func proxied(r *http.Request) bool {
	for _, header := range []string{"Forwarded", "X-Forwarded-For", "X-Real-Ip", "Via"} {
		if r.Header.Get(header) != "" {
			return true
		}
	}
	return false
}

// Origins says which web pages may call the server, beside those on its own host name.
type Origins struct {
	// Listed holds origins such as https://play.example.com, or "*".
	Listed []string
	// Own is the server's public host name, if it is known.
	Own string
	// Local allows any page that comes from the browser's own machine.
	Local bool
}

// Allow reports whether a request comes from an allowed page, or from no page.
func (o Origins) Allow(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	listed := func(l string) bool { return l == "*" || strings.EqualFold(strings.TrimSuffix(l, "/"), origin) }
	if origin == "" || slices.ContainsFunc(o.Listed, listed) {
		return true
	}
	u, err := url.Parse(origin)
	if err != nil || u.Hostname() == "" {
		return false
	}
	own := strings.EqualFold(u.Hostname(), Hostname(r.Host)) || strings.EqualFold(u.Hostname(), o.Own)
	return own || o.Local && Loopback(u.Host)
}

// Bearer is a request's bearer token, or "".
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// IsKey reports whether given is one of keys, in a time that tells nothing of them.
func IsKey(given string, keys ...string) bool {
	sum, found := sha256.Sum256([]byte(given)), 0
	for _, key := range keys {
		want := sha256.Sum256([]byte(key))
		found |= subtle.ConstantTimeCompare(sum[:], want[:])
	}
	return found == 1 && given != ""
}
