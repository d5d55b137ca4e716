package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/bench/internal/baseline"
	"github.com/tickhold/tickhold/sim/settings"
)

// The rivals that come with the bench.
const (
	StockKCP  = "stock-kcp"
	StockQUIC = "stock-quic"
	ENet      = "enet"
)

const (
	// These bound a trial on the path proxy, which remembers every message.
	maxContestants = 64
	maxMessages    = 2_000_000
)

// IsProgram reports whether a carrier is the path of a rival's program.
func IsProgram(carrier string) bool { return strings.ContainsAny(carrier, `/\`) }

// Check implements settings.Checker, for one value of a matrix too.
func (s *Setup) Check(p *settings.Problems) {
	if s.Carrier == "" || IsProgram(s.Carrier) {
		return
	}
	known := []string{"udp", "kcp", "quic", "webtransport", "websocket", "floor", StockKCP, StockQUIC, "stock-websocket", ENet}
	name := strings.ToLower(strings.TrimSpace(s.Carrier))
	if !slices.Contains(known, name) {
		p.At(&s.Carrier, "carrier is %q; it must be one of %s, or a program's path such as ./my-rival", s.Carrier, strings.Join(known, ", "))
	}
	s.Carrier = name
}

func (s *Scenario) checkCarrier(p *settings.Problems) {
	s.Setup.Check(p)
	stock := s.Carrier == StockKCP || s.Carrier == StockQUIC
	switch {
	case s.Carrier == "":
		p.At(&s.Carrier, "carrier is empty")
	case s.Path == Proxy && s.Kind != Packets:
		p.At(&s.Path, "path proxy is for kind packets")
	case s.Path == Proxy && s.Carrier == "websocket":
		p.At(&s.Carrier, "path proxy carries only UDP, and so not websocket")
	case s.Path == Proxy && stock:
	case s.Path != Proxy && (s.Carrier == ENet || IsProgram(s.Carrier) || stock && s.Kind == Packets):
		p.At(&s.Carrier, "carrier %q is a rival, which needs kind packets and path proxy", s.Carrier)
	case baseline.Is(s.Carrier) && s.Kind != Cost:
		p.At(&s.Carrier, "carrier %s is a baseline, which only kind cost can run", s.Carrier)
	}
}

func (t *Trial) checkContest() error {
	rate := t.Traffic.Up.Rate + t.Traffic.Down.Rate + t.Traffic.Reliable.Rate
	if t.Connections > maxContestants || rate*float64(t.Connections)*(t.Warmup+t.Duration).Seconds() > maxMessages {
		return fmt.Errorf("path proxy takes %d players and %d messages in a trial; lower the players, rates or duration", maxContestants, maxMessages)
	}
	return nil
}
