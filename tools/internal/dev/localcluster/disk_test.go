//go:build linux && cluster

package main

import (
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestNodeWhoseDiskTakesNothingMoreStillDrains(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	full := f.add()
	f.open(2, "8s")
	other := f.grow()
	f.must(unix.Prlimit(full.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1, Max: 1}, nil))
	f.await("its writes fail", 10*time.Second, func() bool { return f.metric(full, "journal_errors_total") > 0 })
	full.signal(syscall.SIGTERM)
	f.await("the rooms move", 15*time.Second, f.moved(1))
	f.finish()
	if _, lost := f.worst(); lost > 0 || full.running() {
		t.Errorf("%d ticks were lost, or the node still runs", lost)
	}
	f.audit(other)
}
