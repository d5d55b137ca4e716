package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/tickhold/tickhold/server/api"
)

// ErrGuestGone is the server's word that it does not know a kept guest: the account was deleted or linked, or its token
// ran out before it had a credential. After any other error, keep the credential and try again.
var ErrGuestGone = errors.New("the guest's account is gone")

// guestLogin renews a guest's token. Calls that run side by side may each do so, since a renewal voids nothing.
type guestLogin struct {
	credential string
	// first is what the login put in Lobby.Token. Any other token there is someone else's, and is never renewed.
	first  string
	newest atomic.Pointer[string]
}

// Guest makes a new guest. It never takes the place of one that OnCredential keeps: then it is Resume.
func (l *Lobby) Guest(ctx context.Context, name string) (api.Session, error) {
	if l.Credential != "" && l.OnCredential != nil {
		return l.Resume(ctx, name)
	}
	var s api.Session
	err := l.send(ctx, "", http.MethodPost, "/auth/guest", api.Login{Name: name}, &s)
	if err == nil {
		l.adopt(s)
	}
	return s, err
}

// Resume logs in as the guest of Credential, or else of Token, which then gets a credential. Only with neither does it
// make a new guest, of that name.
func (l *Lobby) Resume(ctx context.Context, name string) (api.Session, error) {
	if l.Credential == "" && l.Token == "" {
		return l.Guest(ctx, name)
	}
	s, err := l.refresh(ctx, l.Credential)
	if err == nil {
		l.adopt(s)
	}
	return s, err
}

// Login logs in with a token of the studio's own. A kept guest stays as it is, and can still be linked.
func (l *Lobby) Login(ctx context.Context, login api.Login) (api.Session, error) {
	var s api.Session
	err := l.send(ctx, "", http.MethodPost, "/auth/login", login, &s)
	if err == nil {
		l.Token = s.Token
	}
	return s, err
}

// Link turns the guest into the account of a token of the studio's own, and logs in as that. The credential ends.
func (l *Lobby) Link(ctx context.Context, token string) (api.Session, error) {
	bearer := l.Token
	if l.Credential != "" {
		guest, err := l.refresh(ctx, l.Credential)
		if err != nil {
			return api.Session{}, err
		}
		bearer = guest.Token
	}
	var s api.Session
	err := l.send(ctx, bearer, http.MethodPost, "/auth/link", api.Login{Token: token}, &s)
	if err == nil {
		l.Token = s.Token
		l.guest = nil
		l.keep("")
	}
	return s, err
}

func (l *Lobby) adopt(s api.Session) {
	if s.Credential != "" {
		l.keep(s.Credential)
	}
	l.Token = s.Token
	l.guest = &guestLogin{credential: l.Credential, first: s.Token}
	l.guest.newest.Store(&s.Token)
}

func (l *Lobby) keep(credential string) {
	l.Credential = credential
	if l.OnCredential != nil {
		l.OnCredential(credential)
	}
}

// refresh gets a guest's session for a credential, or with none for Token.
func (l *Lobby) refresh(ctx context.Context, credential string) (api.Session, error) {
	bearer := ""
	if credential == "" {
		bearer = l.Token
	}
	var s api.Session
	err := l.send(ctx, bearer, http.MethodPost, "/auth/refresh", api.Login{Credential: credential}, &s)
	if refusedAs(err, api.Unauthorized) {
		err = fmt.Errorf("%w: %w", ErrGuestGone, err)
	}
	return s, err
}

// guestCredential is the credential of the account that calls are made as, if it has one.
func (l *Lobby) guestCredential() string {
	if l.guest == nil || l.guest.first != l.Token {
		return ""
	}
	return l.guest.credential
}

// Call makes any call, with body and reply as JSON. Either may be nil. If a guest's token is refused, it renews the
// token and tries once more.
func (l *Lobby) Call(ctx context.Context, method, path string, body, reply any) error {
	if l.Token == "" && l.Credential != "" {
		if _, err := l.Resume(ctx, ""); err != nil {
			return err
		}
	}
	credential := l.guestCredential()
	if credential == "" {
		return l.send(ctx, l.Token, method, path, body, reply)
	}
	err := l.send(ctx, *l.guest.newest.Load(), method, path, body, reply)
	if !refusedAs(err, api.Unauthorized) {
		return err
	}
	s, err := l.refresh(ctx, credential)
	if err != nil {
		return err
	}
	l.guest.newest.Store(&s.Token)
	return l.send(ctx, s.Token, method, path, body, reply)
}

// renewSeat gets a fresh ticket for a seat. Where revoked keys have voided its rejoin token, a guest's credential does.
func (l *Lobby) renewSeat(ctx context.Context, old Seat) (Seat, error) {
	l.Token = old.Rejoin
	seat, refusal := l.Rejoin(ctx)
	if old.Credential == "" || !refusedAs(refusal, api.Unauthorized) {
		return seat, refusal
	}
	l.Token = ""
	l.Credential = old.Credential
	seat, err := l.Rejoin(ctx)
	if err == nil && (seat.Room != old.Room || seat.Seat.Seat != old.Seat.Seat) {
		return Seat{}, refusal
	}
	return seat, err
}

func refusedAs(err error, code api.Code) bool {
	refusal, ok := errors.AsType[*api.Error](err)
	return ok && refusal.Code == code
}
