package store

import (
	"context"
	"time"
)

// A room's replay is 'pending' while it is live. It is then 'kept', or kept as 'evidence' for the studio alone, or
// 'doomed' until its journal is 'gone'.

// decideReplay keeps a journal if all who played consent. That of a failed room is kept as the way to reproduce the
// failure, and is offered to no player. That of a flagged match is evidence unless a player has refused.
func (q querier) decideReplay(e Ending, p Policy) error {
	const players = `SELECT 1 FROM seats s LEFT JOIN accounts a ON a.id = s.account WHERE s.room = $1 AND s.seat >= 0`
	return q.exec(`UPDATE rooms SET replay = CASE
			WHEN state = 'failed' OR NOT EXISTS (`+players+` AND NOT COALESCE(a.consent, $2)) THEN 'kept'
			WHEN flagged AND NOT EXISTS (`+players+` AND NOT a.consent) THEN 'evidence'
			ELSE 'doomed'
		END WHERE id = $1 AND replay = 'pending'`, e.Room, p.Consent)
}

// ReplayKept reports whether a match has ended and the studio may read its journal.
func (s *Store) ReplayKept(ctx context.Context, room string) (bool, error) {
	return first(query(ctx, s, `SELECT replay IN ('kept', 'evidence') FROM rooms WHERE id = $1`, args{room}, one[bool]))
}

// DoomedReplays lists some rooms whose journals are to be deleted, among them evidence that is older than its life.
func (s *Store) DoomedReplays(ctx context.Context, evidence time.Duration) ([]string, error) {
	return query(ctx, s, `SELECT id FROM rooms WHERE replay = 'doomed' AND state <> 'live' OR replay = 'evidence' AND ended <= $1
		LIMIT 1000`, args{now() - evidence.Milliseconds()}, one[string])
}

// ReplayGone notes that a room's journal no longer exists.
func (s *Store) ReplayGone(ctx context.Context, room string) error {
	return s.exec(ctx, `UPDATE rooms SET replay = 'gone' WHERE id = $1`, room)
}
