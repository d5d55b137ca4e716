package replay

import (
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/schema/delta"
	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/host"
)

// View is whose eyes a match is seen through. The zero View has no fog, like a spectator's.
type View struct {
	bySeat, byTeam bool
	index          int
}

// SeatView is what one seat saw and heard.
func SeatView(seat int) View { return View{bySeat: true, index: seat} }

// TeamView is what the seats of a team saw between them, without what only one of them may know.
func TeamView(team int) View { return View{byTeam: true, index: team} }

func (v View) check(h *journal.Header, shape sim.Shape) error {
	if v.bySeat && (v.index < 0 || v.index >= h.Seats) {
		return fmt.Errorf("%w: seat %d; the match has %d seats, counted from 0", ErrNoView, v.index, h.Seats)
	}
	if v.byTeam && (v.index < 0 || v.index >= shape.Teams) {
		return fmt.Errorf("%w: team %d; the match has %d teams, counted from 0", ErrNoView, v.index, shape.Teams)
	}
	return nil
}

// eye follows a world as a View sees it.
type eye struct {
	View
	history *delta.History
	sight   []layout.RowSet
	// seats holds those whose sight and hearing count, as of the latest look.
	seats []sim.Seat
}

func newEye(v View, game *layout.Game, frames int) *eye {
	return &eye{View: v, history: delta.NewHistory(game, 1, frames), sight: []layout.RowSet{game.NewRowSet()}}
}

func (e *eye) findSeats(w *host.World) {
	e.seats = e.seats[:0]
	for seat := range sim.Seat(w.Seats()) {
		if s := w.Seat(seat); e.bySeat && int(seat) == e.index || e.byTeam && int(s.Team) == e.index && s.Presence != sim.Empty {
			e.seats = append(e.seats, seat)
		}
	}
}

// look adds the world's state to the history, and gives the viewer to read it as.
func (e *eye) look(w *host.World) delta.Viewer {
	e.findSeats(w)
	clear(e.sight[0])
	for _, seat := range e.seats {
		for i, bits := range w.Sight()[w.Group(seat)] {
			e.sight[0][i] |= bits
		}
	}
	e.history.Push(w.Now(), w.Packed(), e.sight)
	switch {
	case e.bySeat:
		return delta.Viewer{Seat: int32(e.index), Team: int32(w.Seat(sim.Seat(e.index)).Team)}
	case e.byTeam:
		return delta.Viewer{Seat: -1, Team: int32(e.index)}
	}
	return delta.Spectator()
}

// listen gives each event of the latest tick that the view hears. A message holds only during the call.
func (e *eye) listen(w *host.World, hear func(layout.Message)) {
	e.findSeats(w)
	for i := range w.Events() {
		event := &w.Events()[i]
		if e.View == (View{}) {
			if w.Hears(sim.NoSeat, event) {
				hear(w.Censor(sim.NoSeat, event))
			}
		} else if n := slices.IndexFunc(e.seats, func(s sim.Seat) bool { return w.Hears(s, event) }); n >= 0 && (e.bySeat || event.Shared()) {
			hear(w.Censor(e.seats[n], event))
		}
	}
}
