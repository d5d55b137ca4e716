package play

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tickhold/tickhold/bench/internal/rival"
)

// flowHello is a client's first message, which shows what number the server has for it.
const flowHello = flows

// referee makes a contest's messages, and believes only those that come out as they went in. They are random, so a
// rival can neither guess nor compress them.
type referee struct {
	network *network
	players []*contestant
	issued  map[xxh3.Uint128]*message
}

// contestant is one player of a contest.
type contestant struct {
	tally
	link *access
	// number names it to the clients, and conn to the server, from when it joined.
	number, conn int
	joined       time.Time
	next         [flows]time.Time
	// These count reliable messages to the client.
	reliableSent, reliableGot int
	// These count the bytes of the messages that arrived.
	bytesUp, bytesDown uint64
}

type message struct {
	player      *contestant
	flow, place int
	sent        time.Time
	arrived     bool
}

func newReferee(n *network) *referee {
	return &referee{network: n, issued: map[xxh3.Uint128]*message{}}
}

func (r *referee) issue(p *contestant, flow, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data) // it never fails
	m := &message{player: p, flow: flow, place: p.reliableSent, sent: time.Now()}
	r.issued[xxh3.Hash128(data)] = m
	if flow == flowReliable {
		p.reliableSent++
	}
	if flow != flowHello {
		p.countSent(r.network, flow, m.sent)
	}
	return data
}

func (r *referee) hear(l rival.Line, fromServer bool) error {
	switch l.Verb {
	case rival.Got:
		if err := r.accept(l, fromServer); err != nil {
			return fmt.Errorf("the rival reported a message %w", err)
		}
	case rival.Closed:
		for _, p := range r.players {
			if p.is(l.Number, fromServer) {
				p.fail()
			}
		}
	case rival.Ready:
		return errors.New(`the rival printed "ready" out of turn; only its server does, and once`)
	}
	return nil
}

func (p *contestant) is(number int, onServer bool) bool {
	if onServer {
		return !p.joined.IsZero() && p.conn == number
	}
	return p.number == number
}

func (r *referee) accept(l rival.Line, fromServer bool) error {
	m := r.issued[xxh3.Hash128(l.Message)]
	if m == nil {
		return errors.New("that was never sent, or was changed on its way")
	}
	p := m.player
	switch {
	case fromServer != (m.flow == flowUp || m.flow == flowHello):
		return errors.New("on the side that sent it")
	case m.arrived && (m.flow == flowReliable || m.flow == flowHello):
		return errors.New("twice, though it was reliable")
	case m.flow == flowHello:
		if slices.ContainsFunc(r.players, func(o *contestant) bool { return o.is(l.Number, true) }) {
			return errors.New("of a new client under another's number")
		}
		p.conn = l.Number
		p.joined = l.At
	case !p.is(l.Number, fromServer):
		return errors.New("on another player's connection")
	case m.arrived:
		return nil // a link may double a datagram
	case m.flow == flowReliable && m.place != p.reliableGot:
		return errors.New("out of order, though it was reliable")
	default:
		p.countArrival(r.network, m.flow, m.sent, l.At)
	}
	m.arrived = true
	if m.flow == flowReliable {
		p.reliableGot++
	}
	if fromServer {
		p.bytesUp += uint64(len(l.Message))
	} else {
		p.bytesDown += uint64(len(l.Message))
	}
	return nil
}

// audit refuses a contest whose figures would say nothing of the link.
func (r *referee) audit() error {
	if !slices.ContainsFunc(r.players, func(p *contestant) bool { return !p.joined.IsZero() }) {
		return errors.New("none of the rival's clients got its first message to the server")
	}
	for _, p := range r.players {
		if s := p.link.stats(); p.bytesUp > s.Up.Bytes || p.bytesDown > s.Down.Bytes {
			return errors.New("the rival delivered more bytes than its link carried; each client must send only to the port that it is given")
		}
	}
	return nil
}
