// Package host runs a game: as a World on a server, and as a Replica on a client. It is not for users, who write
// against package sim.
package host

import (
	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/sim"
)

// The types that servers and clients hold.
type (
	World    = sim.World
	Replica  = sim.Replica
	Turn     = sim.Turn
	Scratch  = sim.Scratch
	Sample   = sim.Sample
	Event    = sim.Event
	Overflow = sim.Overflow
	Bound    = sim.Bound
)

// NewWorld starts a room on a map.
func NewWorld(c *sim.Content, setup sim.Setup) (*World, error) { return c.NewWorld(setup) }

// NewReplica makes a replica of a room. server is the declaration that the room's views follow.
func NewReplica(c *sim.Content, setup sim.Setup, server *layout.Game) (*Replica, error) {
	return c.NewReplica(setup, server)
}

// HashState is the hash of a packed state at a tick.
func HashState(tick uint32, s layout.State) uint64 { return sim.HashState(tick, s) }
