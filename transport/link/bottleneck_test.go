package link_test

import (
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/transport/link"
)

// sendBacklog sends 20 packets that are 1,000 bytes each with their headers, and returns a wait for the last of them.
func sendBacklog(t *testing.T, m *link.Memory, l *link.Link, stream bool) (wait func()) {
	t.Helper()
	if !stream {
		server := packetSocket(t, m.Host(), "127.0.0.1:7")
		client := packetSocket(t, l, ":0")
		for range 20 {
			_, _ = client.WriteTo(make([]byte, 972), server.LocalAddr())
		}
		return func() {
			for range 20 {
				_, _, _ = server.ReadFrom(make([]byte, 972))
			}
		}
	}
	listener, err := m.Host().Listen("127.0.0.1:7")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	client, err := l.DialContext(t.Context(), "tcp", "127.0.0.1:7")
	if err != nil {
		t.Fatal(err)
	}
	server, _ := listener.Accept()
	for range 20 {
		_, _ = client.Write(make([]byte, 948))
	}
	client.Close()
	return func() {
		_, _ = io.ReadFull(server, make([]byte, 20*948))
		server.Close()
	}
}

func TestQueueDrainsAtTheRateInForce(t *testing.T) {
	// The backlog is 160,000 bits, and the rate changes at 1 s. A stream's handshake sends 416 bits before it.
	for _, c := range []struct {
		from, to           int
		datagrams, streams float64
	}{
		{16_000, 100_000_000, 1.00144, 1.00144},
		{16_000, 0, 1, 1},
		{80_000, 16_000, 6, 6.026},
	} {
		for _, byHand := range []bool{false, true} {
			for stream, want := range map[bool]float64{false: c.datagrams, true: c.streams} {
				synctest.Test(t, func(t *testing.T) {
					cfg := link.Config{Up: link.Profile{Bandwidth: c.from}}
					after := link.Profile{Bandwidth: c.to}
					if !byHand {
						cfg.Changes = []link.Change{{At: time.Second, Up: after}}
					}
					m := link.NewMemory()
					l := link.New(m.Host(), cfg)
					if byHand {
						time.AfterFunc(time.Second, func() { l.Set(after, link.Profile{}) })
					}
					began := time.Now()
					sendBacklog(t, m, l, stream)()
					near(t, "the last arrival", time.Since(began).Seconds(), want, 0.0001)
				})
			}
		}
	}
}

func TestPacketsAfterARiseAreNeitherLateNorDropped(t *testing.T) {
	start := time.Unix(0, 0)
	up, _ := link.Config{
		Up:      link.Profile{Bandwidth: 16_000},
		Changes: []link.Change{{At: time.Second, Up: link.Profile{Bandwidth: 100_000_000}}},
	}.Pipes(start)
	delays(up, 20, 972, 0)
	now := start.Add(2 * time.Second)
	if got := up.Datagram(nil, 97, now); len(got) != 1 || got[0].Sub(now) != 10*time.Microsecond {
		t.Errorf("1,000 bits sent at %v arrive at %v", now, got)
	}
}

func TestOpportunitiesAreSharedSpannedWastedAndRepeated(t *testing.T) {
	start := time.Unix(0, 0)
	up, _ := link.Config{Up: link.Profile{Trace: &link.Trace{Millis: []uint32{5, 5, 20, 50}}}}.Pipes(start)
	var got []time.Duration
	for _, sent := range []time.Duration{0, 0, 0, 0, 21 * ms, 51 * ms, 100 * ms} {
		got = append(got, up.Datagram(nil, 972, start.Add(sent))[0].Sub(start))
	}
	if want := []time.Duration{5 * ms, 5 * ms, 5 * ms, 20 * ms, 50 * ms, 55 * ms, 100 * ms}; !slices.Equal(got, want) {
		t.Errorf("arrivals are %v, want %v", got, want)
	}
}

func TestThroughputIsWhatTheTraceAllows(t *testing.T) {
	// Eight opportunities in 100 ms are 1,200,000 bytes in 10 s.
	trace := &link.Trace{Millis: []uint32{0, 1, 1, 1, 7, 80, 81, 100}}
	for _, size := range []int{72, 972, 1472, 1972} {
		p := link.NewPipe(link.Profile{Trace: trace}, 1)
		through := 0
		for i, d := range delays(p, 20_000, size, ms/2) {
			if len(d) > 0 && time.Duration(i)*ms/2+d[0] <= 10*time.Second {
				through += size + 28
			}
		}
		near(t, "bytes in 10 s", float64(through), 1_200_000, 12_000)
	}
}
