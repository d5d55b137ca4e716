package edge

import (
	"net/http"
	"net/netip"
	"slices"
	"sync"

	"go.uber.org/zap"
)

// maxStrangers bounds the proxies that are warned of, since anyone can claim to be one.
const maxStrangers = 8

// Advice warns the operator, once, of each proxy that is set up wrongly.
type Advice struct {
	Proxies Proxies
	// PublicURL is set if the server knows its public name without asking the proxy.
	PublicURL bool
	Log       *zap.Logger

	mu        sync.Mutex
	strangers []netip.Addr
	rewritten sync.Once
}

// Look takes a request as it arrived, before Wrap.
func (a *Advice) Look(r *http.Request) {
	switch {
	case !proxied(r):
	case !a.Proxies.trust(From(r)):
		a.warnOfStranger(From(r))
	case !a.PublicURL && Loopback(r.Host) && r.Header.Get("X-Forwarded-Host") == "":
		a.rewritten.Do(func() {
			a.Log.Warn("a proxy gives this machine's own name as Host, so seats name it too; pass the client's Host on, or set public.url",
				zap.String("host", r.Host))
		})
	}
}

func (a *Advice) warnOfStranger(proxy netip.Addr) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.strangers) == maxStrangers || slices.Contains(a.strangers, proxy) {
		return
	}
	a.strangers = append(a.strangers, proxy)
	a.Log.Warn("a proxy that is not in trusted_proxies forwards requests, so its players share one address's limits; if it is yours, list it",
		zap.Stringer("proxy", proxy))
}
