package store

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/server/api"
)

var historySize = flag.Int("history.matches", 20_000, "matches that are kept while pages are read")

// pastMatch is the nth that fillHistory makes. All that a filter can ask for is rare or old, so that a query which
// looks for it among the rest has far to go.
type pastMatch int

func (n pastMatch) id() string { return fmt.Sprint("m", 1_000_000+int(n)) }

func (n pastMatch) passes(f Filter) bool {
	played := f.Account == "many" || f.Account == "few" && n%4000 == 7
	kept := n <= 300 || int(n) > *historySize/2
	switch {
	case f.Game == "old" && n > 200, f.Game == "duel" && n <= 200, f.Game == "none":
		return false
	case f.After != "" && n.id() >= f.After, f.Flagged && (n > 400 || n%2 == 0):
		return false
	case f.Replays:
		return kept && (f.Account == "" || played || n <= 250 && n%3 == 0)
	}
	return f.Account == "" || played
}

// fillHistory ends its matches as any build does, by changing their rooms alone. They end in threes.
func fillHistory(t *testing.T, s *Store) {
	for _, statement := range []string{
		fmt.Sprintf(`WITH RECURSIVE count(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM count WHERE n < %d)
			INSERT INTO rooms (id, node, hosted, game, map, seats, teams, build, code, listed, rated, backfill, started)
			SELECT 'm' || (1000000 + n), '', FALSE, CASE WHEN n <= 200 THEN 'old' ELSE 'duel' END, '', 2, 2, '', '',
				n <= 250 AND n %% 3 = 0, TRUE, FALSE, n FROM count`, *historySize),
		`INSERT INTO seats (room, account, seat, team, name) SELECT id, 'many', 0, 0, '' FROM rooms`,
		`INSERT INTO seats (room, account, seat, team, name) SELECT id, 'few', 1, 1, '' FROM rooms WHERE started % 4000 = 7`,
		`INSERT INTO seats (room, account, seat, team, name) SELECT id, 'watcher', -1, -1, '' FROM rooms WHERE started < 50`,
		fmt.Sprintf(`UPDATE rooms SET state = 'finished', ended = 1 + started / 3, flagged = (started <= 400 AND started %% 2 = 1),
			replay = CASE WHEN started <= 300 OR started > %d THEN 'kept' ELSE 'gone' END`, *historySize/2),
	} {
		must(s.db.Exec(statement))
	}
	if s.postgres {
		must(s.db.Exec(`VACUUM ANALYZE rooms, seats`)) // as it does by itself in time
	}
}

func everyFilter() (all []Filter) {
	for _, account := range []string{"", "many", "few", "watcher"} {
		for _, game := range []string{"", "duel", "old", "none"} {
			for _, after := range []string{"", pastMatch(*historySize / 2).id(), pastMatch(101).id()} {
				plain := Filter{Account: account, Game: game, After: after, Limit: 5}
				replays, flagged := plain, plain
				replays.Replays = true
				flagged.Flagged = true
				all = append(all, plain, replays, flagged)
			}
		}
	}
	return all
}

func TestAPageIsRightAndCostsTheSameHoweverManyMatchesAreKept(t *testing.T) {
	if testing.Short() {
		t.Skip("it has one goroutine, and takes the race detector a minute")
	}
	// Ten matches, each found through an index and a table of up to three levels, twice over, and the way to the first.
	const maxPages = 150
	s := open(t, newDatabase(t))
	fillHistory(t, s)
	twoPlayers(t, s, Room{ID: "live"})
	var times []time.Duration
	most := 0
	for _, f := range everyFilter() {
		var expected, got []string
		for n := pastMatch(*historySize); n > 0 && len(expected) < f.Limit; n-- {
			if n.passes(f) {
				expected = append(expected, n.id())
			}
		}
		began := time.Now()
		for _, m := range must(s.Matches(t.Context(), f)) {
			got = append(got, m.ID)
		}
		times = append(times, time.Since(began))
		want(t, fmt.Sprintf("%+v", f), fmt.Sprint(got), fmt.Sprint(expected))
		text, a := s.pageQuery(f)
		pages := pagesRead(t, s, text, a)
		if pages == 0 || pages > maxPages {
			t.Errorf("%+v reads %d pages of the database", f, pages)
		}
		most = max(most, pages)
	}
	slices.Sort(times)
	t.Logf("the median call took %v and the slowest %v; none read over %d pages", times[len(times)/2], times[len(times)-1], most)
}

func TestAReplayLeavesItsPlayersListsWhenOneWithdraws(t *testing.T) {
	s, ctx := open(t, newDatabase(t)), t.Context()
	must(s.Settle(ctx, twoPlayers(t, s, Room{ID: "m"}), policy))
	replays := Filter{Account: "ada", Replays: true, Limit: 9}
	want(t, "replays before", len(must(s.Matches(ctx, replays))), 1)
	check(t, s.Change(ctx, "bob", api.AccountChange{ReplayConsent: new(false)}))
	want(t, "replays after", len(must(s.Matches(ctx, replays))), 0)
	want(t, "matches after", len(must(s.Matches(ctx, Filter{Account: "ada", Limit: 9}))), 1)
}
