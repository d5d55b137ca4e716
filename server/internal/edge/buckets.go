package edge

import (
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// maxBuckets bounds one generation of buckets.
const maxBuckets = 1 << 16

// Buckets is a token bucket for each address; IPv6 addresses share one for each /64. A nil *Buckets allows all.
type Buckets struct {
	rate  rate.Limit
	burst int

	mu sync.Mutex
	// When young is full it becomes old, and those in old who have not come since are forgotten.
	young, old map[netip.Addr]*rate.Limiter
}

// NewBuckets allows count in each period, and burst at once. It is nil for a count of 0.
func NewBuckets(count int, period time.Duration, burst int) *Buckets {
	if count == 0 {
		return nil
	}
	return &Buckets{rate: rate.Limit(float64(count) / period.Seconds()), burst: burst, young: map[netip.Addr]*rate.Limiter{}}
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
	bucket := b.young[from]
	if bucket == nil {
		bucket = b.old[from]
		if bucket == nil {
			bucket = rate.NewLimiter(b.rate, b.burst)
		}
		if len(b.young) == maxBuckets {
			b.old, b.young = b.young, map[netip.Addr]*rate.Limiter{}
		}
		b.young[from] = bucket
	}
	return bucket.Allow()
}
