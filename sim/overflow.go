package sim

import "fmt"

// Bound is a limit that a game's rules can run into and play on.
type Bound string

// The bounds.
const (
	TableBound  Bound = "table"   // Spawn found its table full
	TrailBound  Bound = "trail"   // Rewind was asked for a time before its trail begins
	EventBound  Bound = "events"  // an event or a log line came after MaxEvents in one tick
	TextBound   Bound = "text"    // an event's text or bytes were longer than their max
	SampleBound Bound = "samples" // Measure was called over MaxEvents times in one tick
)

// Overflow is how often one tick ran into one bound. It is no part of the state.
type Overflow struct {
	Bound Bound
	// Name is the table that was full or holds the trail, or the event that was dropped or cut, or the metric.
	Name  string
	Count int
}

// String says what happened and what to change.
func (o Overflow) String() string {
	switch o.Bound {
	case TableBound:
		return fmt.Sprintf("table %s is full, and refused a spawn; raise its max, or ask HasRoom first", o.Name)
	case TrailBound:
		return fmt.Sprintf("a trail in table %s is too short, so Rewind gave its oldest place; make it longer", o.Name)
	case EventBound:
		return fmt.Sprintf("a tick had over %d events, so a %s was dropped", MaxEvents, o.Name)
	case TextBound:
		return fmt.Sprintf("the text or bytes of a %s were cut to their max", o.Name)
	}
	return fmt.Sprintf("a tick had over %d samples, so one of %s was dropped", MaxEvents, o.Name)
}

// Overflowed lists the bounds that the latest tick ran into. It holds until the next Step.
func (w *World) Overflowed() []Overflow { return w.overflowed }

// Overflows names the first bound that the game has run into at any tick, or is "".
func (w *World) Overflows() string {
	if w.firstOverflow.Count == 0 {
		return ""
	}
	return w.firstOverflow.String()
}

func (w *World) overflow(bound Bound, name string, count int) {
	if w.firstOverflow.Count == 0 {
		w.firstOverflow = Overflow{bound, name, count}
	}
	for i := range w.overflowed {
		if o := &w.overflowed[i]; o.Bound == bound && o.Name == name {
			o.Count += count
			return
		}
	}
	w.overflowed = append(w.overflowed, Overflow{bound, name, count})
}

// countRefusals takes over what the tables refused. What they refused the game's constructor counts for the first tick.
func (w *World) countRefusals() {
	for i, s := range w.slots {
		if s.refused > 0 {
			w.overflow(TableBound, w.content.game.layout.Tables[i].Name, s.refused)
			s.refused = 0
		}
	}
}
