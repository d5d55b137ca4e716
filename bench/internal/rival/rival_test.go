package rival

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/bench/internal/child"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"ready 7 word", "got 0 00ff\r", "closed 65536", "\ufeffsettings a b", "settings \x1b[2J", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		l, err := parse(text)
		if err == nil && (l.Number < 0 || l.Number > 65535 || len(l.Text) > maxText || strings.ContainsAny(l.Text, "\x1b\n") ||
			2*len(l.Message) > len(text)) {
			t.Errorf("%q gives %+v", text, l)
		}
	})
}

func script(t *testing.T, text string) *Process {
	if runtime.GOOS != "linux" {
		t.Skip("the rivals are shell scripts, whose children only Linux ends")
	}
	p, err := Start("server", child.Spec{Command: []string{"sh", "-c", text}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Stop)
	return p
}

func TestABrokenRivalIsToldWhy(t *testing.T) {
	for text, want := range map[string]string{
		"echo oops >&2; exit 3":    `(exit status 3), and its standard error ends with "oops"`,
		"echo Listening; sleep 60": `printed "Listening": the contract has no such line`,
		"echo ready 70000":         "up to 65535",
		"echo got 0 xy":            "not in hex",
		"echo got 0 00":            `before "ready"`,
		"cat /dev/zero":            "a line of over",
	} {
		if _, _, err := script(t, text).Greet(time.Minute); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestLinesMayEndAsOnWindows(t *testing.T) {
	ready, settings, err := script(t, `printf '\357\273\277settings a b\r\n\r\nready 9 w\r\n'`).Greet(time.Minute)
	if err != nil || ready.Number != 9 || ready.Text != "w" || settings != "a b" {
		t.Errorf("got %+v, %q, %v", ready, settings, err)
	}
}

func TestAHungRivalIsNoticed(t *testing.T) {
	p := script(t, "sleep 600")
	if _, _, err := p.Greet(time.Millisecond); err == nil || !strings.Contains(err.Error(), "did not print") {
		t.Errorf("at its start: %v", err)
	}
	var err error
	for i := 0; err == nil && i < 2*maxWaiting; i++ {
		err = p.Tell("reliable 0 %0100d", i)
	}
	if err == nil {
		t.Error("lines wait without a bound")
	}
	if p.Finish(time.Millisecond) == nil {
		t.Error("it passed for having ended")
	}
}
