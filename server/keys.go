package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/netip"
	"strconv"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/server/internal/edge"
	"github.com/tickhold/tickhold/server/internal/engine"
	"github.com/tickhold/tickhold/server/internal/lobby"
	"github.com/tickhold/tickhold/server/internal/store"
	"github.com/tickhold/tickhold/server/internal/ticket"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/transport"
)

const (
	// A new key waits keyNotice before it signs, so that every node on the same database has read it by then.
	keysEvery = 10 * time.Second
	keyNotice = 3 * keysEvery
	// burstSeconds is how many seconds' worth an address's bucket holds.
	burstSeconds = 4
)

func (s *Server) openStore() (err error) {
	if err := s.checkData(); err != nil {
		return err
	}
	ctx := context.Background()
	if s.store, err = store.Open(ctx, cmp.Or(s.cfg.Database, s.dataPath("tickhold.db"))); err != nil {
		return err
	}
	s.onClose(s.store.Close)
	s.watchDatabase()
	s.every(time.Hour, func(ctx context.Context) {
		if err := s.store.PruneGuests(ctx, time.Now().Add(-s.cfg.Login.Session)); err != nil {
			s.log.Warn("old guests cannot be pruned", zap.Error(err))
		}
	})
	s.every(time.Minute, func(context.Context) {
		if err := s.certs.Err(); err != nil {
			s.log.Error("the certificate cannot be renewed; the old one is still in use", zap.Error(err))
		}
	})
	return s.tendKeys(ctx)
}

// tendKeys reads the signing keys, adds one when it is due, and drops one whose last token has expired.
func (s *Server) tendKeys(ctx context.Context) error {
	keys, err := s.store.Keys(ctx)
	now := time.Now()
	switch {
	case err != nil:
		return err
	case len(keys) == 0:
		err = s.store.AddKey(ctx, "1", now, false)
	case now.Sub(keys[len(keys)-1].From) > s.cfg.Login.Rotate:
		id := strconv.FormatInt(keys[len(keys)-1].From.UnixMilli(), 36)
		err = s.store.AddKey(ctx, id, now.Add(keyNotice), false)
	case len(keys) > 1 && now.Sub(keys[1].From) > max(s.cfg.Login.Session, lobby.RejoinLife):
		err = s.store.DeleteKey(ctx, keys[0].ID)
	default:
		s.keys.Set(keys)
		return nil
	}
	if err != nil {
		return err
	}
	return s.tendKeys(ctx)
}

func (s *Server) rotateKeys(ctx context.Context, revoke bool) error {
	from := time.Now()
	if !revoke {
		from = from.Add(keyNotice)
	}
	if err := s.store.AddKey(ctx, rand.Text()[:8], from, revoke); err != nil {
		return err
	}
	s.log.Info("a new signing key was made", zap.Bool("others_revoked", revoke))
	return s.tendKeys(ctx)
}

// admitter checks the tickets of handshakes.
func (s *Server) admitter() func([]byte, netip.AddrPort) (engine.Pass, transport.Secret, error) {
	handshakes := edge.NewBuckets(s.cfg.Limits.Handshakes, time.Second, burstSeconds*s.cfg.Limits.Handshakes)
	return func(text []byte, from netip.AddrPort) (engine.Pass, transport.Secret, error) {
		if !handshakes.Allow(from.Addr()) {
			return engine.Pass{}, transport.Secret{}, &transport.Closed{Reason: transport.RateLimited}
		}
		claims, secret, err := s.keys.Check(string(text), ticket.Play)
		if errors.Is(err, ticket.ErrExpired) {
			err = &transport.Closed{Reason: transport.TicketExpired}
		} else if err != nil {
			err = &transport.Closed{Reason: transport.BadTicket, Detail: err.Error()}
		}
		return engine.Pass{Room: claims.Room, Seat: sim.Seat(claims.Seat), Account: claims.Account}, secret, err
	}
}
