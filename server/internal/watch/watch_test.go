package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestALongCallIsSeizedOnlyAfterSixteenLooksWithNoStall(t *testing.T) {
	var d Dog
	p := d.Add(nil)
	p.turn.Add(1)
	look := func(times int) (taken int) {
		for range times {
			taken += len(d.look())
		}
		return taken
	}
	if look(16) > 0 || !d.Stuck() {
		t.Fatal("it is taken early, or is not stuck")
	}
	d.lenient.Store(true)
	if look(100) > 0 {
		t.Fatal("it is taken after a stall")
	}
	d.lenient.Store(false)
	if look(15) > 0 || look(1) != 1 {
		t.Error("the count did not start anew")
	}
}

// dieAndStart leaves a run as a crash would, and gives the next.
func dieAndStart(t *testing.T, c *Crashes, trace string) *Crashes {
	c.notes.Close()
	if err := os.WriteFile(filepath.Join(c.dir, traceFile), []byte(trace), 0o600); err != nil {
		t.Fatal(err)
	}
	return start(t, c.dir)
}

func start(t *testing.T, dir string) *Crashes {
	c, err := OpenCrashes(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.notes.Close() })
	return c
}

func TestKillsThatFindARoomInOtherTicksDoNotConvictIt(t *testing.T) {
	c := start(t, t.TempDir())
	for tick := range uint32(10) {
		c.Note(0, "busy", tick)
		c.Note(1, "deadly", 7)
		c = dieAndStart(t, c, "")
		if convicted := c.Verdict("deadly") != nil; convicted != (tick >= 2) || c.Verdict("busy") != nil {
			t.Fatalf("after %d deaths: %v and %v", tick+1, c.Verdict("deadly"), c.Verdict("busy"))
		}
	}
	if !c.Noting(time.Now()) || c.Close() != nil || start(t, c.dir).Noting(time.Now()) {
		t.Error("ticks are to be noted after a crash, and not after a stop")
	}
}

const inRoom = "goroutine 7 gp=0x1 m=0 mp=0x2 [running labels:{\"room\": \"a\"}]:\n"

func TestHowManyTracesConvict(t *testing.T) {
	for trace, want := range map[string]int{
		"runtime stack:\nruntime.newstack()\n\n" + inRoom:   1,
		"runtime stack:\nruntime.sysMapOS()\n\n" + inRoom:   3,
		"SIGQUIT: quit\n\n" + inRoom:                        0,
		"panic: other\n\ngoroutine 1 [running]:\n" + inRoom: 0,
	} {
		c, got := start(t, t.TempDir()), 0
		for crashes := 1; crashes <= 5 && got == 0; crashes++ {
			c = dieAndStart(t, c, trace)
			if c.Verdict("a") != nil {
				got = crashes
			}
		}
		if got != want {
			t.Errorf("%d crashes convict, and not %d, with %q", got, want, trace)
		}
	}
}

func FuzzCrashFiles(f *testing.F) {
	f.Add("runtime.newstack()\n" + inRoom)
	f.Add("a 7\x00")
	f.Fuzz(func(t *testing.T, text string) {
		var c Crashes
		c.readTrace(text)
		if len(c.suspects) > 1 {
			t.Errorf("one trace accuses %v", c.suspects)
		}
		c.readNotes([]byte(text))
	})
}

func BenchmarkRun(b *testing.B) {
	post, tag := new(Dog).Add(nil), NewTag("a")
	for b.Loop() {
		post.Run(tag, func() {})
	}
}
