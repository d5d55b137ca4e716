package linkcontrol

import (
	"slices"
	"sync"
	"time"

	"github.com/tickhold/tickhold/transport/link"
)

const (
	sampleTime = 500 * time.Millisecond
	// keptSamples is a minute.
	keptSamples = 120
)

// Meter keeps the last minute of a proxy's traffic, summed over its clients. Any goroutine may call it.
type Meter struct {
	began time.Time

	mu sync.Mutex
	// samples ends with the one that is being filled.
	samples []sample
}

type sample struct {
	number int64
	// Seconds is when the sample ends.
	Seconds float64 `json:"seconds"`
	Up      traffic `json:"up"`
	Down    traffic `json:"down"`
}

type traffic struct {
	Sent         int     `json:"sent"`
	SentBytes    int     `json:"sent_bytes"`
	Dropped      int     `json:"dropped"`
	Arrived      int     `json:"arrived"`
	ArrivedBytes int     `json:"arrived_bytes"`
	MeanDelay    float64 `json:"delay_ms"`
}

// NewMeter returns a Meter whose time starts now.
func NewMeter() *Meter { return &Meter{began: time.Now()} }

// Sent is a link.ProxyConfig's Watch.
func (m *Meter) Sent(f link.Fate) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.current(f.Up)
	t.Sent++
	t.SentBytes += f.Bytes
	if len(f.Arrivals) == 0 {
		t.Dropped++
	}
}

// Arrived is a link.ProxyConfig's Arrived.
func (m *Meter) Arrived(up bool, bytes int, delay time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.current(up)
	t.Arrived++
	t.ArrivedBytes += bytes
	t.MeanDelay += (delay.Seconds()*1000 - t.MeanDelay) / float64(t.Arrived)
}

func (m *Meter) current(up bool) *traffic {
	m.advance()
	s := &m.samples[len(m.samples)-1]
	if up {
		return &s.Up
	}
	return &s.Down
}

// advance adds empty samples up to the present one.
func (m *Meter) advance() {
	present := int64(time.Since(m.began) / sampleTime)
	next := max(present-keptSamples, 0)
	if n := len(m.samples); n > 0 {
		next = max(next, m.samples[n-1].number+1)
	}
	for ; next <= present; next++ {
		m.samples = append(m.samples, sample{number: next, Seconds: float64(next+1) * sampleTime.Seconds()})
	}
	m.samples = m.samples[max(len(m.samples)-keptSamples-1, 0):]
}

func (m *Meter) finished() []sample {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.advance()
	return slices.Clone(m.samples[:len(m.samples)-1])
}
