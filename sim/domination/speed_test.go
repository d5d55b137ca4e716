package domination

import (
	"testing"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/host"
)

// bots is a room whose autopilots read the whole state, so that a tick costs the game alone.
type bots struct {
	world   *host.World
	turn    *host.Turn
	replica *host.Replica
	s       *State
	rules   *Rules
	input   Input
}

func newBots(t testing.TB, content *sim.Content, seats int, seed uint64) *bots {
	t.Helper()
	setup := sim.Setup{Seed: seed, Seats: seats}
	for seat := range sim.Seat(seats) {
		setup.Roster = append(setup.Roster, sim.Player{Seat: seat, Team: content.Shape().TeamOf(seat), Bot: true})
	}
	world, err := host.NewWorld(content, setup)
	if err != nil {
		t.Fatal(err)
	}
	replica, err := host.NewReplica(content, setup, Game.Layout())
	if err != nil {
		t.Fatal(err)
	}
	return &bots{
		world: world, turn: world.NewTurn(), replica: replica, s: world.State().(*State), rules: &Rules{m: content.Map().(*Map)},
	}
}

func (b *bots) steer() {
	for p := range b.s.Players.All() {
		b.input = b.rules.Autopilot(b.s, sim.Pilot{Seat: p.Owner, Team: p.Team, Now: b.world.Now()})
		_ = b.replica.Input(b.turn.Input(p.Owner), &b.input)
	}
}

func (b *bots) play(ticks int) {
	for ; ticks > 0 && b.world.Room().Phase < sim.End; ticks-- {
		b.steer()
		b.world.Step(b.turn)
	}
}

func hotPoint(t testing.TB) *bots {
	content, err := Game.Load("hotpoint")
	if err != nil {
		t.Fatal(err)
	}
	b := newBots(t, content, MaxPlayers, 1)
	b.play(600)
	return b
}

func TestATickAndTheAutopilotAllocateNothing(t *testing.T) {
	b := hotPoint(t)
	same(t, "allocations in 1000 ticks", testing.AllocsPerRun(1, func() { b.play(1000) }), 0)
}

// BenchmarkSixteenOnOnePoint times a tick of the rules, with sight for each seat and the world's hash.
func BenchmarkSixteenOnOnePoint(b *testing.B) {
	const stretch = 2000
	room := hotPoint(b)
	start, state := room.world.Now(), append([]uint32(nil), room.world.Packed()...)
	var inputs [stretch][]uint32
	for i := range inputs {
		room.play(1)
		inputs[i] = append(inputs[i], room.turn.Inputs...)
	}
	for i := 0; b.Loop(); i = (i + 1) % stretch {
		if i == 0 {
			if err := room.world.Restore(start, state); err != nil {
				b.Fatal(err)
			}
		}
		room.turn.Inputs = inputs[i]
		room.world.Step(room.turn)
		room.world.Hash()
	}
}
