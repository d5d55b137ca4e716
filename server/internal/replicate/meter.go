package replicate

import (
	"time"
)

const (
	// packetOverhead is about what the envelope, UDP and IP add to a frame.
	packetOverhead = 50
	// maxAckDelay is how long a client may say that it sat on a frame.
	maxAckDelay = 500 * time.Millisecond
	// window is how often the link is judged.
	window = 250 * time.Millisecond
	// orderedWindow is for a carrier on which one lost packet holds up all that follow. Such stalls look like a queue
	// for a while, but unlike a queue they let a frame through at full speed now and then.
	orderedWindow = time.Second
	// windowWeight is the most that one window counts in Loss. An outage falls in a single one, and is no congestion.
	windowWeight = 0.1
)

// Meter measures one client's link from its acknowledgements, and paces frames to what that link carries.
// Times count from any fixed moment.
type Meter struct {
	RTT, Jitter, AckDelay time.Duration
	// Loss is the share of frames that the client missed, lately.
	Loss float64

	// sent is a ring of the latest frames. count is how many were sent, and bytes their size, both wrapping.
	sent   []sentFrame
	count  uint32
	bytes  uint32
	sample time.Duration
	// acked is the count at the newest frame that was acknowledged.
	acked uint32

	// opened is the acknowledgement that began this window, and lowest the least round trip since.
	opened   acknowledged
	lowest   time.Duration
	measured bool
	ordered  bool
	pacer
}

type sentFrame struct {
	// bytes is the total so far, and size what went out since the frame before.
	tick, bytes, size uint32
	at                time.Duration
}

type acknowledged struct {
	at           time.Duration
	count, bytes uint32
	frames       uint16
	valid        bool
}

// NewMeter remembers at least so many frames. ordered says that the carrier resends frames and keeps their order.
func NewMeter(frames int, ordered bool) Meter {
	size := 16
	for size < frames {
		size *= 2
	}
	return Meter{sent: make([]sentFrame, size), ordered: ordered}
}

// Restart forgets the frames that were sent, since a Welcome has replaced them.
func (m *Meter) Restart() { m.acked, m.opened.valid = m.count, false }

// Spent counts bytes that went out beside the frames.
func (m *Meter) Spent(bytes int) {
	m.bytes += uint32(bytes)
	m.tokens -= float64(bytes)
}

// Sent notes a frame.
func (m *Meter) Sent(tick uint32, bytes int, now time.Duration) {
	m.Spent(bytes + packetOverhead)
	size := m.bytes - m.sent[m.count&uint32(len(m.sent)-1)].bytes
	m.count++
	m.sent[m.count&uint32(len(m.sent)-1)], m.gap = sentFrame{tick, m.bytes, size, now}, 0
}

// Acked notes an acknowledgement that arrived at a time. It reports whether tick is a frame that was sent, and newer
// than any acknowledged before.
func (m *Meter) Acked(tick uint32, frames uint16, delay, at time.Duration) bool {
	for n := m.count; n != m.acked && m.count-n < uint32(len(m.sent)); n-- {
		f := &m.sent[n&uint32(len(m.sent)-1)]
		if f.tick != tick {
			continue
		}
		m.acked, m.AckDelay = n, min(delay, maxAckDelay)
		m.measure(max(at-f.at-m.AckDelay, 0), f.size)
		m.judge(acknowledged{at - m.AckDelay, n, f.bytes, frames, true}, f.size)
		return true
	}
	return false
}

func (m *Meter) measure(rtt time.Duration, size uint32) {
	if !m.measured {
		m.measured = true
		m.RTT = rtt
		m.sample = rtt
		m.floor = rtt
	}
	m.RTT += (rtt - m.RTT) / 8
	m.Jitter += ((rtt - m.sample).Abs() - m.Jitter) / 16
	m.sample = rtt
	m.lowest = min(m.lowest, rtt-m.crossing(size))
	m.floor = min(m.floor, rtt)
}

func (m *Meter) judge(now acknowledged, size uint32) {
	from, length := m.opened, window
	if m.ordered && !m.Limited() {
		length = orderedWindow
	}
	if from.valid && now.at-from.at < length {
		return
	}
	if from.valid {
		sent := float64(now.count - from.count)
		arrived := min(float64(now.frames-from.frames)/sent, 1)
		m.Loss += (1 - arrived - m.Loss) * min(sent/48, windowWeight)
		carried := float64(now.bytes-from.bytes) * arrived / (now.at - from.at).Seconds()
		m.adjust(linkWindow{
			carried: carried, flying: float64(m.bytes - now.bytes), lowest: m.lowest, jitter: m.Jitter, latest: m.sample,
			crossing: m.crossing(size), loss: m.Loss, afterCut: int32(from.count-m.cutAt) > 0,
		}, m.count)
	}
	m.opened, m.lowest = now, time.Hour
}
