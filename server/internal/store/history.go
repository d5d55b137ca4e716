package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/server/api"
)

// Filter picks matches that have ended. Its zero fields pick all. Flagged has no effect beside Replays.
type Filter struct {
	Account, Game    string
	Replays, Flagged bool
	// After is the id of the last match of the page before.
	After string
	Limit int
}

// Matches lists matches, newest first, without their reports. With Replays and an Account, it lists those that the
// account may watch: its own, and those that were listed.
func (s *Store) Matches(ctx context.Context, f Filter) (all []api.Match, err error) {
	text, a := s.pageQuery(f)
	err = s.read(ctx, func(q querier) error {
		all, err = list(q, text, a, matchFields)
		for i := 0; i < len(all) && err == nil; i++ {
			all[i].Players, err = q.players(all[i].ID)
		}
		return err
	})
	return all, err
}

// A shelf is an index that holds one list of matches in order, and nothing else.
type shelf struct {
	table, index, where string
}

// shelves are where a filter's matches are found.
func (f Filter) shelves() []shelf {
	const kept = `replay = 'kept' AND state = 'finished'`
	switch {
	case f.Account == "" && f.Replays:
		return []shelf{{"rooms", "rooms_kept", kept}}
	case f.Account == "" && f.Flagged:
		return []shelf{{"rooms", "rooms_flagged", `flagged`}}
	case f.Account == "":
		return []shelf{{"rooms", "rooms_ended", `ended > 0`}}
	case f.Replays:
		return []shelf{{"seats", "seats_replay", `room_replay`}, {"rooms", "rooms_listed", kept + ` AND listed`}}
	case f.Flagged:
		return []shelf{{"seats", "seats_flagged", `room_flagged`}}
	}
	return []shelf{{"seats", "seats_account", `room_ended > 0`}}
}

// pageQuery takes a page from each of a filter's shelves, and keeps the newest of those.
func (s *Store) pageQuery(f Filter) (string, args) {
	a := args{f.Limit}
	bind := func(value string) string {
		a = append(a, value)
		return fmt.Sprint("$", len(a))
	}
	var pages []string
	for _, from := range f.shelves() {
		id, ended, game := "id", "ended", "game"
		if from.table == "seats" {
			id, ended, game = "room", "room_ended", "room_game"
			from.where += ` AND account = ` + bind(f.Account)
		}
		if f.Game != "" {
			from.index += "_game"
			from.where += ` AND ` + game + ` = ` + bind(f.Game)
		}
		if f.After != "" {
			from.where += fmt.Sprintf(` AND (%s, %s) < (SELECT ended, id FROM rooms WHERE id = %s)`, ended, id, bind(f.After))
		}
		if !s.postgres {
			// With no statistics, SQLite cannot tell which of two indexes holds fewer rows.
			from.table += ` INDEXED BY ` + from.index
		}
		pages = append(pages, fmt.Sprintf(`SELECT * FROM (SELECT %s FROM %s WHERE %s ORDER BY %s DESC, %[1]s DESC LIMIT $1) page`,
			id, from.table, from.where, ended))
	}
	// The sum keeps a planner from walking all rooms in order, to spare itself the sorting of a page.
	return `SELECT ` + matchColumns + ` FROM rooms WHERE id IN (` + strings.Join(pages, ` UNION ALL `) + `)
		ORDER BY ended + 0 DESC, id DESC LIMIT $1`, a
}
