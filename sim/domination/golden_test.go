package domination

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/sim/simtest"
)

// TestGoldenHashes pins what bots play on every map, since stored journals replay only under the same results.
func TestGoldenHashes(t *testing.T) {
	const file = "testdata/hashes.txt"
	matches := []simtest.Options{{Map: "hotpoint", Seed: 9, Seats: 8, Ticks: 1 << 20, Settings: "tick: 100ms"}}
	for _, name := range Game.Maps() {
		matches = append(matches, simtest.Options{Map: name, Seed: 1, Ticks: 4000})
	}
	var got strings.Builder
	fmt.Fprintf(&got, "version %s\n", Game.Spec().Version)
	for _, o := range matches {
		// The sum covers every tick.
		var sum uint64
		hashes := simtest.Record(t, Game, o).Hashes
		for i, h := range hashes {
			sum = sum*31 + h
			if i%1000 == 999 || i == len(hashes)-1 {
				fmt.Fprintf(&got, "%s %d %016x\n", o.Map, i+1, sum)
			}
		}
	}
	if os.Getenv("TICKHOLD_UPDATE") != "" {
		if err := os.WriteFile(file, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if golden, err := os.ReadFile(file); err != nil || string(golden) != got.String() {
		t.Errorf("the hashes differ from %s (%v). If the rules or the maps changed, raise Spec.Version and run with "+
			"TICKHOLD_UPDATE=1. They are:\n%s", file, err, &got)
	}
}
