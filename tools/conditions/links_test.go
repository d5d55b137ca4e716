package conditions

import (
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLinksAreChosenByAddressAndThenInTurn(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "walk.csv", "at,rtt\n5s,1s\n")
	links, _, err := Links(write(t, dir, "link.yaml", `
rtt: 20ms
clients:
  - {from: "10.0.0.1:5000", rtt: 40ms}
  - {from: 10.0.0.0/24, rtt: 60ms}
  - {trace: walk.csv}
  - {rtt: 80ms}
`), []string{"up.loss=50"})
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range []struct {
		from    string
		delay   time.Duration
		changes int
	}{{"10.0.0.1:5000", 20, 0}, {"10.0.0.1:5001", 30, 0}, {"10.0.1.1:5000", 10, 1}, {"[::1]:1", 40, 0}} {
		got := links(i, netip.MustParseAddrPort(c.from))
		if got.Up.Delay != c.delay*time.Millisecond || len(got.Changes) != c.changes || got.Up.Loss != .5 || got.Down.Loss != 0 {
			t.Errorf("%s gets %+v", c.from, got)
		}
	}
}
