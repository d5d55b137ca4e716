//go:build unix && cluster

package main

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/tools/client"
)

// crowded gives a fleet whose first node has all the rooms, and two more that have none.
func crowded(t *testing.T, servers, rooms int, length string) *fleet {
	f := newFleetOn(t, servers)
	f.add()
	f.open(rooms, length)
	f.grow()
	f.grow()
	return f
}

func (f *fleet) moved(times int) func() bool {
	return f.each(func(p *player) bool { return p.recovered >= times && p.Status() == client.Playing })
}

func TestRollingDeployLosesNoTickOrEvent(t *testing.T) {
	f := crowded(t, 1, 20, "16s")
	f.nodes[0].signal(syscall.SIGTERM)
	f.await("the rooms move", 10*time.Second, f.moved(1))
	f.await("the drained node exits", 10*time.Second, func() bool { return !f.nodes[0].running() })
	if a, b := f.hosts(f.nodes[1]), f.hosts(f.nodes[2]); a+b != 20 || min(a, b) < 5 || !f.nodes[0].cmd.ProcessState.Success() {
		t.Errorf("the others have %d and %d rooms, and the node ended with %v", a, b, f.nodes[0].cmd.ProcessState)
	}
	f.while(f.nodes[0].start)
	f.while(func() error {
		r, err := http.Post(f.nodes[1].admin+"/api/finish", "", nil)
		if err == nil {
			err = r.Body.Close()
		}
		return err
	})
	f.await("the operator's call drains the second", 10*time.Second, func() bool { return !f.nodes[1].running() })
	f.finish()
	frozen, lost := f.worst()
	if t.Logf("frozen for at most %v; %d ticks lost", frozen, lost); lost > 0 || frozen >= time.Second {
		t.Fail()
	}
	f.audit(f.nodes[0])
}

func TestRoomsOfAKilledNodeGoOnElsewhere(t *testing.T) {
	f := crowded(t, 3, 20, "12s")
	f.nodes[0].signal(syscall.SIGKILL)
	took := f.await("the players are back", 10*time.Second, f.moved(1))
	f.finish()
	_, lost := f.worst()
	if t.Logf("back after %v; at most %d ticks lost", took, lost); lost > tickRate {
		t.Fail()
	}
	f.audit(f.nodes[2])
}

func TestNodeThatWasStoppedPastItsLeaseGivesUpItsRooms(t *testing.T) {
	f := crowded(t, 3, 5, "10s")
	f.nodes[0].signal(syscall.SIGSTOP)
	f.await("the players are back", 15*time.Second, f.moved(1))
	f.nodes[0].signal(syscall.SIGCONT)
	f.await("it gives the rooms up", 10*time.Second, func() bool { return f.hosts(f.nodes[0]) == 0 })
	if taken := f.metric(f.nodes[0], `cluster_moves_total{kind="taken"}`); taken != 5 {
		t.Errorf("it found %v rooms taken", taken)
	}
	f.finish()
	f.audit(f.nodes[0])
	for _, p := range f.players {
		if p.recovered != 1 || p.epoch != 2 {
			t.Errorf("%s was restored %d times, to epoch %d", p.account, p.recovered, p.epoch)
		}
	}
}

func TestNodeThatIsCutOffFromNATSSendsItsPlayersOnOnceItHearsAgain(t *testing.T) {
	f := newFleet(t)
	direct, cable := f.natsURL, f.cableTo(strings.TrimPrefix(f.natsURL, "nats://"))
	f.natsURL = "nats://" + cable.Addr().String()
	cut := f.add()
	f.natsURL = direct
	f.open(2, "10s")
	other := f.grow()
	cable.pulled.Lock()
	mend := sync.OnceFunc(cable.pulled.Unlock)
	defer mend()
	f.await("the other node takes the rooms", 15*time.Second, func() bool { return f.hosts(other) == 2 })
	mend()
	f.await("the players follow", 10*time.Second, f.moved(1))
	f.finish()
	if taken := f.metric(cut, `cluster_moves_total{kind="taken"}`); taken != 2 {
		t.Errorf("it found %v rooms taken", taken)
	}
	f.audit(cut)
}

func TestRoomsOfTheLastNodeGoOnOnTheNextToStart(t *testing.T) {
	f := newFleet(t)
	last := f.add()
	f.open(2, "4s")
	f.while(func() error { last.stop(syscall.SIGTERM); return nil })
	next := f.grow()
	f.await("the players are back", 15*time.Second, f.moved(1))
	f.finish()
	if _, lost := f.worst(); lost > 0 || !last.cmd.ProcessState.Success() {
		t.Errorf("%d ticks were lost, and the node ended with %v", lost, last.cmd.ProcessState)
	}
	f.audit(next)
}

func (f *fleet) refusal(n *node) (refusal *api.Error) {
	f.while(func() error {
		_, _, err := (&client.Lobby{URL: n.url}).Open(f.Context(), api.NewRoom{Bots: true})
		if !errors.As(err, &refusal) {
			return errors.Join(errors.New("a room was not refused"), err)
		}
		return nil
	})
	return refusal
}

func TestMatchesOutlastNATSAndPostgreSQLAndTheirResultsWait(t *testing.T) {
	f := newFleet(t)
	f.add()
	f.add()
	f.add()
	f.open(6, "20s")
	f.while(func() error { f.nats.stop(syscall.SIGKILL); return nil })
	f.run(5 * time.Second)
	if r := f.refusal(f.nodes[1]); r.Code != api.Unavailable || !strings.Contains(r.Message, "NATS") {
		t.Errorf("without NATS the lobby says %v", r)
	}
	f.while(f.nats.start)
	f.while(func() error { f.postgres.stop(syscall.SIGINT); return nil })
	f.await("NATS is back", 10*time.Second, func() bool { return f.metric(f.nodes[1], "cluster_nodes") == 3 })
	if r := f.refusal(f.nodes[1]); r.Code != api.Unavailable || !strings.Contains(r.Message, "database") {
		t.Errorf("without PostgreSQL the lobby says %v", r)
	}
	// Long enough for leases to be judged again. The matches then end with both away.
	f.run(6 * time.Second)
	f.while(func() error { f.nats.stop(syscall.SIGTERM); return nil })
	f.finish()
	for _, p := range f.players {
		if s := p.Stats(); p.epoch != 1 || s.Recoveries > 0 {
			t.Errorf("%s is in epoch %d after %d recoveries", p.account, p.epoch, s.Recoveries)
		}
	}
	// One node's results are then on its disk alone.
	f.run(200 * time.Millisecond)
	f.nodes[0].stop(syscall.SIGKILL)
	f.while(f.postgres.start)
	f.while(f.nats.start)
	f.while(f.nodes[0].start)
	f.audit(f.nodes[2])
}

func TestRoomFinishesWhereItIsWhenNoOtherNodeHasItsRules(t *testing.T) {
	f := newFleet(t)
	old := f.add()
	f.open(1, "5s")
	f.while(func() error { _, err := f.addNode(program("tickhold")); return err })
	old.signal(syscall.SIGTERM)
	f.finish()
	f.await("it exits", 10*time.Second, func() bool { return !old.running() })
	if body, _ := f.get(f.nodes[1].url + "/studio/matches/" + f.rooms[0]); f.players[0].epoch != 1 || !strings.Contains(string(body), `"finished"`) {
		t.Errorf("the room came to epoch %d, and its match is %s", f.players[0].epoch, body)
	}
}

func TestPlayersOfTwoLobbiesMeetInTheirNearestRegionUntilTheFleetIsFull(t *testing.T) {
	f := newFleet(t)
	west, east := f.add("TICKHOLD_CLUSTER_REGION=west", "TICKHOLD_LIMITS_ROOMS=1"), f.add("TICKHOLD_CLUSTER_REGION=east", "TICKHOLD_LIMITS_ROOMS=1")
	if pings, err := f.lobby.Pings(t.Context()); err != nil || len(pings) != 2 {
		t.Fatalf("the pings are %v, %v", pings, err)
	}
	seats := make(chan client.Seat, 2)
	for n, pings := range map[*node]map[string]int{west: {"west": 10, "east": 60}, east: {"west": 90, "east": 20}} {
		go func() {
			seat, err := (&client.Lobby{URL: n.url}).Queue(t.Context(), api.Queue{Players: 2, Bots: api.BotsLater, Pings: pings}, nil)
			if seats <- seat; err != nil {
				t.Error(err)
			}
		}()
	}
	if a, b := <-seats, <-seats; a.Room != b.Room || a.Seat.Seat == b.Seat.Seat || f.hosts(east) != 1 || f.hosts(west) != 0 {
		t.Fatalf("they are in %s and %s; the east has %d rooms", a.Room, b.Room, f.hosts(east))
	}
	_, _, err := f.lobby.Open(t.Context(), api.NewRoom{Bots: true, Pings: map[string]int{"east": 1}})
	f.must(err)
	r, err := http.Post(west.url+"/studio/rooms", "application/json", strings.NewReader("{}"))
	f.must(err)
	if r.Body.Close(); f.hosts(west) != 1 || r.StatusCode != http.StatusServiceUnavailable || r.Header.Get("Retry-After") == "" {
		t.Errorf("a full fleet answers %s, with Retry-After %q", r.Status, r.Header.Get("Retry-After"))
	}
}
