package settings_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/settings"
)

type Common struct {
	Title string `json:"title" range:"..12"`
}

type point struct {
	ID     string    `json:"id" required:"true"`
	Radius sim.Milli `json:"radius" range:"0.5..64"`
	At     sim.Vec2  `json:"at"`
}

func (p *point) Defaults() { p.Radius = 8000 }

type limits struct {
	Wait  time.Duration `json:"wait" range:"..1m"`
	Rooms uint16        `json:"rooms" range:"1.."`
}

type file struct {
	Common
	Name   string           `json:"name" required:"true"`
	Mode   string           `json:"mode" oneof:"fast|slow"`
	On     bool             `json:"on"`
	Loss   float64          `json:"loss"`
	Length sim.Millis       `json:"length"`
	Limits limits           `json:"limits"`
	Spare  *limits          `json:"spare"`
	Points []point          `json:"points" range:"..3"`
	Pair   [2]int32         `json:"pair"`
	Scores map[string]int32 `json:"scores"`
	Named  map[string]point `json:"named"`
	Extra  any              `json:"extra,omitempty"`
	Key    string           `json:"key,omitempty" secret:"true"`
}

func (f *file) Defaults() { f.Mode, f.Limits.Rooms = "slow", 10 }

func (f *file) Check(p *settings.Problems) {
	for i := range f.Points {
		if point := &f.Points[i]; point.At.X < 0 {
			p.At(&point.At, "at is off the map")
		}
	}
}

const sample = `version: 1
name: Café
title: "a: b"
mode: fast
on: yes
loss: 0.25
length: 1.5s
limits:
  wait: 30s
points:
  - &first {id: A, at: [1, 2.5]}
  - <<: *first
    id: B
    radius: 4
pair: [1, 2]
scores: {Red: 3}
`

func read(texts ...string) (*file, error) {
	var files []settings.File
	for i, text := range texts {
		files = append(files, settings.File{Name: fmt.Sprintf("%c.yaml", 'a'+i), Data: []byte(text)})
	}
	f := new(file)
	return f, settings.ReadFor("drift", f, files...)
}

func Example() {
	var config struct {
		Rooms int `json:"rooms" range:"1..500"`
	}
	fmt.Println(settings.Read(&config, settings.File{Name: "server.yaml", Data: []byte("# Ours.\nrooms: 900")}))
	// Output: server.yaml:2: rooms is 900; it must be from 1 to 500
}

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	at := sim.Vec2{X: 1000, Y: 2500}
	want := &file{
		Common: Common{"a: b"}, Name: "Café", Mode: "fast", On: true, Loss: 0.25, Length: 1500, Limits: limits{30 * time.Second, 10},
		Points: []point{{"A", 8000, at}, {"B", 4000, at}}, Pair: [2]int32{1, 2}, Scores: map[string]int32{"Red": 3},
	}
	wide := []byte{0xff, 0xfe}
	for _, u := range utf16.Encode([]rune(sample)) {
		wide = append(wide, byte(u), byte(u>>8))
	}
	for name, text := range map[string]string{
		"clean": sample, "BOM": "\ufeff" + sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "UTF-16": string(wide),
		"blank lines": strings.ReplaceAll(sample, "\n", "  \n\n"), "markers": "---\n" + sample + "---\n", "game": sample + "game: Drift",
		"letter case": strings.NewReplacer("mode: fast", "Mode: FAST", "yes", "True", "30s", "30 S").Replace(sample),
	} {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestALaterFileReplacesValuesAndListsAndAddsToTheRest(t *testing.T) {
	f, err := read(sample, "", "limits: {rooms: 5}\npoints: [{id: C}]\nscores: {Blue: 1}\nspare: {rooms: 2}")
	if got := fmt.Sprint(f.Name, f.Limits, f.Points, f.Scores, f.Spare); got != "Café{30s 5} [{C 8 {0 0}}] map[Blue:1 Red:3] &{0s 2}" {
		t.Errorf("%s, %v", got, err)
	}
}

func mistakes() map[string]string {
	return map[string]string{
		"nme: x":                             "b.yaml:1: nme is not a key (did you mean name?)",
		"on: 1\nON: no":                      "b.yaml:2: ON is given twice; the first is on line 1",
		"on: maybe":                          "on is maybe; it must be true or false",
		"mode: medium":                       "it must be one of fast, slow",
		"mode:":                              "mode has no value",
		"title: thirteen long":               "at most 12 bytes long",
		"title: [a]":                         "title must be a single value",
		"loss: .nan":                         "it must be a number",
		"loss: 0,5":                          "with a point for decimals",
		"length: 90":                         "a time with its unit",
		"length: {a: 1}":                     "length must be a single value",
		"limits: 4":                          "limits must be lines",
		"limits:\n  wait: 2m":                "b.yaml:2: limits: wait is 2m; it must be at most 1m",
		"limits: {rooms: 0}":                 "at least 1",
		"limits: {rooms: 70000}":             "at most 16 bits",
		"pair: [1]":                          "pair has 1 items; their number must be 2",
		"pair: 1":                            "pair must be a list",
		"pair:":                              "pair has no value",
		"points: [{}, {}, {}, {}]":           "at most 3",
		"points:\n- radius: 1":               "b.yaml:2: points #1: id is missing",
		"points:\n- {id: A}\n-\n":            "points #2 has no value",
		"points:\n- id: B\n  radius: -8":     `b.yaml:3: points "B": radius is -8; it must be from 0.5 to 64`,
		"points:\n- id: B\n  at: [1]":        "at must be a place in metres",
		"points:\n- id: B\n\n  at: [-1, 0]":  `b.yaml:4: points "B": at is off the map`,
		"named: {x: {radius: 1}}":            "named: x: id is missing",
		"scores: {[a]: 1}":                   "a key must be a single value",
		"version: 2":                         "this build reads version 1",
		"game: moba":                         "this must be a map of drift",
		"limits:\n\twait: 1s":                "b.yaml:2: a line is indented with a tab",
		"name: Caf\xe9":                      "save the file as UTF-8",
		"name: a\n---\nname: b":              "a second document",
		"on:yes\nmode: fast":                 "a plain space follows each colon",
		"on:\u00a0yes":                       "b.yaml:1: this line has a no-break space",
		"limits:\r\n  wait:\u00a030s\r\n":    "b.yaml:2: this line has a no-break space",
		"limits:\u00a0\n  wait: 30s":         "b.yaml:1: this line has a no-break space",
		"limits:\n\u00a0\u00a0wait: 30s":     "b.yaml:2: this line has a no-break space",
		"limits: {rooms: 1, wait:\u202f30s}": "no-break space or the like (U+202F)",
		"points:\n-\u00a0id: a":              "b.yaml:2: this line has a no-break space",
		"# note:\u00a0a\nmode: a\u00a0b":     "it must be one of fast, slow",
		"```yaml\nname: a\n```":              "take out the lines of ```",
		"pair: [${A}, 1]":                    "put quotes around an item",
		"limits.wait: 1s":                    "(write limits: {wait: ...})",
		"limits: {wait: 1d}":                 "it must be at most 1m",
		"limits: {wait: 999999d}":            "a time with its unit",
		"# a\nname:\u00a0a\n# b\nmode: fast": "b.yaml:2: this line has a no-break space",
		"- a":                                "the file must be lines",
		"<<: 5":                              "<< takes one alias",
		"limits: &a {<<: *a}":                "nests deeper than 64",
		"extra: &a [*a]":                     "extra",
		"name: x\nmode: \"a\\nb\"":           `mode is "a\nb"`,
		"#" + strings.Repeat("x", 1<<20):     "the most is 1048576",
	}
}

func TestEachMistakeIsNamedWithItsPlace(t *testing.T) {
	for text, message := range mistakes() {
		if _, err := read(sample, text); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%.40q gives %v; want %q", text, err, message)
		}
	}
	if _, err := read("mode: fast"); err == nil || err.Error() != "a.yaml:1: name is missing" {
		t.Errorf("a file with no name gives %v", err)
	}
}

func TestTimesMayBeInDays(t *testing.T) {
	for text, hours := range map[string]time.Duration{"30d": 720, "30 Days": 720, "1 day": 24, "1.5d": 36, "2d12h": 60, "0d": 0} {
		var got struct{ Keep time.Duration }
		if err := settings.Read(&got, settings.File{Data: []byte("keep: " + text)}); err != nil || got.Keep != hours*time.Hour {
			t.Errorf("%s is %v, %v", text, got.Keep, err)
		}
	}
}

func TestAliasesThatMultiplyAreRefused(t *testing.T) {
	text := "limits: &a0 {rooms: 1}\nnamed:\n"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf("  k%d: &a%[1]d {<<: *a%d, <<: *a%[2]d}\n", i, i-1)
	}
	if _, err := read(sample, text); err == nil || strings.Count(err.Error(), "\n") >= 20 {
		t.Errorf("the error is %v", err)
	}
}

func TestWriteMasksSecrets(t *testing.T) {
	out, err := settings.Write(&file{Key: "hunter2"})
	if err != nil || !strings.Contains(string(out), "key: (hidden)") || strings.Contains(string(out), "hunter2") {
		t.Errorf("%s%v", out, err)
	}
}

// FuzzRead checks that no file causes a panic, and that what is read survives being written and read again.
func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add("name: 'null'\nscores: {'<<': 1, '': 2}\nextra: [a, {b: 1}]\nspare: {rooms: 1}")
	f.Add("name: x\nextra: {a: null, 1: 2}")
	for text := range mistakes() {
		if len(text) < 100 {
			f.Add("name: x\n" + text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := read(text)
		if err != nil {
			return
		}
		if _, err := settings.Write(first); err != nil {
			t.Fatal(err)
		}
		first.Extra, first.Spare, first.Key = nil, nil, ""
		out, _ := settings.Write(first)
		if second, err := read(string(out)); err != nil || fmt.Sprint(first) != fmt.Sprint(second) {
			t.Fatalf("%+v is written as\n%s\nand read as %+v, %v", first, out, second, err)
		}
	})
}
