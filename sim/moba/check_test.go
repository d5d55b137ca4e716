package moba

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/sim/host"
	"github.com/tickhold/tickhold/sim/settings"
	"github.com/tickhold/tickhold/sim/simtest"
)

func TestABadMapIsRefusedWithItsLineAndCause(t *testing.T) {
	const sides = "sides:\n- {spawn: [4, 4], base: [10, 20], towers: [[40, 26], [25, 26]]}\n"
	for over, message := range map[string]string{
		"size: [5, 2000]": "size must be from 10 to 1000 metres",
		"obstacles:\n- {min: [9, 9], max: [3, 12]}":                                   "over.yaml:2: obstacles #1: max must be above min",
		"obstacles: [{min: [60, 0], max: [62, 60]}]":                                  "no way 5 m wide leads to this point of the lane",
		"lane:\n- [15, 20]\n- [61, 5]":                                                "over.yaml:3: this point of the lane needs 2.5 m of room",
		"lane: [[15, 20], [15, 20]]":                                                  "no way 5 m wide",
		"lane: [[115, 20], [15, 20]]":                                                 "the lane must run from the first side's base",
		"camps: [[61, 5]]":                                                            "this camp needs 0.5 m of room",
		"obstacles: [{min: [0, 40], max: [130, 42]}]":                                 "no way leads from this camp",
		"obstacles: [{min: [0, 8], max: [9, 9]}, {min: [8, 0], max: [9, 9]}]":         "no way leads from spawn",
		"obstacles: [{min: [87, 11], max: [93, 17]}]":                                 "no way leads from the lane to this building",
		sides + "- {spawn: [126, 4], base: [140, 20], towers: [[90, 14], [105, 14]]}": "over.yaml:3: sides #2: this building is outside",
		sides + "- {spawn: [126, 4], base: [120, 20], towers: [[105, 14], [90, 14]]}": "towers list the outer one first",
		"units: {hero: {sight: 5}}":                                                   "sight is 5; it must be at least 7.8",
		"units: {melee: {speed: 0}}":                                                  "speed is 0",
		"units: {melee: {range: 0.1}}":                                                "range is 0.1; it must be at least 0.65",
		"units: {hero: {hp: 16000}}":                                                  "the most is 16383",
		"creep: {leash: 3}":                                                           "leash is 3; it must be at least 4.5",
		"neutral: {leash: 2}":                                                         "it must be above patrol",
		"waves: {melee: 0, ranged: 0}":                                                "a wave needs a creep",
		"{seats: 4, min_seats: 6}":                                                    "at least min_seats",
		"abilities: {bolt: {cooldwn: 3s}}":                                            "did you mean cooldown?",
	} {
		_, err := Game.Parse("test", settings.File{Name: "arena.yaml", Data: []byte(arenaMap)}, settings.File{Name: "over.yaml", Data: []byte(over)})
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%q gives %v; want %q", over, err, message)
		}
	}
}

func TestAnEndlessMatchThatCannotFitItsCreepsIsRefused(t *testing.T) {
	content, err := Game.Load("stress", settings.File{Name: "over", Data: []byte("endless: {creeps: 30, fronts: 2}")})
	if err != nil {
		t.Fatal(err)
	}
	if _, err = host.NewWorld(content, simtest.Record(t, Game, simtest.Options{Ticks: 1}).Setup); err == nil || !strings.Contains(err.Error(), "120 creeps") {
		t.Errorf("the room opens with %v", err)
	}
}

func TestTheLaneIsBakedRoundAnObstacleAndMatchesStillRun(t *testing.T) {
	const blocked = "{obstacles: [{min: [60, 12], max: [70, 24]}], waves: {first: 1s}}"
	a := openArena(t, simtest.Options{File: arenaMap, Settings: blocked, Bots: true})
	// Keeping 2.7 m clear, it passes (43.7, 22.3) by the tower, (57.3, 26.7) and (72.7, 26.7): 101.31 m.
	if length := a.r.b.lane.length; length < 101_290 || length > 101_330 {
		t.Errorf("the lane is %d mm long", length)
	}
	watches := make([]watch, a.s.Units.Max())
	for range minutes(4, 1) {
		a.Run(1)
		a.inspect(watches)
	}
}
