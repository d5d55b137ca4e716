package play

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickhold/tickhold/bench/internal/rival"
	"github.com/tickhold/tickhold/transport/link"
)

func gotLine(conn int, message []byte) rival.Line {
	return rival.Line{Verb: rival.Got, Number: conn, Message: message, At: time.Now()}
}

// refereeOfOne has a player whom the server knows as 7, on a link that has carried 100 bytes each way.
func refereeOfOne(t *testing.T) (*referee, *contestant) {
	r := newReferee(&network{start: time.Now(), end: time.Now().Add(time.Hour)})
	counts := link.Counts{Bytes: 100}
	p := &contestant{link: &access{stats: func() link.Stats { return link.Stats{Up: counts, Down: counts} }}}
	p.group = new(traffic)
	r.players = append(r.players, p)
	if err := r.hear(gotLine(7, r.issue(p, flowHello, 8)), true); err != nil {
		t.Fatal(err)
	}
	return r, p
}

func TestTheRefereeTimesMessagesByItsOwnClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, p := refereeOfOne(t)
		down := r.issue(p, flowDown, 8)
		r.issue(p, flowDown, 8)
		r.issue(p, flowReliable, 8)
		time.Sleep(70 * time.Millisecond)
		for _, l := range []rival.Line{gotLine(0, down), gotLine(0, down), {Verb: rival.Closed}} {
			if err := r.hear(l, false); err != nil {
				t.Fatal(err)
			}
		}
		time.Sleep(time.Second)
		p.giveUp(time.Now())
		v := p.group.values()
		if v["down_delay_ms_p50"] != 70 || v["down_lost_pct"] != 50 || v["reliable_delay_ms_p99"] != 1070 || v["errors"] != 1 {
			t.Errorf("got %v", v)
		}
		if err := r.audit(); err != nil {
			t.Error(err)
		}
	})
}

func TestTheRefereeCatchesFalseReports(t *testing.T) {
	for _, want := range []string{"never sent", "side that sent", "another player's", "twice", "out of order", "more bytes"} {
		r, p := refereeOfOne(t)
		first := r.issue(p, flowReliable, 8)
		second := r.issue(p, flowReliable, 93)
		lines := map[string][]rival.Line{
			"never sent":       {gotLine(0, first[1:])},
			"side that sent":   {gotLine(0, r.issue(p, flowUp, 8))},
			"another player's": {gotLine(1, first)},
			"twice":            {gotLine(0, first), gotLine(0, first)},
			"out of order":     {gotLine(0, second)},
			"more bytes":       {gotLine(0, first), gotLine(0, second)},
		}[want]
		var err error
		for _, l := range lines {
			err = r.hear(l, false)
		}
		if err == nil {
			err = r.audit()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
