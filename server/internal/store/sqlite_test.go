//go:build !postgres

package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"modernc.org/sqlite"

	"github.com/tickhold/tickhold/server/api"
)

// newDatabase is where a test's empty database is. With the tag "postgres" the same tests run on PostgreSQL.
func newDatabase(t *testing.T) string { return filepath.Join(t.TempDir(), "a ?#%name.db") }

// pagesRead is how many pages of tables and indexes a query visits.
func pagesRead(t *testing.T, s *Store, text string, a args) (pages int) {
	conn := must(s.db.Conn(t.Context()))
	defer conn.Close()
	count := func(driver any) error {
		hits, _, hitErr := driver.(sqlite.DBStatus).Status(sqlite.DBStatusCacheHit, true)
		misses, _, missErr := driver.(sqlite.DBStatus).Status(sqlite.DBStatusCacheMiss, true)
		pages = hits + misses
		return errors.Join(hitErr, missErr)
	}
	check(t, conn.Raw(count))
	must(list(querier{t.Context(), conn}, text, a, matchFields))
	check(t, conn.Raw(count))
	return pages
}

// The fixture holds twoPlayers after ada's win, as the first schema stored it.
func TestTheFirstSchemaStillOpens(t *testing.T) {
	path := newDatabase(t)
	check(t, os.WriteFile(path, must(os.ReadFile("testdata/schema1.db")), 0o600))
	s := open(t, path)
	wantRating(t, s, "ada", api.Rating{Game: "duel", Rating: 1016, Matches: 1, Wins: 1})
	if m := must(s.Match(t.Context(), "m")); m.State != api.Finished || string(m.Report) != `{"rounds":3}` || m.Players[1].Name != "Bob" {
		t.Errorf("the match is %+v", m)
	}
	want(t, "ada's matches", len(must(s.Matches(t.Context(), Filter{Account: "ada", Game: "duel", Replays: true, Limit: 9}))), 1)
	if keys := must(s.Keys(t.Context())); len(keys) != 1 || len(keys[0].Secret) < 32 {
		t.Errorf("there are %d keys", len(keys))
	}
}

func TestAFileThatIsNoDatabaseIsNamedAndLeftAlone(t *testing.T) {
	path, text := newDatabase(t), strings.Repeat("my notes\n", 100)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), path) || string(must(os.ReadFile(path))) != text {
		t.Errorf("got %v", err)
	}
}
