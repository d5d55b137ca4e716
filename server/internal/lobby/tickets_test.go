package lobby_test

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/schema/wire"
	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/transport"
)

var carriers = []transport.Carrier{transport.UDP, transport.KCP, transport.QUIC, transport.WebTransport, transport.WebSocket}

type deaf struct{}

func (deaf) Receive(transport.Lane, []byte, time.Time) {}

// shake connects, and returns why the server closed the connection, or nil if it has not in 2 s. With an input, it
// goes on sending that for 5 s.
func (s *site) shake(seat api.Seat, carrier transport.Carrier, input ...byte) error {
	s.Helper()
	endpoint, _ := seat.Endpoint(carrier)
	credentials, err := seat.Credentials()
	s.must(err)
	conn, err := client.Dial(s.net.Host("10.0.0.9"), endpoint, credentials)
	s.must(err)
	defer conn.Close()
	s.must(conn.Send(transport.Reliable, new(wire.Builder).Join(wire.Join{Version: wire.Version})))
	for i := 0; (i < 40 || i < 100 && input != nil) && err == nil; i++ {
		if input != nil {
			s.must(conn.Send(transport.Unreliable, input))
		}
		_ = conn.Flush(time.Now())
		time.Sleep(50 * time.Millisecond)
		err = conn.Poll(time.Now(), deaf{})
	}
	if err == nil && !conn.Connected() {
		s.Errorf("%s: no answer", carrier)
	}
	return err
}

// rewrite changes one part of a JWT.
func rewrite(token string, part int, old, replacement string) string {
	parts := strings.Split(token, ".")
	text, _ := base64.RawURLEncoding.DecodeString(parts[part])
	parts[part] = base64.RawURLEncoding.EncodeToString([]byte(strings.Replace(string(text), old, replacement, 1)))
	return strings.Join(parts, ".")
}

func TestBadTicketsAreRefusedWithTheirReason(t *testing.T) {
	for _, carrier := range carriers {
		t.Run(string(carrier), func(t *testing.T) {
			run(t, func(c *server.Config) { c.Login.Ticket = 15 * time.Second }, func(s *site) {
				good := s.open(api.NewRoom{ID: "mine", Roster: make([]api.Entrant, 2)}).Seats[0]
				closed := s.open(api.NewRoom{ID: "other", Roster: make([]api.Entrant, 2)}).Seats[0]
				with := func(ticket string) api.Seat { seat := good; seat.Ticket = ticket; return seat }
				unsigned := rewrite(good.Ticket, 0, "HS256", "none")
				s.must(s.shake(good, carrier))
				s.closedFor(s.shake(with(rewrite(good.Ticket, 1, `"seat":0`, `"seat":1`)), carrier), transport.BadTicket, "signature is wrong")
				s.closedFor(s.shake(with(rewrite(good.Ticket, 1, "mine", "other")), carrier), transport.BadTicket, "signature is wrong")
				s.closedFor(s.shake(with(unsigned[:strings.LastIndex(unsigned, ".")+1]), carrier), transport.BadTicket, "not signed")
				s.closedFor(s.shake(with("hello"), carrier), transport.BadTicket, "not a token")
				s.closedFor(s.shake(with(good.Rejoin), carrier), transport.BadTicket, "another purpose")
				// Another room's ticket, as seen on the wire, with this room's secret.
				s.closedFor(s.shake(with(closed.Ticket), carrier), transport.BadTicket, "")
				s.studio().do("DELETE /studio/rooms/other", nil)
				s.closedFor(s.shake(closed, carrier), transport.NoRoom, "")
				time.Sleep(15 * time.Second)
				s.closedFor(s.shake(good, carrier), transport.TicketExpired, "")
				s.must(s.shake(get[api.Seat](s.with(good.Rejoin), "POST /match/rejoin", nil), carrier))
			})
		})
	}
}

// tap keeps a player's longest unreliable message, which holds inputs.
type tap struct {
	transport.Client
	longest []byte
}

func (t *tap) Send(lane transport.Lane, msg []byte) error {
	if lane == transport.Unreliable && len(msg) >= len(t.longest) {
		t.longest = append(t.longest[:0], msg...)
	}
	return t.Client.Send(lane, msg)
}

func TestSpectatorsInputIsRefused(t *testing.T) {
	run(t, nil, func(s *site) {
		opened := s.open(api.NewRoom{Roster: make([]api.Entrant, 1), Bots: true, Listed: true})
		seat := get[api.Seat](s.guest("Eve"), "POST /rooms/"+opened.Room+"/spectate", nil)
		equal(s, "the role", seat.Role, api.Spectator)
		s.plays(s.connect(seat, transport.UDP), 32*time.Second)
		var tapped tap
		player, err := client.Connect(client.Seat{Seat: opened.Seats[0]}, client.Config{
			Network: s.net.Host("10.0.0.9"), Carriers: []transport.Carrier{transport.UDP},
			Dial: func(n transport.Network, e transport.Endpoint, c transport.Credentials) (_ transport.Client, err error) {
				tapped.Client, err = client.Dial(n, e, c)
				return &tapped, err
			},
		})
		s.must(err)
		defer player.Close()
		s.plays(player, 2*time.Second)
		s.closedFor(s.shake(seat, transport.UDP, tapped.longest...), transport.Misbehaved, "spectator cannot send input")
	})
}

func TestATicketIsNoLogin(t *testing.T) {
	run(t, nil, func(s *site) {
		seat, _ := s.duel(s.guest("Ada"), s.guest("Bob"))
		s.with(seat.Ticket).refused("POST /match/rejoin", nil, api.Unauthorized, "another purpose")
		s.with(seat.Rejoin).refused("DELETE /me", nil, api.Unauthorized, "another purpose")
	})
}

func TestTheLongestTicketFitsAHandshake(t *testing.T) {
	run(t, nil, func(s *site) {
		s.operator(adminKey).do("POST /api/keys/rotate?revoke=true", nil)
		seat := s.open(api.NewRoom{ID: strings.Repeat("r", 64), Roster: []api.Entrant{{Account: strings.Repeat("é", 64)}}}).Seats[0]
		equal(s, "whether it fits", len(seat.Ticket) <= transport.MaxTicket, true)
		s.must(s.shake(seat, transport.UDP))
	})
}

func TestKeysRotateWithoutEndingMatches(t *testing.T) {
	run(t, nil, func(s *site) {
		ada := s.guest("Ada")
		old, _ := s.duel(ada, s.guest("Bob"))
		c := s.connect(old, transport.UDP)
		s.plays(c, time.Second)
		s.operator(adminKey).do("POST /api/keys/rotate", nil)
		s.plays(c, 31*time.Second)
		fresh := get[api.Seat](s.with(old.Rejoin), "POST /match/rejoin", nil)
		header := func(seat api.Seat) string { return strings.Split(seat.Ticket, ".")[0] }
		equal(s, "whether the key is the same", header(fresh) == header(old), false)
		s.must(s.shake(old, transport.UDP))

		c = s.connect(fresh, transport.UDP)
		s.plays(c, time.Second)
		s.operator(adminKey).do("POST /api/keys/rotate?revoke=true", nil)
		s.plays(c, time.Second)
		s.closedFor(s.shake(fresh, transport.UDP), transport.BadTicket, "no longer in use")
		ada.refused("GET /me", nil, api.Unauthorized, "no longer in use")
	})
}

func TestLoginsAndResultsOutliveARestart(t *testing.T) {
	dir := t.TempDir()
	run(t, func(c *server.Config) { c.Data = dir }, func(s *site) {
		ada := s.guest("Ada")
		seat, _ := s.duel(ada, s.guest("Bob"))
		s.signal(seat.Room, teamOf(seat))
		s.restart()
		time.Sleep(time.Second)
		equal(s, "the rating", get[api.Account](ada, "GET /me", nil).Ratings[0], api.Rating{Game: "duel", Rating: 1016, Matches: 1, Wins: 1})
		equal(s, "the state", ada.queue(api.Queue{}).State, api.Waiting)
	})
}

func TestHandshakesAreLimitedForEachAddress(t *testing.T) {
	run(t, func(c *server.Config) { c.Limits.Handshakes = 1 }, func(s *site) {
		seat := s.open(api.NewRoom{Roster: make([]api.Entrant, 1)}).Seats[0]
		junk := seat
		junk.Ticket = "junk"
		var err error
		for range 10 {
			err = s.shake(junk, transport.WebSocket)
		}
		s.closedFor(err, transport.RateLimited, "")
		time.Sleep(2 * time.Second)
		s.must(s.shake(seat, transport.WebSocket))
	})
}

func TestAnIdlePlayerIsKickedAndMayQueueAgain(t *testing.T) {
	run(t, func(c *server.Config) { c.Limits.Idle = server.DefaultConfig().Limits.Idle }, func(s *site) {
		ada := s.guest("Ada")
		c := s.connect(*ada.queue(api.Queue{Bots: api.BotsNow}).Seat, transport.UDP)
		s.plays(c, 58*time.Second)
		s.closedFor(play(c, 5*time.Second), transport.Kicked, "")
		ada.refused("POST /match/rejoin", nil, api.NoMatch, "")
		equal(s, "the state", ada.queue(api.Queue{}).State, api.Waiting)
	})
}

func TestKickAndBan(t *testing.T) {
	run(t, nil, func(s *site) {
		ada, bob := s.guest("Ada"), s.guest("Bob")
		a, b := s.duel(ada, bob)
		ca, cb := s.connect(a, transport.UDP), s.connect(b, transport.UDP)
		s.plays(ca, 400*time.Millisecond)
		s.studio().do("DELETE /studio/rooms/"+a.Room+"/seats/"+a.Account+"?reason=rude", nil)
		s.closedFor(play(ca, time.Second), transport.Kicked, "rude")
		s.with(a.Rejoin).refused("POST /match/rejoin", nil, api.NoMatch, "")
		equal(s, "whether the old ticket opens the seat", s.shake(a, transport.UDP) == nil, false)

		s.plays(cb, 400*time.Millisecond)
		s.studio().do("PUT /studio/accounts/"+b.Account+"/ban", api.Ban{Reason: "speed hack", Until: time.Now().Add(10 * time.Second)})
		s.closedFor(play(cb, time.Second), transport.Kicked, "banned: speed hack")
		bob.refused("POST /match/queue", nil, api.Banned, "speed hack")
		s.studio().refused("POST /studio/rooms", api.NewRoom{Roster: []api.Entrant{{Account: b.Account}}}, api.Banned, b.Account)
		time.Sleep(10 * time.Second)
		bob.queue(api.Queue{})
		s.studio().do("PUT /studio/accounts/"+b.Account+"/ban", nil)
		bob.refused("GET /match/queue", nil, api.Banned, "")
		s.studio().do("DELETE /studio/accounts/"+b.Account+"/ban", nil)
		bob.refused("GET /match/queue", nil, api.NoMatch, "")
	})
}
