package delta

import (
	"slices"
	"unicode/utf8"

	"github.com/tickhold/tickhold/schema/layout"
)

// Message codes an event or a command of one of records: its kind, its words, and then its text and bytes. The
// result holds until the encoder's next use.
func (e *Encoder) Message(records []layout.Record, m layout.Message) []byte {
	e.out.reset()
	e.out.put(uint64(m.Kind), 8)
	e.out.words(&records[m.Kind], e.zero[:], m.Words, 0)
	e.out.put(0, -e.out.used&7)
	for _, b := range m.Bytes {
		e.out.put(uint64(b), 8)
	}
	return e.out.bytes()
}

// ReadMessage decodes the message that data starts with into m, and returns what follows it. It reuses m.Words, and
// m.Bytes points into data.
func ReadMessage(records []layout.Record, data []byte, m *layout.Message) (rest []byte, err error) {
	r := reader{buf: data}
	m.Kind = int(r.take(8))
	if m.Kind >= len(records) {
		return nil, ErrMalformed
	}
	record := &records[m.Kind]
	m.Words = slices.Grow(m.Words[:0], len(record.Words))[:len(record.Words)]
	clear(m.Words)
	r.words(record, m.Words, 0)
	if r.failed() {
		return nil, ErrMalformed
	}
	rest = data[(r.at+7)/8:]
	size := 0
	for _, i := range record.Blobs {
		if n := int64(m.Words[i]); n > record.FieldAt(i).Max || n > int64(len(rest)-size) {
			return nil, ErrMalformed
		}
		size += int(m.Words[i])
	}
	m.Bytes = rest[:size:size]
	return rest[size:], nil
}

// ValidText reports whether each text field of a decoded message is UTF-8.
func ValidText(record *layout.Record, m layout.Message) bool {
	rest := m.Bytes
	for _, i := range record.Blobs {
		if record.FieldAt(i).Kind == layout.Text && !utf8.Valid(rest[:m.Words[i]]) {
			return false
		}
		rest = rest[m.Words[i]:]
	}
	return true
}
