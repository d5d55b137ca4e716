package play

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/tools/client"
)

// intent is what a player wanted at one tick. A client that is cut off makes no inputs, but its player goes on wanting.
type intent struct {
	tick uint32
	at   time.Time
	// sent is false if no input was made for it, or if that was lost with a connection.
	sent bool
}

// intents follows each tick's intent until a frame holds its input, or a later one in its place.
type intents struct {
	waiting []intent
	// last is the newest input that was made, if there was one.
	last intent
	// usual is the delay of the newest input that took effect.
	usual time.Duration
}

func (p *player) period() time.Duration { return time.Second / time.Duration(p.network.trial.TickRate) }

func (p *player) input(in client.Input, _ []uint32) {
	w, now := &p.intents, time.Now()
	if p.measured() {
		p.seen[in.Tick] = in.Seen
	}
	if w.last.sent {
		ticks := int32(in.Tick - w.last.tick)
		for i := int32(1); i < ticks; i++ {
			p.unmade(w.last.at.Add(now.Sub(w.last.at) / time.Duration(ticks) * time.Duration(i)))
		}
	} else {
		p.unmadeUntil(now)
	}
	w.last = intent{tick: in.Tick, at: now, sent: true}
	w.waiting = append(w.waiting, w.last)
}

// unmade notes a tick for which the client made no input.
func (p *player) unmade(at time.Time) {
	p.intents.waiting = append(p.intents.waiting, intent{at: at})
	if p.over.IsZero() && p.network.measures(at) {
		p.group.inputs++
		p.group.late++
	}
}

// unmadeUntil notes the ticks since the last input, or with none since the measured time began.
func (p *player) unmadeUntil(until time.Time) {
	at := p.network.start
	if last := p.intents.last; last.sent {
		at = last.at.Add(p.period())
	}
	// Inputs are made at polls, so the newest may still be to come.
	until = until.Add(-p.period() - 2*time.Second/time.Duration(p.network.trial.FPS))
	for ; at.Before(until); at = at.Add(p.period()) {
		p.unmade(at)
	}
}

// lose is for a new Welcome, after which the client sends none of its earlier inputs.
func (w *intents) lose() {
	for i := range w.waiting {
		w.waiting[i].sent = false
	}
}

// tookEffect ends the wait of the inputs that a frame holds, and of all that was wanted before them.
func (p *player) tookEffect(f client.Frame) {
	w, held := &p.intents, 0
	for i, in := range w.waiting {
		if f.HasInput && in.sent && int32(f.Input-in.tick) >= 0 {
			held = i + 1
		}
	}
	for _, in := range w.waiting[:held] {
		w.usual = f.At.Sub(in.at)
		if p.measured() {
			p.group.delay.add(w.usual)
		}
	}
	w.waiting = slices.Delete(w.waiting, 0, held)
}

// giveUpInputs counts what is overdue at the end of the trial with the time that it has waited. The rest is merely on its way.
func (p *player) giveUpInputs(end time.Time) {
	p.unmadeUntil(end)
	for _, in := range p.intents.waiting {
		if waited := end.Sub(in.at); waited > p.intents.usual {
			p.group.delay.add(waited)
		}
	}
}
