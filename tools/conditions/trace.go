package conditions

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tickhold/tickhold/sim/settings/userfile"
)

// maxTraceMB is an hour of Mahimahi's format at 25 Mbit/s.
const maxTraceMB = 64

// WayTrace is the trace of one direction. A file gives its name, and Load fills in one of the other fields.
type WayTrace struct {
	Name    string
	Changes []Change
	// Opportunities are as in link.Trace.
	Opportunities []uint32
}

// SetText implements settings.Scalar.
func (t *WayTrace) SetText(text string) error {
	*t = WayTrace{Name: text}
	return nil
}

func (t WayTrace) String() string { return t.Name }

// Traced reports whether n names any trace.
func (n *Network) Traced() bool { return n.Trace != "" || n.traced() }

func (s *State) traced() bool { return s.Up.Trace.Name != "" || s.Down.Trace.Name != "" }

// Load reads the traces, which are named relative to dir. The notes are for the user: they name the unused columns.
func (n *Network) Load(dir string) (notes []string, err error) {
	return n.load(func(string) string { return dir })
}

// load asks dir for the folder of each key's trace.
func (n *Network) load(dir func(key string) string) (notes []string, err error) {
	both := WayTrace{Name: n.Trace}
	for _, t := range []struct {
		prefix string
		trace  *WayTrace
	}{{"", &both}, {"up.", &n.Up.Trace}, {"down.", &n.Down.Trace}} {
		more, failed := t.trace.load(dir(t.prefix+"trace"), t.prefix)
		notes = append(notes, more...)
		err = errors.Join(err, failed)
	}
	if n.Trace != "" {
		n.Changes = both.Changes
	}
	return notes, err
}

func (t *WayTrace) load(dir, prefix string) (notes []string, err error) {
	if t.Name == "" {
		return nil, nil
	}
	name := t.Name
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	data, err := userfile.Read(name, maxTraceMB)
	if err != nil {
		return nil, err
	}
	text := traceText(data)
	switch {
	case !isMahimahi(text):
		t.Changes, notes, err = parseTable(name, text, prefix)
	case prefix == "":
		err = fmt.Errorf("%s is in Mahimahi's format, which describes one direction; give it as up.trace or down.trace", name)
	default:
		t.Opportunities, err = parseMahimahi(name, text)
	}
	return notes, err
}

// traceText gives a file as UTF-8 whose lines end in LF.
func traceText(saved []byte) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(userfile.Text(saved)))
}
