package server

import (
	"reflect"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/sim/settings"
)

// setting is one value of a Config.
type setting struct {
	// path holds the keys that lead to it, as in limits, rooms.
	path  []string
	value reflect.Value
}

func (s setting) key() string { return s.path[len(s.path)-1] }

func (s setting) variable() string { return "TICKHOLD_" + strings.ToUpper(strings.Join(s.path, "_")) }

// from gives the setting as a variable spells it.
func (s setting) from(source, text string) settings.File {
	key := strings.Join(s.path, ".")
	if s.value.Kind() == reflect.Slice {
		return settings.List(source, key, strings.Fields(strings.ReplaceAll(text, ",", " ")))
	}
	return settings.Value(source, key, text)
}

func (c *Config) settings() []setting { return settingsIn(reflect.ValueOf(c).Elem(), nil) }

func settingsIn(group reflect.Value, above []string) (all []setting) {
	for field, value := range group.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		path := append(slices.Clip(above), key)
		if value.Kind() == reflect.Struct {
			all = append(all, settingsIn(value, path)...)
		} else {
			all = append(all, setting{path, value})
		}
	}
	return all
}

// Environment turns the variables that name a setting, such as TICKHOLD_LIMITS_ROOMS, into values for ReadConfig. A
// list is written with commas. environ is as os.Environ gives it.
//
// An empty variable counts as unset, since that is how Compose and shells pass on one that is. Only for the addresses
// udp, quic and admin does it mean "off".
func Environment(environ []string) (files []settings.File) {
	for _, s := range new(Config).settings() {
		name := s.variable()
		emptyIsOff := name == "TICKHOLD_UDP" || name == "TICKHOLD_QUIC" || name == "TICKHOLD_ADMIN"
		for _, variable := range environ {
			text, ok := strings.CutPrefix(variable, name+"=")
			if ok && (strings.TrimSpace(text) != "" || emptyIsOff) {
				files = append(files, s.from("$"+name, text))
			}
		}
	}
	return files
}
