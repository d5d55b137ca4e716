package conditions

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/transport/link"
)

// load reads a network whose trace t.csv holds text.
func load(t *testing.T, network, text string) (link.Config, string, error) {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "t.csv", text)
	n := read(t, network)
	notes, err := n.Load(dir)
	return Config(0, n), strings.Join(notes, "\n"), err
}

func TestTraceReadsAsSpreadsheetsSaveIt(t *testing.T) {
	want := Config(0, read(t, "changes: [{at: 0s, rtt: 80ms, up: {loss: 1}}, {at: 1.5s, rtt: 200ms}]"))
	for text, note := range map[string]string{
		"at,rtt,up.loss\n0s,80ms,1\n1.5s,200ms,\n": "",
		"\xff\xfe" + strings.Join(strings.Split("at\tup.loss\trtt\r\n0s\t1\t80ms\r\n1.5s\t\t200ms\r\n", ""), "\x00") + "\x00": "",
		"at,\trtt,up.loss\t\n0s,\t80ms,1\t\n1.5s,200ms,\t\n":                                                                  "",
		"\uFEFF# a walk\r\nAt_s, RTT_ms ,Up.Loss_pct,\r\n,,,\r\n0,\"80\",1,\r\n\r\n1.5,200\r\n":                               "",
		"sep=;\rTime (s);RTT [ms];Up loss %\r0,000;80;1,0\r1,500;200;\r":                                                      "",
		"A \"walk, at noon;;\n\nat_s,rtt_ms,up.loss\n0,80,1\n\"1,5\",200,\n":                                                  "",
		"Walk\n,at_s,place,rtt_ms,rtt_max,up.loss\n1,0,\"a, b\",80,99,1\n2,1.5,c,200,300,\n":                                  `t.csv:2: not used: column 1, "place", "rtt_max"`,
	} {
		got, notes, err := load(t, "trace: t.csv", text)
		if err != nil || !reflect.DeepEqual(got, want) || !strings.Contains(notes, note) || note == "" && notes != "" {
			t.Errorf("%q gives %+v, %q, %v", text, got, notes, err)
		}
	}
}

func TestBadTracesAreRefusedByFileAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "t.csv:1: no row names the columns",
		"when,rtt\n0s,1ms":                "t.csv:1: no row names the columns",
		"at,rtt\n":                        "t.csv:1: there are no rows",
		"at,ping\n0s,1ms":                 "t.csv:1: no column but at is used",
		"at,rtt\n0s,1ms\n#N/A,2ms":        "t.csv:3: at is #N/A",
		"title\n\nat;rtt\n0s;1ms\n0s;2ms": "t.csv:5: at is 0s; it must be later",
		"at,rtt\n0s,80":                   "t.csv:2: rtt is 80; it must be a time with its unit",
		"at,loss\n0s,1,5":                 "t.csv:2: the row has 3 fields",
		"at,loss\n0s,1\n,5":               "t.csv:3: at is missing",
		"at,loss,Loss_pct\n0s,1,5":        "t.csv:1: the column loss is there twice",
		"at,bandwidth_kbit\n0s,\"8,000\"": "t.csv:2: bandwidth is 8,000, where",
		"at;bandwidth_kbit\n0,5s;8.000":   "t.csv:2: bandwidth is 8.000, where",
		"at,bandwidth_MBps\n0s,1":         "t.csv:2: bandwidth is 1MBps",
		"1\n5\n\n4\n":                     "t.csv:4: 4 comes after 5",
		"1\n2.5\n":                        `t.csv:2: "2.5" must be whole milliseconds`,
		"1700000000000\n":                 "t.csv:1: \"1700000000000\" must be whole milliseconds from the trace's start",
		"at,rtt,loss\n0s,-,-":             "t.csv:2: loss is -",
		"x\nat,rtt,note\n0s,1ms,\"open\n1s,2ms,b\n": "t.csv:3: extraneous or missing",
		"0\n0\n": "t.csv:2: the last time must be above 0",
	} {
		if _, _, err := load(t, "up: {trace: t.csv}", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
	if _, _, err := load(t, "trace: t.csv", "1\n"); err == nil || !strings.Contains(err.Error(), "up.trace or down.trace") {
		t.Errorf("one direction's trace for both gives %v", err)
	}
}

func TestEachDirectionPlaysItsOwnTrace(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "up.csv", "at_s;delay_ms;loss\n1;30;0,5\n")
	write(t, dir, "lte.down", "\uFEFF0\r\n4\r\n4\r\n\r\n9")
	loaded := read(t, "{rtt: 20ms, up: {trace: up.csv}, down: {trace: lte.down}, changes: [{at: 2s, bandwidth: 1Mbit}]}")
	if _, err := loaded.Load(dir); err != nil {
		t.Fatal(err)
	}
	// The bench hands a trial to its child as JSON.
	data, _ := json.Marshal(loaded)
	n := new(Network)
	if err := json.Unmarshal(data, n); err != nil {
		t.Fatal(err)
	}
	down := link.Profile{Delay: 10 * ms, Trace: &link.Trace{Millis: []uint32{0, 4, 4, 9}}}
	want := link.Config{Up: link.Profile{Delay: 10 * ms}, Down: down, Changes: []link.Change{
		{At: time.Second, Up: link.Profile{Delay: 30 * ms, Loss: .005}, Down: down},
		{At: 2 * time.Second, Up: link.Profile{Delay: 30 * ms, Loss: .005, Bandwidth: 1e6}, Down: link.Profile{Delay: 10 * ms, Bandwidth: 1e6}},
	}}
	if got := Config(0, n); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func FuzzTrace(f *testing.F) {
	f.Add([]byte("at_s,rtt,up.loss,bandwidth_kbit,profile\n0,80ms,1,300,4g\n1.5,200ms,,,\n"))
	f.Add([]byte("sep=;\nat (s);loss;note\n0,5;1,25;a\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		changes, _, _ := parseTable("t", traceText(data), "")
		for _, c := range Config(0, &Network{Changes: changes}).Changes {
			if !(c.Up.Loss >= 0 && c.Up.Loss <= 1) || c.Up.Delay < 0 || c.Up.Bandwidth < 0 {
				t.Errorf("accepted %+v", c)
			}
		}
	})
}

func FuzzMahimahi(f *testing.F) {
	f.Add([]byte("0\n4\n4\n9\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		times, err := parseMahimahi("t", traceText(data))
		if err != nil {
			return
		}
		now := time.Unix(0, 0)
		arrivals := link.NewPipe(link.Profile{Trace: &link.Trace{Millis: times}}, 1).Datagram(nil, 2000, now)
		if !slices.IsSorted(times) || len(arrivals) != 1 || arrivals[0].Before(now) {
			t.Errorf("%v delivers at %v", times, arrivals)
		}
	})
}
