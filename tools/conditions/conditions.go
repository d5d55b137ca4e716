// Package conditions is how people describe a network in a file or on a command line: a named profile, the values laid
// over it, and how they change with time. It turns that into a link.Config, for the link command, serve --link and the
// bench, and knows none of them. It is not for users.
package conditions

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/sim/settings"
	"github.com/tickhold/tickhold/transport/link"
)

// Damage is what may be said of one direction or of both. What is nil stays as it was.
type Damage struct {
	Jitter    *time.Duration `json:"jitter" range:"0s..10s"`
	Loss      *Percent       `json:"loss" range:"0..100"`
	Burst     *float64       `json:"burst" range:"0..10000"`
	Reorder   *Percent       `json:"reorder" range:"0..100"`
	Duplicate *Percent       `json:"duplicate" range:"0..100"`
	Bandwidth *Rate          `json:"bandwidth"`
	Queue     *Size          `json:"queue"`
	MTU       *int           `json:"mtu" range:"0..65535"`
}

// Way is one direction.
type Way struct {
	Delay *time.Duration `json:"delay" range:"0s..30s"`
	Trace WayTrace       `json:"trace,omitzero"`
	Damage
}

// State is a network at one moment: a profile, then the values for both directions, then those for each.
type State struct {
	Profile string         `json:"profile" oneof:"perfect|lan|wifi|wi-fi|4g|congested"`
	RTT     *time.Duration `json:"rtt" range:"0s..1m"`
	Damage
	Up   Way `json:"up"`
	Down Way `json:"down"`
}

// Change is laid over all that came before it.
type Change struct {
	At time.Duration `json:"at" required:"true" range:"0s..24h"`
	State
}

// Outage is a time in which nothing passes.
type Outage struct {
	At  time.Duration `json:"at" required:"true" range:"0s..24h"`
	For time.Duration `json:"for" required:"true" range:"1ms..24h"`
}

// Network is one client's link.
type Network struct {
	State
	Changes []Change `json:"changes"`
	// Trace names a CSV file of changes, which Load reads.
	Trace   string        `json:"trace"`
	Repeat  time.Duration `json:"repeat" range:"0s..24h"`
	Outages []Outage      `json:"outages" range:"..1000"`
}

// Verify reports what the tags cannot.
func (n *Network) Verify(p *settings.Problems) {
	if n.Trace != "" && len(n.Changes) > 0 {
		p.At(&n.Trace, "trace and changes are both given; keep one")
	}
	if n.Repeat > 0 && n.Repeat < time.Millisecond {
		p.At(&n.Repeat, "repeat is %v; it must be at least 1ms", n.Repeat)
	}
	for i := range n.Changes {
		if n.Changes[i].traced() {
			p.At(&n.Changes[i].At, "a change takes no trace; give it under the network's own up or down")
		}
		if c := &n.Changes[i]; i > 0 && c.At <= n.Changes[i-1].At {
			p.At(&c.At, "at is %v; it must be later than the change before, at %v", c.At, n.Changes[i-1].At)
		} else if n.Repeat > 0 && c.At >= n.Repeat {
			p.At(&c.At, "at is %v; it must be less than repeat, which is %v", c.At, n.Repeat)
		}
	}
}

// Config lays networks over each other, as a group's over everyone's. The last that has changes gives them, the last
// that has a direction's trace gives that, and outages add up.
func Config(seed uint64, layers ...*Network) link.Config {
	cfg := link.Config{Seed: seed}
	var both, up, down []Change
	for _, n := range layers {
		n.apply(&cfg.Up, &cfg.Down)
		if len(n.Changes) > 0 {
			both = n.Changes
		}
		if n.Up.Trace.Name != "" {
			up = n.Up.Trace.Changes
		}
		if n.Down.Trace.Name != "" {
			down = n.Down.Trace.Changes
		}
		if len(n.Changes)+len(n.Up.Trace.Changes)+len(n.Down.Trace.Changes) > 0 {
			cfg.Repeat = n.Repeat
		}
		for _, o := range n.Outages {
			cfg.Outages = append(cfg.Outages, link.Outage(o))
		}
	}
	slices.SortFunc(cfg.Outages, func(a, b link.Outage) int { return int((a.At - b.At).Milliseconds()) })
	cfg.Changes = merge(link.Change{Up: cfg.Up, Down: cfg.Down}, both, up, down)
	return cfg
}

// merge plays three lists of changes over start in order of time. Those of up and down touch only their direction.
func merge(start link.Change, both, up, down []Change) (merged []link.Change) {
	type step struct {
		*Change
		up, down *link.Profile
	}
	var steps []step
	var unused link.Profile
	next := start
	for i := range both {
		steps = append(steps, step{&both[i], &next.Up, &next.Down})
	}
	for i := range up {
		steps = append(steps, step{&up[i], &next.Up, &unused})
	}
	for i := range down {
		steps = append(steps, step{&down[i], &unused, &next.Down})
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.At, b.At) })
	for _, s := range steps {
		s.apply(s.up, s.down)
		next.At = s.At
		merged = append(merged, next)
	}
	return merged
}

func (s *State) apply(up, down *link.Profile) {
	if s.Profile != "" {
		*up, *down = named(s.Profile)
	}
	if s.RTT != nil {
		up.Delay, down.Delay = *s.RTT/2, *s.RTT/2
	}
	s.Damage.apply(up)
	s.Damage.apply(down)
	s.Up.apply(up)
	s.Down.apply(down)
}

func (w *Way) apply(p *link.Profile) {
	set(&p.Delay, w.Delay)
	w.Damage.apply(p)
	if len(w.Trace.Opportunities) > 0 {
		p.Trace = &link.Trace{Millis: w.Trace.Opportunities}
	}
}

func (d *Damage) apply(p *link.Profile) {
	set(&p.Jitter, d.Jitter)
	set(&p.Burst, d.Burst)
	set(&p.MTU, d.MTU)
	if d.Bandwidth != nil {
		p.Bandwidth = int(*d.Bandwidth)
		p.Trace = nil
	}
	set(&p.Queue, (*int)(d.Queue))
	d.Loss.set(&p.Loss)
	d.Reorder.set(&p.Reorder)
	d.Duplicate.set(&p.Duplicate)
}

func set[T any](to, given *T) {
	if given != nil {
		*to = *given
	}
}

// named gives a profile's two directions. They are plausible cases, and not measurements.
func named(name string) (up, down link.Profile) {
	const ms, kbit = time.Millisecond, 1000
	switch name {
	case "lan":
		up = link.Profile{Delay: ms, Jitter: ms / 5}
	case "wifi", "wi-fi":
		up = link.Profile{Delay: 15 * ms, Jitter: 8 * ms, Loss: .01, Burst: 2}
	case "4g":
		up = link.Profile{Delay: 35 * ms, Jitter: 15 * ms, Loss: .02, Burst: 3, Reorder: .005, Bandwidth: 5000 * kbit, Queue: 256 << 10}
		down = up
		down.Bandwidth = 20000 * kbit
		return up, down
	case "congested":
		up = link.Profile{Delay: 75 * ms, Jitter: 40 * ms, Loss: .08, Burst: 3, Reorder: .01, Bandwidth: 128 * kbit, Queue: 16 << 10}
		down = up
		down.Bandwidth = 256 * kbit
		return up, down
	}
	return up, up
}
