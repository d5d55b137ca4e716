// Package wire builds, verifies and reads the messages that clients and servers exchange, the same on every carrier.
// It knows no game: what is packed inside a message is package delta's. docs/protocol.md gives their meaning.
//
// Each Read function verifies its message first. The bytes in what it returns point into the message.
package wire

import (
	"time"

	"github.com/tickhold/tickhold/schema/delta"
)

//go:generate flatc --go --gen-onefile --go-namespace fb -o ../internal/fb messages.fbs

// Version is the version of the protocol.
const Version = 1

// Kind is a message's first byte.
type Kind uint8

// The kinds that clients send, and those that servers send. A peer ignores a kind that it does not know.
const (
	KindJoin Kind = iota + 1
	KindInput
	KindCommand
	KindLeave

	KindWelcome Kind = iota + 12
	KindFrame
	KindEvents
	KindRoster
	KindResync
	KindResult
	KindWait
)

// KindOf is a message's kind, or 0 for an empty one.
func KindOf(msg []byte) Kind {
	if len(msg) == 0 {
		return 0
	}
	return Kind(msg[0])
}

// Step is how a client asks to be brought up to date.
type Step uint8

// The steps, in the order that a client tries them.
const (
	Bundle Step = iota // a keyframe and the frames since
	Full               // the view as it is now
	Forced             // the same, which the client will take whatever its hash
)

func (s Step) String() string { return [...]string{"bundle", "full view", "forced"}[min(s, Forced)] }

// Join asks for a Welcome. It is a connection's first message, and is sent again to resynchronise.
type Join struct {
	Version uint16
	Step    Step
	// Epoch is 0 for a client that holds nothing. Otherwise Tick is its newest frame, and NextEvent the number of the
	// first event that it lacks.
	Epoch, Tick, NextEvent uint32
	// The hashes name what it holds already, so that the server leaves that out.
	DeclarationHash, ContentHash string
}

// Input carries a client's unacknowledged inputs, and its acknowledgements.
type Input struct {
	// First is the tick of the first input in Data.
	First uint32
	Data  []byte
	// Ack is the newest frame whose hash matched, and AckDelay how long ago it arrived.
	Ack      uint32
	AckDelay time.Duration
	// NextEvent is the number of the first event that the client lacks.
	NextEvent uint32
	// Frames and Mismatches count the frames that arrived since the latest Welcome, and those with a wrong hash.
	Frames, Mismatches uint16
	// Loading is set until the client is ready to play.
	Loading bool
}

// Welcome answers a Join with all that a client needs to hold the view at Tick.
type Welcome struct {
	Version                uint16
	Room, Game, Rules, Map string
	// Seat is -1 for a spectator.
	Seat, Seats         int
	TickRate, SendEvery int
	Epoch, Tick         uint32
	// RestoredTick is, for a client of an earlier epoch, the last tick of that epoch that still counts.
	RestoredTick uint32
	// NextEvent is the number of the first event to come, and MissedEvents how many before it are lost for good.
	NextEvent, MissedEvents uint32
	Step                    Step
	// Declaration and Content are packed JSON, and empty if the Join named their hash.
	DeclarationHash, ContentHash string
	Declaration, Content         []byte
	// Roster is JSON. Bundle is a packed sequence of Frame and Events messages.
	Roster, Bundle []byte
}

// Frame is a state frame with the server's feedback on the client's inputs.
type Frame struct {
	delta.Frame
	// InputAck is the tick of the newest input that has arrived, if Acked. Lead is how long before that tick was due
	// it first arrived, and is negative if it was late.
	Acked    bool
	InputAck uint32
	Lead     time.Duration
}

// FrameOverhead is the most bytes that a Frame message adds to its data.
const FrameOverhead = 40

// Events is a run of a seat's events. Each in Data is the ticks since the one before, as a varint, and a message.
type Events struct {
	// First is the first one's number, and Tick what its varint counts from.
	First, Tick uint32
	Data        []byte
}

// Wait is the JSON of the message that tells a spectator why its Welcome has not come.
type Wait struct {
	// Delay is how late spectators see the match, and Left how long until there is a picture that old, in milliseconds.
	Delay int `json:"delay"`
	Left  int `json:"left"`
}

// Member is one entry of a roster's JSON.
type Member struct {
	Seat int    `json:"seat"`
	Team int    `json:"team"`
	Name string `json:"name"`
	Bot  bool   `json:"bot"`
}

const (
	// timeUnit is what Lead and AckDelay count on the wire.
	timeUnit = 100 * time.Microsecond
	noAck    = -1 << 15
)
