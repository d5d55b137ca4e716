package recorder

import (
	"strconv"
	"testing"
	"time"

	"github.com/tickhold/tickhold/schema/delta"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/domination"
	"github.com/tickhold/tickhold/sim/host"
	"github.com/tickhold/tickhold/sim/moba"
)

// table is a match of autopilots whose stamps vary as players' do. Many recorders can follow the one match.
type table struct {
	world   *host.World
	turn    *host.Turn
	replica *host.Replica
	history *delta.History
	store   *Store
	rooms   []*Recorder
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTable(t testing.TB, game *sim.Game, mapName string, rooms int) *table {
	content, err := game.Load(mapName)
	check(t, err)
	setup, m := sim.Setup{Seed: 1, Seats: content.Shape().Seats}, new(table)
	for seat := range sim.Seat(setup.Seats) {
		setup.Roster = append(setup.Roster, sim.Player{Seat: seat, Team: content.Shape().TeamOf(seat), Bot: true})
	}
	m.world, err = host.NewWorld(content, setup)
	check(t, err)
	m.replica, err = host.NewReplica(content, setup, game.Layout())
	check(t, err)
	m.turn, m.history = m.world.NewTurn(), delta.NewHistory(game.Layout(), len(m.world.Sight()), 2)
	m.store, err = Open(t.TempDir(), Options{Flush: time.Hour, Sync: time.Hour})
	check(t, err)
	t.Cleanup(func() { check(t, m.store.Close()) })
	for i := range rooms {
		r, err := m.store.Create(strconv.Itoa(i), content, setup)
		check(t, err)
		r.Keyframe(m.world, 1, nil)
		m.rooms = append(m.rooms, r)
	}
	check(t, m.store.pass(false))
	return m
}

func (m *table) step() {
	w := m.world
	view, random := w.Content().Game().Layout().NewView(), sim.NewRand(1, w.Now(), 0)
	m.history.Push(w.Now(), w.Packed(), w.Sight())
	for seat := range sim.Seat(w.Seats()) {
		m.history.View(w.Now(), delta.Viewer{Group: w.Group(seat), Seat: int32(seat), Team: int32(w.Seat(seat).Team)}, view)
		m.replica.Load(view)
		_, _ = m.replica.Autopilot(m.turn.Input(seat), seat, false, 1, new(uint32))
		m.turn.Stamps[seat] = sim.Stamp{Made: sim.Age(random.Between(300, 500)), Seen: sim.Age(random.Between(1200, 1400)), RTT: 100}
	}
	w.Step(m.turn)
}

// record is all the work of one tick for every room, the writer's included, at the default intervals.
func (m *table) record(t testing.TB, tick int) {
	rate := m.world.Content().Shape().TickRate
	for _, r := range m.rooms {
		if r.Tick(m.world, m.turn); tick%(2*rate) == 0 {
			r.Keyframe(m.world, 1, nil)
		}
	}
	if tick%(rate*8/10) == 0 {
		check(t, m.store.pass(false))
	}
}

// nowhere leaves out the folder, which allocates to open a file for each write.
type nowhere struct{ Sink }

func (nowhere) Write(string, int64, []byte) error { return nil }

func TestRecordingAllocatesNothingAndKeepsLittle(t *testing.T) {
	m := newTable(t, moba.Game, "stress", 1)
	m.store.pen <- struct{}{}
	m.store.sink = nowhere{m.store.sink}
	<-m.store.pen
	for tick := range 800 {
		m.step()
		m.record(t, tick)
	}
	r := m.rooms[0]
	allocations := testing.AllocsPerRun(5, func() {
		for tick := range 80 {
			m.record(t, tick)
		}
	})
	if held := cap(r.spare) + cap(r.buffer.Take(nil)); allocations > 0 || held > 64<<10 {
		t.Errorf("%v allocations in 80 ticks, and %d bytes held", allocations, held)
	}
}

// BenchmarkRoomTick times the shard's and the writer's work together, on real files, less the sync.
func BenchmarkRoomTick(b *testing.B) {
	for game, mapName := range map[*sim.Game]string{moba.Game: "stress", domination.Game: ""} {
		b.Run(game.Name(), func(b *testing.B) {
			const rooms, ticks = 300, 1200
			var spent time.Duration
			var written float64
			for b.Loop() {
				m := newTable(b, game, mapName, rooms)
				for range ticks / 2 {
					m.step()
				}
				for tick := 1; tick <= ticks; tick++ {
					m.step()
					began := time.Now()
					m.record(b, tick)
					spent += time.Since(began)
				}
				written = float64(m.rooms[0].size) * float64(60*m.world.Content().Shape().TickRate) / ticks
			}
			b.ReportMetric(float64(spent)/float64(b.N*rooms*ticks), "ns/room-tick")
			b.ReportMetric(written, "bytes/minute")
		})
	}
}
