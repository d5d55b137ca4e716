// Package game is the rules: players race for coins, and the first to the goal wins.
package game

import (
	"embed"
	"fmt"

	"github.com/tickhold/tickhold/sim"
)

//go:embed maps
var maps embed.FS

// Game is what the server, the bots and the tests are given.
var Game = sim.Define(sim.Spec{
	Name:       "coins",
	Version:    "2", // change it whenever the same inputs would give another match
	MaxSeats:   8,
	Sight:      sim.BySeat,
	Maps:       maps,
	DefaultMap: "field",
	Events:     []any{Collected{}, Said{}},
	Commands:   []any{Say{}},
}, New)

// Say is a line of chat from a player.
type Say struct {
	Text string `max:"200"`
}

// Said is that line on its way to everyone.
type Said struct {
	Seat sim.Seat
	Text string `max:"200"`
}

// Collected tells of a coin that was picked up.
type Collected struct {
	By    sim.Ref[Player]
	Worth int32 `net:"1..3"`
}

// Map is what a file in maps holds. The file gives metres, and the rules get millimetres.
type Map struct {
	Size  sim.Milli `json:"size" range:"10..100" required:"true"`
	Coins int       `json:"coins" range:"1..32" required:"true"`
	Goal  int32     `json:"goal" range:"1..100" required:"true"`
}

// Shape tells the engine how fast the game ticks and how many play.
func (m *Map) Shape() sim.Shape { return sim.Shape{TickRate: 20, Seats: 4} }

// Player is a row of the state. Its tags give each field's range, and who sees it.
type Player struct {
	sim.Row
	Pos   sim.Vec2 `net:"0..100000,lerp"`
	Score int32    `net:"0..100"`
	Tired int32    `net:"0..60,owner"`
	// Trail is 16 ticks, more than the oldest stamp that the server trusts.
	Trail [16]sim.Vec2 `net:"server"`
}

// Coin is picked up by touch.
type Coin struct {
	sim.Row
	Pos   sim.Vec2 `net:"0..100000,lerp"`
	Worth int32    `net:"1..3"`
}

// State is everything that changes. The engine sends, hashes, journals and restores it.
type State struct {
	Best    int32             `net:"0..100"`
	Players sim.Table[Player] `max:"8"`
	Coins   sim.Table[Coin]   `max:"64"`
}

// String is the line that the server shows for a room.
func (s *State) String() string { return fmt.Sprintf("the best score is %d", s.Best) }

// Input is what a player does in one tick. A hold field is repeated when an input is lost.
type Input struct {
	Move   sim.Vec2 `net:"-1000..1000,hold"`
	Sprint bool     `net:"hold"`
	Zap    sim.Vec2 `net:"-1000..1000"`
}

// In millimetres.
const (
	stride = 250
	touch  = 800
)

// Rules holds only what never changes.
type Rules struct {
	m     *Map
	walls *sim.Walls
}

// New sets a room up.
func New(setup sim.Setup, m *Map, s *State) (*Rules, error) {
	size := int32(m.Size)
	for seat := range sim.Seat(setup.Seats) {
		p := s.Players.Spawn()
		p.Owner, p.Pos = seat, sim.Vec2{X: size * int32(seat+1) / int32(setup.Seats+1), Y: size / 2}
		sim.Restart(p.Trail[:], p.Pos)
	}
	return &Rules{m, sim.NewWalls(sim.Vec2{X: size, Y: size}, nil)}, nil
}

// Step plays one tick.
func (r *Rules) Step(t *sim.Tick, s *State, in []Input) {
	for seat, say := range sim.Commands[Say](t) {
		sim.Emit(t, sim.ToAll(), Said{seat, say.Text})
	}
	if t.Count(sim.Loading) > 0 {
		return
	}
	t.SetPhase(sim.Active)
	r.scatter(t, s)
	for p := range s.Players.All() {
		r.Move(p, in[p.Owner])
		r.collect(t, s, p)
		sim.Remember(p.Trail[:], t.Now(), p.Pos)
	}
	for p := range s.Players.All() {
		if aim := in[p.Owner].Zap; aim != (sim.Vec2{}) && p.Tired == 0 {
			zap(t, s, p, aim)
		}
	}
	if s.Best >= r.m.Goal {
		t.End(result(s))
	}
}

// Move is the part of Step that clients predict.
func (r *Rules) Move(p *Player, in Input) {
	speed := int64(stride)
	if in.Sprint && p.Tired <= 57 {
		speed, p.Tired = 2*stride, p.Tired+3
	} else if !in.Sprint {
		p.Tired = max(p.Tired-1, 0)
	}
	p.Pos = r.walls.Slide(p.Pos, in.Move.Limit(1000).Scale(speed, 1000), 0)
}

func (r *Rules) scatter(t *sim.Tick, s *State) {
	random := t.Rand(0)
	for s.Coins.Len() < r.m.Coins {
		coin := s.Coins.Spawn()
		coin.Pos = sim.Vec2{X: random.Below(int32(r.m.Size)), Y: random.Below(int32(r.m.Size))}
		coin.Worth = random.Between(1, 3)
	}
}

func (r *Rules) collect(t *sim.Tick, s *State, p *Player) {
	for coin := range s.Coins.All() {
		if p.Score < r.m.Goal && coin.Pos.Within(p.Pos, touch) {
			s.Coins.Remove(coin)
			sim.Emit(t, sim.ToSeeing(&coin.Row), Collected{s.Players.Ref(p), coin.Worth})
			p.Score = min(p.Score+coin.Worth, r.m.Goal)
			s.Best = max(s.Best, p.Score)
		}
	}
}

func zap(t *sim.Tick, s *State, by *Player, aim sim.Vec2) {
	by.Tired = 20
	end := by.Pos.Add(aim.Scale(100, 1).WithLen(10_000))
	for target := range s.Players.All() {
		seen := sim.Rewind(target.Trail[:], t.Now(), t.Stamp(by.Owner).Seen)
		if _, hit := sim.Sweep(by.Pos, end, seen, 500); hit && target != by {
			target.Score = max(target.Score-1, 0)
		}
	}
}

func result(s *State) sim.Result {
	out := sim.Result{Winner: sim.NoTeam, Reason: "goal"}
	for p := range s.Players.All() {
		seat := sim.SeatResult{Seat: p.Owner, Rank: 1, Stats: map[string]int64{"coins": int64(p.Score)}}
		for other := range s.Players.All() {
			if other.Score > p.Score {
				seat.Rank++
			}
		}
		out.Seats = append(out.Seats, seat)
	}
	return out
}

// Visible says which rows a viewer is sent.
func (r *Rules) Visible(s *State, viewer sim.Viewer, out *sim.RowSet) {
	const sight = 12_000
	eye := s.Players.Owned(viewer.Seat).Pos
	for p := range s.Players.All() {
		if p.Pos.Within(eye, sight) {
			out.Add(&p.Row)
		}
	}
	for coin := range s.Coins.All() {
		if coin.Pos.Within(eye, sight) {
			out.Add(&coin.Row)
		}
	}
}
