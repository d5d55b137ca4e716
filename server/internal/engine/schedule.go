package engine

import (
	"time"

	"github.com/tickhold/tickhold/server/internal/telemetry"
)

const (
	// slotLength trades wake-ups against how long a slot's last room waits for the others.
	slotLength = 5 * time.Millisecond
	// maxCatchUp is how much lost time a late shard plays again. The rest is given up, and clients' clocks follow.
	maxCatchUp = 250 * time.Millisecond
	// A shard is late when most of a second's slots start over lateAfter late, and its own work is part of why.
	lateAfter = 25 * time.Millisecond
	lateBusy  = 0.25
)

// slot is the rooms of one tick rate that are due at the same moments.
type slot struct {
	rate, phase int
	// beat counts the ticks that the slot could have had since the shard was born, up to the next one.
	beat  int64
	rooms []*room
}

func phases(rate int) int { return max(int(time.Second/slotLength)/rate, 1) }

// due is when the next tick is.
func (sl *slot) due() time.Duration {
	n := int64(phases(sl.rate))
	steps, perSecond := sl.beat*n+int64(sl.phase), int64(sl.rate)*n
	return time.Duration(steps/perSecond)*time.Second + time.Duration(steps%perSecond)*time.Second/time.Duration(perSecond)
}

func (sl *slot) period() time.Duration { return time.Second / time.Duration(sl.rate) }

// adopt puts a room in the emptiest slot of its rate.
func (s *shard) adopt(r *room) {
	rate := r.shape.TickRate
	best, fewest := 0, int64(0)
	existing := make([]*slot, phases(rate))
	for _, sl := range s.slots {
		if sl.rate == rate {
			existing[sl.phase] = sl
		}
	}
	for phase, sl := range existing {
		var weight int64
		for i := 0; sl != nil && i < len(sl.rooms); i++ {
			weight += sl.rooms[i].weight()
		}
		if phase == 0 || weight < fewest {
			best, fewest = phase, weight
		}
	}
	r.slot = existing[best]
	if r.slot == nil {
		r.slot = &slot{rate: rate, phase: best}
		for r.slot.beat = int64(s.now/time.Second) * int64(rate); r.slot.due() <= s.now; {
			r.slot.beat++
		}
		s.slots = append(s.slots, r.slot)
	}
	r.slot.rooms = append(r.slot.rooms, r)
	r.begin()
}

func (s *shard) earliest() (first *slot) {
	var soonest time.Duration
	for _, sl := range s.slots {
		if due := sl.due(); first == nil || due < soonest {
			first, soonest = sl, due
		}
	}
	return first
}

// play ticks a slot's rooms. When it is late it steps them several times, and sends only the newest state.
func (s *shard) play(sl *slot) {
	due := sl.due()
	behind := int64((s.now - due) / sl.period())
	steps := 1 + min(behind, int64(maxCatchUp/sl.period()))
	sl.beat += 1 + behind
	s.load.note(s.now-due > lateAfter)
	s.look()
	var played, ticks int64
	for _, r := range sl.rooms {
		if !r.gone.Load() {
			r.prefetch()
			own := steps
			if r.overruns() {
				own = 1
			}
			r.play(int(own))
			played++
			ticks += own
		}
	}
	s.flush()
	// A room's last packet leaves with its slot's, so each is counted as if it were the slot's last.
	for range played {
		s.tally.Tick.Observe((s.now - due).Seconds())
	}
	s.tally.Counts[telemetry.CaughtUp] += uint64(ticks - played)
	s.tally.Counts[telemetry.Skipped] += uint64(played*(1+behind) - ticks)
}

// loadMeter judges a shard once a second.
type loadMeter struct {
	since, worked time.Duration
	slots, late   int
}

func (m *loadMeter) note(late bool) {
	m.slots++
	if late {
		m.late++
	}
}

func (m *loadMeter) read(now time.Duration) (busy float64, late, ok bool) {
	if now-m.since < time.Second {
		return 0, false, false
	}
	busy = min(m.worked.Seconds()/(now-m.since).Seconds(), 1)
	late = 2*m.late > m.slots && busy > lateBusy
	*m = loadMeter{since: now}
	return busy, late, true
}
