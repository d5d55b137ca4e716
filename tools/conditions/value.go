package conditions

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/sim/settings"
)

// Value is one setting from outside a file. A key such as up.loss reaches into a block.
type Value struct{ Key, Text string }

// ParseValue reads KEY=VALUE.
func ParseValue(set string) (Value, error) {
	key, text, ok := strings.Cut(set, "=")
	if !ok {
		return Value{}, fmt.Errorf("%q must be KEY=VALUE, such as loss=5", set)
	}
	return Value{strings.ToLower(strings.TrimSpace(key)), text}, nil
}

// file is the value as a settings file.
func (v Value) file() settings.File {
	text := strconv.Quote(strings.ToValidUTF8(v.Text, "?"))
	if strings.HasPrefix(v.Text, "[") {
		text = v.Text
	}
	for _, key := range slices.Backward(strings.Split(v.Key, ".")) {
		text = "{" + strconv.Quote(strings.ToValidUTF8(key, "?")) + ": " + text + "}"
	}
	return settings.File{Name: nameless, Data: []byte(text)}
}

const nameless = "(value)"

// Lay reads values into a struct.
func Lay(into any, values ...Value) error { return LayOver(into, nil, values...) }

// LayOver reads files and then values into a struct. A problem with a value names no file or line.
func LayOver(into any, files []settings.File, values ...Value) error {
	files = slices.Clone(files)
	for _, v := range values {
		files = append(files, v.file())
	}
	if err := settings.Read(into, files...); err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), nameless+":1: ", ""))
	}
	return nil
}
