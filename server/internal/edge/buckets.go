package edge

import (
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

// maxBuckets bounds the addresses that are remembered. The one that has stayed away longest is forgotten first.
const maxBuckets = 1 << 17

// Buckets is a token bucket for each address; IPv6 addresses share one for each /64. A nil *Buckets allows all.
type Buckets struct {
	rate  rate.Limit
	burst int

	mu      sync.Mutex
	buckets *simplelru.LRU[netip.Addr, *rate.Limiter]
}

// NewBuckets allows count in each period, and burst at once. It is nil for a count of 0.
func NewBuckets(count int, period time.Duration, burst int) *Buckets {
	if count == 0 {
		return nil
	}
	buckets, _ := simplelru.NewLRU[netip.Addr, *rate.Limiter](maxBuckets, nil) // it fails only for a size below 1
	return &Buckets{rate: rate.Limit(float64(count) / period.Seconds()), burst: burst, buckets: buckets}
}

// Allow takes a token if there is one.
func (b *Buckets) Allow(from netip.Addr) bool {
	if b == nil {
		return true
	}
	from = from.Unmap()
	if from.Is6() {
		from = netip.PrefixFrom(from, 64).Masked().Addr()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	bucket, known := b.buckets.Get(from)
	if !known {
		bucket = rate.NewLimiter(b.rate, b.burst)
		b.buckets.Add(from, bucket)
	}
	return bucket.Allow()
}
