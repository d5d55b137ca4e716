package engine

import (
	"crypto/rand"
	"encoding/binary"
	"net/netip"

	"github.com/tickhold/tickhold/transport"
)

// admitted is the engine's note in a transport.Grant.
type admitted struct {
	pass Pass
	room *room
}

// Admit implements transport.Host.
func (e *Engine) Admit(ticket []byte, from netip.AddrPort) (transport.Grant, error) {
	pass, secret, err := e.options.Admit(ticket, from)
	if err != nil {
		return transport.Grant{}, err
	}
	r := e.find(pass.Room)
	if r == nil {
		return transport.Grant{}, e.noRoom()
	}
	var id [8]byte
	rand.Read(id[1:])
	id[0] = byte(r.shard.index)
	return transport.Grant{ID: transport.ConnID(binary.LittleEndian.Uint64(id[:])), Secret: secret, Seat: admitted{pass, r}}, nil
}

func (e *Engine) noRoom() *transport.Closed {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.stopping {
		return &transport.Closed{Reason: transport.Restarting}
	}
	return &transport.Closed{Reason: transport.NoRoom}
}

// Attach implements transport.Host.
func (e *Engine) Attach(g transport.Grant, c transport.Conn) error {
	a := g.Seat.(admitted)
	// The lock keeps a shard from stopping between the check and the hand-over.
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.stopping {
		return &transport.Closed{Reason: transport.Restarting}
	}
	select {
	case a.room.shard.arrivals <- &viewer{id: g.ID, conn: c, pass: a.pass, room: a.room, shard: a.room.shard}:
		return nil
	default:
		return &transport.Closed{Reason: transport.ServerFull, Detail: "too many are joining at once"}
	}
}

// Post implements transport.Host.
func (e *Engine) Post(p transport.Packet) bool {
	if p.Conn.Shard() >= len(e.shards) {
		return false
	}
	ok := e.shards[p.Conn.Shard()].inbox.Push(p)
	if !ok {
		e.metrics.RingFull()
	}
	return ok
}

// Refused implements transport.Host.
func (e *Engine) Refused(c transport.Carrier, cause string) {
	e.metrics.Refused(string(c), cause)
}
