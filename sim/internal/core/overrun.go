package core

import "sync/atomic"

// overruns holds the addresses of the latest trails that were too short for a Rewind. Rewind is given a slice and no
// world, so this is how a world learns of it: after a tick it takes the addresses that lie in its own tables. All
// worlds share it, no rules can read it, and a Rewind within its trail does not touch it.
var overruns struct {
	count  atomic.Uint64
	trails [4096]atomic.Uintptr
}

const keptOverruns = uint64(len(overruns.trails))

// NoteOverrun files the address of a trail that was too short.
func NoteOverrun(trail uintptr) {
	n := overruns.count.Add(1) - 1
	overruns.trails[n%keptOverruns].Store(trail)
}

// Overruns is how many have been noted so far.
func Overruns() uint64 { return overruns.count.Load() }

// CountOverruns takes those in a world's tables from the ones that were noted since Overruns was at since.
func (o *Output) CountOverruns(tables []*Slots, since uint64) {
	until := overruns.count.Load()
	for n := until - min(until-since, keptOverruns); n < until; n++ {
		entry := &overruns.trails[n%keptOverruns]
		trail := entry.Load()
		table := o.tableAt(tables, trail)
		if table < 0 {
			continue
		}
		// Another goroutine may have counted an entry and not yet written it, so what was taken must not stay there.
		entry.CompareAndSwap(trail, 0)
		o.Overflow(TrailBound, o.Game.Layout.Tables[table].Name, 1)
	}
}

// tableAt finds the table whose rows hold an address, or returns -1.
func (o *Output) tableAt(tables []*Slots, address uintptr) int {
	for i, s := range tables {
		size := o.Game.Tables[i].Type.Size() * uintptr(len(s.IDs))
		if start := s.Base.Number(); address >= start && address < start+size {
			return i
		}
	}
	return -1
}
