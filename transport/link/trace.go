package link

import (
	"slices"
	"time"
)

// OpportunityBytes is how much may leave at each of a Trace's times, headers included.
const OpportunityBytes = 1500

// Trace is a link's capacity as Mahimahi describes it: a list of opportunities to deliver. Small packets share one, a
// packet may span several, and one that finds nothing waiting is wasted. After the last the list starts over.
type Trace struct {
	// Millis are the opportunities' times. They must not fall, and the last must be above 0.
	Millis []uint32
}

// first returns the number of the first opportunity at or after elapsed, counting through all rounds.
func (t *Trace) first(elapsed time.Duration) int64 {
	ms := int64((elapsed + time.Millisecond - 1) / time.Millisecond)
	// The moment at which two rounds meet has the opportunities of both.
	round := max(ms-1, 0) / t.period()
	i, _ := slices.BinarySearch(t.Millis, uint32(ms-round*t.period()))
	return round*int64(len(t.Millis)) + int64(i)
}

// when returns the time of opportunity n.
func (t *Trace) when(n int64) time.Duration {
	count := int64(len(t.Millis))
	return time.Duration(n/count*t.period()+int64(t.Millis[n%count])) * time.Millisecond
}

func (t *Trace) period() int64 { return int64(t.Millis[len(t.Millis)-1]) }
