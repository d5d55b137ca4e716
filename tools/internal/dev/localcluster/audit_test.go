//go:build unix && cluster

package main

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/tools/client"
)

func key(room string) string { return base64.RawURLEncoding.EncodeToString([]byte(room)) }

func (f *fleet) bucket(name string) jetstream.KeyValue {
	bucket, err := f.jetStream().KeyValue(f.Context(), name)
	f.must(err)
	return bucket
}

func (f *fleet) entry(room string) (fields map[string]any) {
	kv, err := f.bucket("tickhold1_rooms").Get(f.Context(), key(room))
	f.must(err)
	f.must(json.Unmarshal(kv.Value(), &fields))
	return fields
}

func TestRoomsThatAreLiveOnNoNodeAreFoundResumedAndCounted(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	first := f.add("TICKHOLD_LIMITS_ROOMS=2")
	f.open(2, "50m")
	other := f.grow()
	f.open(1, "50m")
	first.signal(syscall.SIGKILL)
	// One entry names a node that never took the room, and two are lost, one of them while its room runs.
	rooms, astray := f.bucket("tickhold1_rooms"), f.entry(f.rooms[0])
	astray["node"] = f.entry(f.rooms[2])["node"]
	data, _ := json.Marshal(astray)
	_, err := rooms.Put(t.Context(), key(f.rooms[0]), data)
	f.must(errors.Join(err, rooms.Purge(t.Context(), key(f.rooms[1])), rooms.Purge(t.Context(), key(f.rooms[2]))))
	f.await("all three are found", 40*time.Second, func() bool { return f.metric(other, "cluster_stranded_rooms_total") == 3 })
	f.playOn(20 * time.Second)
	f.checkEvents()
	if f.hosts(other) != 3 || f.entry(f.rooms[2])["node"] != astray["node"] || f.players[4].recovered > 0 {
		t.Errorf("the node has %d rooms, and the one that ran was restored %d times", f.hosts(other), f.players[4].recovered)
	}
}

func TestRoomThatNoNodeCanRunIsParkedUntilOneCan(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	n := f.add()
	f.open(2, "50m")
	for range 2 {
		f.while(func() error { _, err := f.addNode(program("tickhold")); return err })
	}
	n.signal(syscall.SIGKILL)
	f.await("both are parked for want of their rules", 20*time.Second, func() bool { return f.metric(f.nodes[1], "parked_matches") == 2 })
	for _, lobby := range f.nodes[1:] {
		var err error
		f.while(func() error {
			err = (&client.Lobby{URL: lobby.url}).Call(t.Context(), "POST", "/studio/rooms/"+f.rooms[0]+"/seats", api.Entrant{Account: "p0"}, new(api.Seat))
			return nil
		})
		if refusal, ok := errors.AsType[*api.Error](err); !ok || refusal.Code != api.Parked {
			t.Errorf("a player is told %v", err)
		}
	}
	small := f.grow("TICKHOLD_LIMITS_ROOMS=1")
	f.await("one fits", 20*time.Second, func() bool { return f.hosts(small) == 1 && f.total("parked_matches") == 1 })
	f.grow()
	f.await("the players are back", 30*time.Second, f.moved(1))
	f.await("none is parked", 10*time.Second, func() bool { return f.total("parked_matches") == 0 })
	f.checkEvents()
}

// impostor sends heartbeats with some fields added to those of the first version, and counts the rooms offered to it.
func (f *fleet) impostor(id, rules, fields string, offers *atomic.Int32) {
	js := f.jetStream()
	_, err := js.Conn().Subscribe("tickhold1.node."+id+".adopt", func(*nats.Msg) { offers.Add(1) })
	f.must(err)
	beat := func(uptime int) {
		text := fmt.Sprintf(`{"id":%q,"uptime":%d,"rules":{"drift":%q},"shards":1%s}`, id, uptime, rules, fields)
		_ = js.Conn().Publish("$KV.tickhold1_nodes."+id, []byte(text)) // the test may have ended
	}
	beat(0)
	go func() {
		for uptime := 1; f.Context().Err() == nil; uptime++ {
			beat(uptime)
			time.Sleep(100 * time.Millisecond)
		}
	}()
}

func TestRoomStaysAwayFromNodesThatCannotReadItOrWouldRefuseItsPlayers(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	n := f.add()
	f.open(1, "4s")
	var offers atomic.Int32
	rules := f.players[0].Match().Rules
	if f.entry(f.rooms[0])["rules"] == rules {
		t.Error("a node of the first version would rehome the room to its like")
	}
	f.impostor("0-old", rules, "", &offers)
	f.impostor("0-other", rules, `,"protocol":99,"checkpoint":99`, &offers)
	f.await("it hears of them", 10*time.Second, func() bool { return f.metric(n, "cluster_nodes") == 3 })
	n.signal(syscall.SIGTERM)
	f.finish()
	f.await("it exits", 10*time.Second, func() bool { return !n.running() })
	if offers.Load() > 0 || f.players[0].epoch != 1 {
		t.Errorf("the room was offered %d times, and came to epoch %d", offers.Load(), f.players[0].epoch)
	}
}

func TestAtTheAccountsCapOldReplaysGoFirstAndResultsDoNotWait(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.natsURL = f.otherNATS("accounts: {game: {jetstream: {max_file: 1MB}, users: [{user: node, password: secret}]}}\nno_auth_user: node\n").url
	n := f.add()
	f.open(1, "2s")
	f.finish()
	f.audit(n)
	old := f.rooms[0]
	f.rooms = nil
	f.open(1, "5s")

	js := f.jetStream()
	_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "filler"})
	f.must(err)
	fill := func() {
		for size := 64 << 10; size > 0; {
			if _, err := js.Publish(t.Context(), "filler", make([]byte, size)); err != nil {
				size /= 4
			}
		}
	}
	f.await("the result is stored", 30*time.Second, func() bool {
		fill()
		body, _ := f.get(n.url + "/studio/matches/" + f.rooms[0])
		return strings.Contains(string(body), `"finished"`)
	})
	body, _ := f.get(n.url + "/studio/matches/" + old)
	if f.metric(n, "cluster_unshipped_bytes") == 0 || f.metric(n, "cluster_refused_writes_total") == 0 ||
		f.metric(n, "cluster_evicted_replays_total") == 0 || strings.Contains(string(body), `"replay":true`) {
		t.Errorf("NATS was not full, or the old match is still %s", body)
	}
	f.must(js.DeleteStream(t.Context(), "filler"))
	f.await("the journal follows", 20*time.Second, func() bool { return f.metric(n, "cluster_unshipped_bytes") == 0 })
	f.audit(n)
}
