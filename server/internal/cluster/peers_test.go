package cluster

import (
	"encoding/json"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

const lease = 4 * time.Second

func hearing(beats ...heartbeat) *peers {
	p := &peers{lease: lease, all: map[string]*peer{}}
	for _, h := range beats {
		p.tell(h)
	}
	return p
}

func (p *peers) tell(h heartbeat) {
	if h.Shards = max(h.Shards, 1); h.Rules == nil {
		h.Rules = map[string]string{"drift": "1"}
	}
	data, _ := json.Marshal(h)
	p.hear(data, time.Now())
}

func ids(beats []heartbeat) (all []string) {
	for _, h := range beats {
		all = append(all, h.ID)
	}
	return all
}

func TestRoomsGoToTheNearestRegionAndThenToTheLeastLoad(t *testing.T) {
	p := hearing(
		heartbeat{ID: "far", Region: "west"},
		heartbeat{ID: "busy", Region: "east", Busy: 0.6},
		heartbeat{ID: "calm", Region: "east", Busy: 0.2},
		heartbeat{ID: "unnamed"},
		heartbeat{ID: "full", Region: "east", Full: true},
		heartbeat{ID: "draining", Region: "east", Draining: true},
		heartbeat{ID: "newer", Region: "east", Rules: map[string]string{"drift": "2"}},
	)
	got := ids(p.rank(wish{game: "drift", rules: "1", protocol: 1, pings: map[string]int{"east": 20, "west": 90}}))
	if want := []string{"calm", "busy", "far", "unnamed"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRoomsPlacedBetweenTwoHeartbeatsAreSharedByCores(t *testing.T) {
	p, got := hearing(heartbeat{ID: "small", Shards: 1}, heartbeat{ID: "large", Shards: 3}), map[string]int{}
	for range 40 {
		to := p.rank(wish{game: "drift", rules: "1", protocol: 1})[0].ID
		p.placed(to)
		got[to]++
	}
	if got["small"] != 10 || got["large"] != 30 {
		t.Errorf("got %v, want 10 and 30", got)
	}
}

func TestARepeatedHeartbeatDoesNotRenewALease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := heartbeat{ID: "a", Uptime: time.Minute}, heartbeat{ID: "b", Uptime: time.Second}
		p := hearing(a, b)
		time.Sleep(lease - time.Second)
		b.Uptime *= 2
		p.tell(a)
		p.tell(b)
		if p.eldest() != "a" {
			t.Errorf("within its lease a is not the eldest, but %q", p.eldest())
		}
		time.Sleep(2 * time.Second)
		if live := ids(p.live()); !slices.Equal(live, []string{"b"}) || p.eldest() != "b" {
			t.Errorf("%v are live, and %q is the eldest", live, p.eldest())
		}
	})
}

func TestAfterItsOwnOutageANodeJudgesNoOneForALease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := hearing()
		beat := func(times int) {
			for range times {
				time.Sleep(lease / 4)
				p.renew(time.Now())
			}
		}
		if beat(6); !p.sure() {
			t.Error("it is unsure after a lease of steady heartbeats")
		}
		if time.Sleep(lease); p.sure() {
			t.Error("it is sure while its own heartbeats fail")
		}
		if beat(5); p.sure() {
			t.Error("it is sure before the others have had a whole lease")
		}
		if beat(1); !p.sure() {
			t.Error("it stays unsure")
		}
	})
}

func FuzzHeartbeat(f *testing.F) {
	f.Add([]byte(`{"id":"a","rules":{"drift":"1"},"shards":2,"rooms":3,"busy":0.5}`))
	f.Add([]byte(`{"id":"a","rules":{"drift":"1"},"shards":0}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p := hearing()
		p.hear(data, time.Now())
		for _, h := range p.rank(wish{game: "drift", rules: "1", protocol: 1}) {
			if h.ID == "" || h.Shards < 1 {
				t.Errorf("a room would go to %+v", h)
			}
		}
	})
}
