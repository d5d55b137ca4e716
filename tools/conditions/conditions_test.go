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

func TestTraceReadsAsSpreadsheetsSaveIt(t *testing.T) {
	want := Config(0, read(t, "changes: [{at: 0s, rtt: 80ms, up: {loss: 1}}, {at: 1.5s, rtt: 200ms}]"))
	for _, text := range []string{
		"at,rtt,up.loss\n0s,80ms,1\n1.5s,200ms,\n",
		"\xff\xfe" + strings.Join(strings.Split("at,rtt,up.loss\n0s,80ms,1\n1.5s,200ms,\n", ""), "\x00") + "\x00",
		"at,\trtt,up.loss\t\n0s,\t80ms,1\t\n1.5s,200ms,\t\n",
		"\uFEFF# a walk\r\nAt_s, RTT_ms ,Up.Loss_pct,\r\n,,,\r\n0,\"80\",1,\r\n\r\n1.5,200\r\n",
	} {
		changes, err := ParseTrace("t.csv", []byte(text))
		if got := Config(0, &Network{Changes: changes}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"":                         "no rows",
		"a\x00t\x00":               "save the file as CSV in UTF-8",
		"at\trtt\n0s\t1ms":         "t.csv:1: columns must have commas",
		"at;rtt\n0s;1ms":           "t.csv:1: columns must have commas",
		"time,rtt\n0s,1ms":         "t.csv:1: the first row must name the columns",
		"at,rtt\n0s,1ms\n#N/A,2ms": "t.csv:3: at is #N/A",
		"at,rtt\n0s,1ms\n0s,2ms":   "t.csv:3: at is 0s; it must be later",
		"at,rtt\n0s,80":            "t.csv:2: rtt is 80; it must be a time with its unit",
		"at,loss\n0s,1,5":          "t.csv:2: the row has 3 fields",
		"at,loss\n0s,1\n,5":        "t.csv:3: at is missing",
		"at,loss,Loss_pct\n0s,1,5": "t.csv:1: the column loss is there twice",
	} {
		if _, err := ParseTrace("t.csv", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzTrace(f *testing.F) {
	f.Add([]byte("at_s,rtt,up.loss,bandwidth_kbit,profile\n0,80ms,1,300,4g\n1.5,200ms,,,\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		changes, _ := ParseTrace("t", data)
		for _, c := range Config(0, &Network{Changes: changes}).Changes {
			if !(c.Up.Loss >= 0 && c.Up.Loss <= 1) || c.Up.Delay < 0 || c.Up.Bandwidth < 0 {
				t.Errorf("accepted %+v", c)
			}
		}
	})
}
