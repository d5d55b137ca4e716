package protocol1

import (
	"encoding/binary"
	"slices"

	"github.com/tickhold/tickhold/schema/layout"
)

// Events is a run of a seat's events. Each in Data is the ticks since the one before, as a varint, and a message.
type Events struct {
	// First is the first one's number, and Tick what its varint counts from.
	First, Tick uint32
	Data        []byte
}

// Next takes the first event off the run, which must not be empty, and decodes it into m as ReadMessage does.
func (e *Events) Next(records []layout.Record, m *layout.Message) (number, tick uint32, err error) {
	ticks, n := binary.Uvarint(e.Data)
	if n <= 0 || n > binary.MaxVarintLen32 {
		return 0, 0, ErrMalformed
	}
	if e.Data, err = ReadMessage(records, e.Data[n:], m); err != nil {
		return 0, 0, err
	}
	e.First, e.Tick = e.First+1, e.Tick+uint32(ticks)
	return e.First - 1, e.Tick, nil
}

// ReadMessage decodes the message that data starts with into m, and returns what follows it. It reuses m.Words, and
// m.Bytes points into data.
func ReadMessage(records []layout.Record, data []byte, m *layout.Message) (rest []byte, err error) {
	r := Bits{Data: data}
	m.Kind = int(r.Take(8))
	if m.Kind >= len(records) {
		return nil, ErrBits
	}
	record := &records[m.Kind]
	m.Words = slices.Grow(m.Words[:0], len(record.Words))[:len(record.Words)]
	clear(m.Words)
	r.Words(record, m.Words, 0)
	if r.Failed() {
		return nil, ErrBits
	}
	rest = data[(r.at+7)/8:]
	size := 0
	for _, i := range record.Blobs {
		if n := int64(m.Words[i]); n > record.FieldAt(i).Max || n > int64(len(rest)-size) {
			return nil, ErrBits
		}
		size += int(m.Words[i])
	}
	m.Bytes = rest[:size:size]
	return rest[size:], nil
}
