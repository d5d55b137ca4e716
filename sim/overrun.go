package sim

import "sync/atomic"

// overruns holds the addresses of the latest trails that were too short for a Rewind. Rewind is given a slice and no
// world, so this is how a world learns of it: after a tick it takes the addresses that lie in its own tables. All
// worlds share it, no rules can read it, and a Rewind within its trail does not touch it.
var overruns struct {
	count  atomic.Uint64
	trails [4096]atomic.Uintptr
}

const keptOverruns = uint64(len(overruns.trails))

func noteOverrun(trail uintptr) {
	n := overruns.count.Add(1) - 1
	overruns.trails[n%keptOverruns].Store(trail)
}

// countOverruns takes the world's own from those that were noted since overruns.count was at since.
func (w *World) countOverruns(since uint64) {
	until := overruns.count.Load()
	for n := until - min(until-since, keptOverruns); n < until; n++ {
		entry := &overruns.trails[n%keptOverruns]
		trail := entry.Load()
		table := w.tableAt(trail)
		if table < 0 {
			continue
		}
		// Another goroutine may have counted an entry and not yet written it, so what was taken must not stay there.
		entry.CompareAndSwap(trail, 0)
		w.overflow(TrailBound, w.content.game.layout.Tables[table].Name, 1)
	}
}

// tableAt finds the table whose rows hold an address, or returns -1.
func (w *World) tableAt(address uintptr) int {
	for i, s := range w.slots {
		size := w.content.game.types.tables[i].typ.Size() * uintptr(len(s.ids))
		if start := s.base.Number(); address >= start && address < start+size {
			return i
		}
	}
	return -1
}
