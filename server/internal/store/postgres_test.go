//go:build postgres

package store

import (
	"crypto/rand"
	"encoding/json"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
)

// newDatabase is an empty one in the PostgreSQL that .ci/postgres starts, reached directly or through PgBouncer.
func newDatabase(t *testing.T) string {
	where := os.Getenv("TICKHOLD_TEST_POSTGRES")
	if !IsPostgres(where) {
		t.Fatal("set TICKHOLD_TEST_POSTGRES to a postgres:// URL, or run .ci/postgres")
	}
	db := must(openPostgres(where))
	name := "t" + strings.ToLower(rand.Text())
	must(db.Exec("CREATE DATABASE " + name))
	t.Cleanup(func() {
		must(db.Exec("DROP DATABASE " + name + " WITH (FORCE)"))
		db.Close()
	})
	u := must(url.Parse(where))
	u.Path = "/" + name
	return u.String()
}

// pagesRead is how many pages of tables and indexes a query visits.
func pagesRead(t *testing.T, s *Store, text string, a args) int {
	plan := must(first(query(t.Context(), s, `EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) `+text, a, one[[]byte])))
	var plans []struct {
		Plan struct {
			Hit  int `json:"Shared Hit Blocks"`
			Read int `json:"Shared Read Blocks"`
		}
	}
	check(t, json.Unmarshal(plan, &plans))
	return plans[0].Plan.Hit + plans[0].Plan.Read
}

func TestNodesThatStartTogetherMigrateOnce(t *testing.T) {
	where := newDatabase(t)
	var nodes sync.WaitGroup
	for range 3 {
		nodes.Go(func() {
			if s, err := Open(t.Context(), where); err != nil {
				t.Error(err)
			} else {
				s.Close()
			}
		})
	}
	nodes.Wait()
}

func TestABurstOfLoginsAllSucceed(t *testing.T) {
	s := open(t, newDatabase(t))
	var players sync.WaitGroup
	for range 200 {
		players.Go(func() {
			credential, err := s.AddGuest(t.Context(), rand.Text(), "Ada")
			if err == nil {
				_, err = s.Redeem(t.Context(), credential)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	players.Wait()
}
