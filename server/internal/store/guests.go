package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"
)

// Why a guest cannot be linked.
var (
	ErrPlaying      = errors.New("the guest is in a live match")
	ErrBothProgress = errors.New("both accounts have progress in one game")
)

// maxOffers bounds the credentials that a guest was sent and has not used. Replies get lost, and pages open twice.
const maxOffers = 8

// A credential has 260 random bits, so a fast hash hides it as well as a slow one would.
func hashOf(credential string) string {
	sum := sha256.Sum256([]byte(credential))
	return hex.EncodeToString(sum[:])
}

func (q querier) addCredential(account string, held bool) (string, error) {
	credential := rand.Text() + rand.Text()
	return credential, q.exec(`INSERT INTO credentials VALUES ($1, $2, $3, $4)`, hashOf(credential), account, now(), held)
}

// AddGuest makes a guest's account, and returns the credential that opens it.
func (s *Store) AddGuest(ctx context.Context, id, name string) (credential string, err error) {
	err = s.write(ctx, func(q querier) error {
		if err := q.login(id, name, true); err != nil {
			return err
		}
		credential, err = q.addCredential(id, true)
		return err
	})
	return credential, err
}

// OfferCredential makes a credential for a guest who has only a token. It returns "" once the guest holds one, so
// that a stolen or forged token cannot be turned into a lasting way in.
func (s *Store) OfferCredential(ctx context.Context, account string) (credential string, err error) {
	err = s.write(ctx, func(q querier) error {
		err := q.get(`SELECT hash FROM credentials WHERE account = $1 AND held`, args{account}, new(string))
		if !errors.Is(err, ErrNotFound) {
			return err
		}
		err = q.exec(`DELETE FROM credentials WHERE account = $1 AND hash NOT IN (
			SELECT hash FROM credentials WHERE account = $1 ORDER BY made DESC LIMIT $2)`, account, maxOffers-1)
		if err != nil {
			return err
		}
		credential, err = q.addCredential(account, false)
		return err
	})
	return credential, err
}

// Redeem names the guest whose credential this is.
func (s *Store) Redeem(ctx context.Context, credential string) (account string, err error) {
	return first(query(ctx, s, `UPDATE credentials SET held = TRUE WHERE hash = $1 RETURNING account`,
		args{hashOf(credential)}, one[string]))
}

// Link moves all that a guest has to an account of the studio's, which is made if need be, and deletes the guest.
func (s *Store) Link(ctx context.Context, guest, account string) error {
	return s.write(ctx, func(q querier) error {
		// This locks the guest's row, so that a result cannot be added to it meanwhile.
		var name string
		err := q.get(`UPDATE accounts SET seen = $2 WHERE id = $1 AND guest RETURNING name`, args{guest, now()}, &name)
		if err != nil {
			return err
		}
		if err := q.checkLink(guest, account); err != nil {
			return err
		}
		if err := q.register(account, name); err != nil {
			return err
		}
		for _, statement := range []string{
			`UPDATE accounts SET points = accounts.points + g.points, audit = accounts.audit + g.audit,
				consent = COALESCE(accounts.consent, g.consent) FROM accounts g WHERE g.id = $1 AND accounts.id = $2`,
			`UPDATE ratings SET account = $2 WHERE account = $1`,
			`UPDATE quests SET account = $2 WHERE account = $1`,
			`UPDATE seats SET account = $2 WHERE account = $1 AND seat >= 0
				AND room NOT IN (SELECT room FROM seats WHERE account = $2)`,
		} {
			if err := q.exec(statement, guest, account); err != nil {
				return err
			}
		}
		return q.exec(`DELETE FROM accounts WHERE id = $1`, guest)
	})
}

// checkLink refuses to merge two histories of one game: one rating would be lost, and a quest could be paid twice.
// It counts watching as being in a match, since one who has watched a match may not play in it.
func (q querier) checkLink(guest, account string) error {
	var playing, both bool
	err := q.get(`WITH progress AS (
			SELECT account, game FROM ratings WHERE account IN ($1, $2) UNION
			SELECT account, game FROM quests WHERE account IN ($1, $2))
		SELECT EXISTS (SELECT 1 FROM seats s JOIN rooms r ON r.id = s.room WHERE s.account = $1 AND r.state = 'live'),
			EXISTS (SELECT 1 FROM progress GROUP BY game HAVING COUNT(*) > 1)`, args{guest, account}, &playing, &both)
	switch {
	case err != nil:
		return err
	case playing:
		return ErrPlaying
	case both:
		return ErrBothProgress
	}
	return nil
}

// PruneGuests deletes the guests whom nothing can open any more: with no credential, last seen before a time, and
// in no match.
func (s *Store) PruneGuests(ctx context.Context, before time.Time) error {
	return s.exec(ctx, `DELETE FROM accounts WHERE guest AND seen < $1
		AND NOT EXISTS (SELECT 1 FROM credentials WHERE account = accounts.id)
		AND NOT EXISTS (SELECT 1 FROM seats WHERE account = accounts.id)`, before.UnixMilli())
}
