package play

import (
	"cmp"
	"encoding/binary"
	"errors"
	"strconv"
	"time"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/transport"
)

const (
	// step is how often both ends read and flush.
	step = 5 * time.Millisecond
	// stragglers is how long after the end a message may still arrive.
	stragglers = 3 * time.Second
)

// The flows of a player. A message starts with its flow and the time at which it was sent.
const (
	flowUp = iota
	flowDown
	flowReliable
	flows
)

// peer is both ends of one player's connection.
type peer struct {
	tally
	network *network
	link    *access
	client  transport.Client
	// conns holds each connection that the server has for it, and server the one that has spoken.
	conns  []transport.Conn
	server transport.Conn
	next   [flows]time.Time
}

// exchange is a trial of the kind packets.
type exchange struct {
	*network
	host    *host
	settle  func()
	peers   []*peer
	conns   map[transport.ConnID]attachment
	message []byte
}

func sendPackets(n *network, p Place) (groups []figure.Group, err error) {
	t := n.trial
	e := &exchange{network: n, settle: p.Settle, conns: map[transport.ConnID]attachment{}, message: make([]byte, transport.MaxDownstream)}
	if e.host, err = listen(n.host, transport.Carrier(t.Carrier), udpAddress, quicAddress); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, e.close()) }()
	all := make([]traffic, len(t.Groups))
	n.begin()
	for i := range t.Connections {
		if err := e.connect(i, &all[t.GroupOf[i%t.Players]]); err != nil {
			return nil, err
		}
	}
	e.run(n.start)
	for _, p := range e.peers {
		p.link.before = p.link.stats()
	}
	resends := -e.resent()
	e.run(n.end)
	for _, p := range e.peers {
		p.link.after = p.link.stats()
	}
	resends += e.resent()
	e.run(n.end.Add(stragglers))
	for _, p := range e.peers {
		p.giveUp(time.Now())
	}
	for i := range all {
		v := all[i].values()
		n.cost(v, all[i].links, t.Traffic.Up.Rate, t.Traffic.Down.Rate)
		n.resends(v, resends)
		groups = append(groups, figure.Group{Name: t.Groups[i].Name, Values: v})
	}
	return groups, nil
}

func (e *exchange) connect(i int, group *traffic) (err error) {
	p := &peer{network: e.network, tally: tally{group: group}, link: e.add(i % e.trial.Players)}
	if p.client, err = p.link.dial(nil, e.host.endpoint, transport.Credentials{Ticket: strconv.Itoa(i)}); err != nil {
		return err
	}
	for flow := range p.next {
		p.next[flow] = time.Now().Add(time.Duration(e.random.Int64N(int64(time.Second))))
	}
	e.peers, group.links = append(e.peers, p), append(group.links, p.link)
	// The server learns from this which connection is in use, also if nothing else is sent to it.
	return p.client.Send(transport.Reliable, []byte{0})
}

func (e *exchange) run(until time.Time) {
	for ; time.Now().Before(until); time.Sleep(step) {
		if e.settle != nil {
			e.settle()
		}
		now := time.Now()
		e.receive(now)
		for _, p := range e.peers {
			p.check(p.client.Poll(now, p))
			e.send(p, now)
		}
		if e.host.port != nil {
			e.host.port.Flush()
		}
	}
}

func (e *exchange) receive(now time.Time) {
	for e.host.port != nil && e.host.port.Drain(now) {
	}
	attached, posted := e.host.take()
	for _, a := range attached {
		e.conns[a.id], e.peers[a.player].conns = a, append(e.peers[a.player].conns, a.conn)
	}
	for _, packet := range posted {
		if a, ok := e.conns[packet.Conn]; ok && a.conn.Open(packet, e.peers[a.player]) == nil {
			e.peers[a.player].server = a.conn
		}
	}
}

func (e *exchange) send(p *peer, now time.Time) {
	t := e.trial.Traffic
	for flow, f := range [flows]scenario.Flow{t.Up, t.Down, t.Reliable} {
		for ; f.Rate > 0 && !p.next[flow].After(now); p.next[flow] = p.next[flow].Add(time.Duration(float64(time.Second) / f.Rate)) {
			p.countSent(e.network, flow, now)
			binary.LittleEndian.PutUint64(e.message, uint64(now.Sub(e.start))<<2|uint64(flow))
			switch message := e.message[:f.Bytes]; {
			case flow == flowUp:
				p.check(p.client.Send(transport.Unreliable, message))
			case p.server == nil:
			case flow == flowDown:
				_ = p.server.Send(transport.Unreliable, message) // one that is refused counts as lost
			default:
				p.check(p.server.Send(transport.Reliable, message))
			}
		}
	}
	p.check(p.client.Flush(now))
	for _, c := range p.conns {
		_ = c.Flush(now) // the client reports an end too
	}
}

func (p *peer) check(err error) {
	if err != nil {
		p.fail()
	}
}

// Receive serves both ends, since a message names its flow.
func (p *peer) Receive(_ transport.Lane, msg []byte, at time.Time) {
	if len(msg) < 8 {
		return
	}
	head := int64(binary.LittleEndian.Uint64(msg))
	flow, sent := head&3, p.network.start.Add(time.Duration(head>>2))
	p.countArrival(p.network, int(flow), sent, at)
}

func (e *exchange) resent() (count float64) {
	for _, p := range e.peers {
		count += float64(p.client.Stats().Resends)
		if p.server != nil {
			count += float64(p.server.Stats().Resends)
		}
	}
	return cmp.Or(e.tcpResends(), count)
}

func (e *exchange) close() error {
	for _, p := range e.peers {
		p.client.Close()
		for _, c := range p.conns {
			c.Close(time.Now(), &transport.Closed{Reason: transport.RoomEnded})
		}
	}
	return e.host.close()
}
