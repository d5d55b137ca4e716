package settings_test

import (
	"slices"
	"testing"

	"github.com/tickhold/tickhold/sim/settings"
)

type valued struct {
	Name   string   `json:"name"`
	Tags   []string `json:"tags"`
	Limits struct {
		Rooms int `json:"rooms" range:"1..9"`
	} `json:"limits"`
}

func TestAValueIsSetByItsPathAndStaysText(t *testing.T) {
	var got valued
	err := settings.Read(&got, settings.Value("", "name", "null"), settings.Value("", "limits.rooms", "3"),
		settings.List("", "tags", []string{"a: [", "~"}))
	if err != nil || got.Name != "null" || got.Limits.Rooms != 3 || !slices.Equal(got.Tags, []string{"a: [", "~"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAMistakeInAValueNamesItsSourceAndNoLine(t *testing.T) {
	for want, value := range map[string]settings.File{
		"$ROOMS: limits: rooms is 0; it must be from 1 to 9":         settings.Value("$ROOMS", "limits.rooms", "0"),
		"limits: rooms is 10; it must be from 1 to 9":                settings.Value("", "limits.rooms", "10"),
		"--set: tags #2 has no value; give one or take the item out": settings.Inline("--set", "tags", "[a, ~]"),
	} {
		if err := settings.Read(new(valued), value); err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
