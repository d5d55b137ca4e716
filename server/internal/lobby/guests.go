package lobby

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/server/internal/edge"
	"github.com/tickhold/tickhold/server/internal/store"
	"github.com/tickhold/tickhold/sim"
)

// guestPrefix starts the ids that the server makes up. No login of the studio's may have it.
const guestPrefix = "guest-"

// admitGuest gives the id and the name of a guest to be.
func (l *Lobby) admitGuest(c call, wish string) (id, name string, err error) {
	switch {
	case !l.Guests:
		return "", "", api.Errorf(api.Forbidden, "this server takes no guests; use POST /auth/login, or set login.guests")
	case !l.NewGuests.Allow(edge.From(c.Request)):
		return "", "", api.Errorf(api.RateLimited, "too many guests came from this address; keep the credential of one")
	}
	id = newID()
	name = cmp.Or(strings.TrimSpace(wish), "Guest "+id[:4])
	return guestPrefix + id, name, checkText("a name", name, sim.MaxName)
}

func (l *Lobby) loginGuest(c call) (any, error) {
	var login api.Login
	if err := c.decode(&login); err != nil {
		return nil, err
	}
	if login.Credential != "" {
		return nil, api.Errorf(api.BadRequest, "this call makes a new guest; a credential goes to POST /auth/refresh")
	}
	id, name, err := l.admitGuest(c, login.Name)
	if err != nil {
		return nil, err
	}
	credential, err := l.Store.AddGuest(c.ctx, id, name)
	if err != nil {
		return nil, err
	}
	s, err := l.sign(id, name)
	s.Credential = credential
	return s, err
}

// refresh is for guests alone: the studio can end a player's access only if sessions come from its own login.
func (l *Lobby) refresh(c call) (any, error) {
	var login api.Login
	if err := c.decode(&login); err != nil {
		return nil, err
	}
	if login.Credential != "" {
		id, err := l.Store.Redeem(c.ctx, login.Credential)
		if err != nil {
			return nil, missing(err, api.Errorf(api.Unauthorized, "no guest has that credential; the account was deleted or linked"))
		}
		return l.session(c.ctx, id, "", true)
	}
	a, err := l.player(c)
	if err != nil {
		return nil, err
	}
	if !a.Guest {
		return nil, api.Errorf(api.Forbidden, "only a guest's session can be refreshed; use POST /auth/login")
	}
	s, err := l.session(c.ctx, a.ID, "", true)
	if err != nil {
		return nil, err
	}
	s.Credential, err = l.Store.OfferCredential(c.ctx, a.ID)
	return s, err
}

// link turns a guest into an account of the studio's login.
func (l *Lobby) link(c call) (any, error) {
	guest, err := l.player(c)
	if err != nil {
		return nil, err
	}
	if !guest.Guest {
		return nil, api.Errorf(api.Forbidden, "only a guest can be linked to a login")
	}
	id, name, err := l.studioIdentity(c)
	if err != nil {
		return nil, err
	}
	if err := l.checkBan(c.ctx, id); err != nil {
		return nil, err
	}
	if err := l.Queue.Cancel(c.ctx, guest.ID); err != nil {
		return nil, err
	}
	err = l.Store.Link(c.ctx, guest.ID, id)
	switch {
	case errors.Is(err, store.ErrPlaying):
		return nil, api.Errorf(api.InMatch, "%v; link it when that match has ended", err)
	case errors.Is(err, store.ErrBothProgress):
		return nil, api.Errorf(api.Conflict, "%v, so both stay as they are; POST /auth/login opens the other", err)
	case err != nil:
		return nil, missing(err, accountGone())
	}
	return l.session(c.ctx, id, name, false)
}
