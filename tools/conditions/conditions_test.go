package conditions

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/sim/settings"
	"github.com/tickhold/tickhold/transport/link"
)

const ms = time.Millisecond

func read(t *testing.T, text string) *Network {
	t.Helper()
	n := new(Network)
	if err := settings.Read(n, settings.File{Name: "n", Data: []byte(text)}); err != nil {
		t.Fatal(err)
	}
	return n
}

func TestValuesLieOverTheProfileAndChangesOverThose(t *testing.T) {
	got := Config(7,
		read(t, "{profile: Wi-Fi, rtt: 100ms, up: {loss: 5%, bandwidth: 1.5 Mbps}, changes: [{at: 1s, jitter: 0s}, {at: 2s, loss: 0}]}"),
		read(t, "down: {delay: 70ms, queue: 2KB}"))
	up := link.Profile{Delay: 50 * ms, Jitter: 8 * ms, Loss: .05, Burst: 2, Bandwidth: 1_500_000}
	down := link.Profile{Delay: 70 * ms, Jitter: 8 * ms, Loss: .01, Burst: 2, Queue: 2048}
	want := link.Config{Seed: 7, Up: up, Down: down}
	up.Jitter, down.Jitter = 0, 0
	want.Changes = []link.Change{{At: time.Second, Up: up, Down: down}}
	up.Loss, down.Loss = 0, 0
	if want.Changes = append(want.Changes, link.Change{At: 2 * time.Second, Up: up, Down: down}); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAmbiguousValuesAreRefused(t *testing.T) {
	for v, want := range map[[2]string]string{
		{"bandwidth", "256"}: "such as 256kbit", {"bandwidth", "1MB/s"}: "such as 256kbit", {"bandwidth", "1MBps"}: "such as 256kbit",
		{"loss", "1,5"}: "a point for decimals", {"loss", "101"}: "from 0 to 100", {"loss", "NaN"}: "a percentage",
		{"rtt", "100"}: "with its unit", {"up.los", "1"}: "did you mean loss", {"queue", "1GB"}: "up to 4MB",
	} {
		if err := settings.Read(new(Network), Value(v[0], v[1])); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", v, err)
		}
	}
}
