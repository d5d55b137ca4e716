//go:build unix && cluster

package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/internal/dev/stored"
)

const storedV1 = "../stored/testdata/v1/"

// restore gives the fleet the NATS store and the database that a node of the release left.
func (f *fleet) restore() {
	f.nats.stop(syscall.SIGTERM)
	store := f.nats.servers[0].store
	f.must(os.RemoveAll(store))
	f.must(stored.Unpack(storedV1+"nats.zip", store))
	f.must(f.nats.start())
	dump, err := os.ReadFile(storedV1 + "cluster.sql")
	f.must(err)
	db, err := pgx.Connect(f.Context(), f.database)
	f.must(err)
	defer db.Close(f.Context())
	_, err = db.Exec(f.Context(), string(dump))
	f.must(err)
}

// The clock is real here, so the store was captured with no age limit, and the test uses no token of that day.
func TestANewNodeOpensTheNATSStoreAndDatabaseOfTheRelease(t *testing.T) {
	f := newFleet(t)
	facts, err := stored.ReadFacts(storedV1 + "cluster.json")
	f.must(err)
	f.restore()
	n, err := f.addNode(program("tickhold"), "TICKHOLD_JOURNAL_KEEP=0s")
	f.must(err)
	f.await("both live matches resume", 30*time.Second, func() bool {
		return f.metric(n, `rooms{game="moba"}`) == 1 && f.metric(n, `rooms{game="domination"}`) == 1
	})
	heard := make([]stored.Return, len(facts.Players))
	for i, p := range facts.Players {
		seat, err := client.LoadSeat(p.Seat)
		f.must(err)
		seat.Server = f.url
		entrant := api.Entrant{Account: p.Account.ID}
		f.must(f.lobby.Call(f.Context(), "POST", "/studio/rooms/"+seat.Room+"/seats", entrant, &seat.Seat))
		c, err := client.Connect(seat, client.Config{Hooks: heard[i].Hooks()})
		f.must(err)
		f.players = append(f.players, &player{Client: c, account: p.Account.Name})
	}
	f.await("the matches go on", 20*time.Second, f.each(func(p *player) bool {
		restored := facts.Players[slices.Index(f.players, p)].Return.Tick
		return p.Status() == client.Playing && p.View().Tick > restored+tickRate
	}))
	for i, p := range facts.Players {
		if len(heard[i].Queued) == 0 || !reflect.DeepEqual(heard[i], p.Return) {
			t.Errorf("%s heard\n%+v\nand from the release\n%+v", p.Account.Name, heard[i], p.Return)
		}
		var account api.Account
		var match api.Match
		f.must(f.lobby.Call(f.Context(), "GET", "/studio/accounts/"+p.Account.ID, nil, &account))
		f.must(f.lobby.Call(f.Context(), "GET", "/studio/matches/"+p.Ended.ID, nil, &match))
		if got, want := stored.Standing(account, match), stored.Standing(p.Account, p.Ended); got != want {
			t.Errorf("got\n%s\nwhere the release said\n%s", got, want)
		}
		journal, status := f.get(n.url + "/studio/replays/" + p.Ended.ID)
		if status != http.StatusOK || fmt.Sprintf("%x", sha256.Sum256(journal)) != p.Replay {
			t.Errorf("the replay of %s has the status %d, and starts with %.100q", p.Ended.ID, status, journal)
		}
	}
}
