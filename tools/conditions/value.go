package conditions

import (
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/sim/settings"
)

// SplitSet reads KEY=VALUE.
func SplitSet(set string) (key, text string, err error) {
	key, text, ok := strings.Cut(set, "=")
	if !ok {
		return "", "", fmt.Errorf("%q must be KEY=VALUE, such as loss=5", set)
	}
	return strings.ToLower(strings.TrimSpace(key)), text, nil
}

// Value is a setting from a command line or a table, where a list is written in brackets. The caller says where a
// problem with it lies.
func Value(key, text string) settings.File {
	if strings.HasPrefix(text, "[") {
		return settings.Inline("", key, text)
	}
	return settings.Value("", key, text)
}
