package delta

import (
	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/schema/protocol1"
)

// Today's bits are those of stored recordings, so package protocol1 decodes them and documents these names.
type (
	Frame    = protocol1.Frame
	Receiver = protocol1.Receiver
)

var (
	ErrMalformed  = protocol1.ErrBits
	ErrStale      = protocol1.ErrStale
	ErrNoBaseline = protocol1.ErrNoBaseline
	ErrMismatch   = protocol1.ErrMismatch
	NewReceiver   = protocol1.NewReceiver
	Hash          = protocol1.Hash
)

// ReadMessage is no variable, so that m need not be on the heap.
func ReadMessage(records []layout.Record, data []byte, m *layout.Message) (rest []byte, err error) {
	return protocol1.ReadMessage(records, data, m)
}
