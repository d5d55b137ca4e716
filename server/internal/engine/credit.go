package engine

import (
	"encoding/json"

	"github.com/tickhold/tickhold/server/internal/checkpoint"
	"github.com/tickhold/tickhold/sim"
)

// startCredits takes all of a seat's past to be its holder's own.
func (r *room) startCredits() {
	r.credits = make([]checkpoint.Credit, len(r.seats))
	for seat := range sim.Seat(len(r.seats)) {
		c := checkpoint.Credit{Presence: r.world.Seat(seat).Presence, Since: r.elapsed(), Played: r.elapsed()}
		if c.Presence == sim.Away {
			c.Mark = r.statsOf(seat)
		}
		r.credits[seat] = c
	}
	r.savedCredits = nil
}

func (r *room) creditsJSON() []byte {
	if r.savedCredits == nil {
		r.savedCredits, _ = json.Marshal(r.credits)
	}
	return r.savedCredits
}

// followCredits ends the stints of the seats whose presence has changed.
func (r *room) followCredits() {
	for i := range r.credits {
		if r.credits[i].Presence != r.seats[i].presence {
			r.endStint(sim.Seat(i))
		}
	}
}

// creditNewcomers is called after the step in which the game has heard of them, and may have cleared their stats.
// What a seat has when its new player starts playing is someone else's.
func (r *room) creditNewcomers(notices []sim.Notice) {
	for i := range notices {
		if n := &notices[i]; n.Kind == sim.Joined {
			old := r.credits[n.Seat]
			r.credits[n.Seat] = checkpoint.Credit{Presence: sim.Loading, Since: r.elapsed(), Piloted: old.Piloted}
			r.endStint(n.Seat)
		}
	}
}

func (r *room) endStint(seat sim.Seat) {
	c := &r.credits[seat]
	stats := r.statsOf(seat)
	switch c.Presence {
	case sim.Playing:
		c.Played += r.elapsed() - c.Since
	case sim.Away, sim.Bot:
		c.Piloted += r.elapsed() - c.Since
	}
	if c.Presence != sim.Playing {
		for name, n := range stats {
			if n > c.Mark[name] {
				addUnearned(c, name, n-c.Mark[name])
			}
		}
	}
	c.Presence = r.seats[seat].presence
	c.Since = r.elapsed()
	c.Mark = nil
	if c.Presence != sim.Playing {
		c.Mark = stats
	}
	r.savedCredits = nil
}

func addUnearned(c *checkpoint.Credit, name string, n int64) {
	if c.Unearned == nil {
		c.Unearned = map[string]int64{}
	}
	c.Unearned[name] += n
}

// unearned is the part of a seat's final stats that is not its player's. What the rules' Stats do not tell, such as a
// win, is shared out by the time that each played, to the nearest whole.
func (r *room) unearned(seat sim.Seat, final map[string]int64) map[string]int64 {
	r.endStint(seat)
	c := &r.credits[seat]
	told := r.statsOf(seat)
	for name, n := range final {
		if _, ok := told[name]; !ok && c.Piloted > 0 {
			share := float64(c.Piloted) / float64(c.Piloted+c.Played)
			addUnearned(c, name, int64(float64(n)*share+0.5))
		}
	}
	return c.Unearned
}

func (r *room) statsOf(seat sim.Seat) (stats map[string]int64) {
	r.rules(func() { stats = r.world.Stats(seat) })
	return stats
}
