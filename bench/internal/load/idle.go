package load

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/transport"
)

const (
	// joinAtOnce is how many connections are on their way in together.
	joinAtOnce = 128
	// keepEvery is how often a carrier must be flushed.
	keepEvery = 250 * time.Millisecond
)

// tapped is a client whose connection, and the latest input that it sent, can be used behind its back.
type tapped struct {
	*client.Client
	// line is that of the latest dial. Each has its own, since the client may close an older one afterwards.
	line *line
}

type line struct {
	transport.Client
	input []byte
}

func (l *line) Send(lane transport.Lane, msg []byte) error {
	if lane == transport.Unreliable {
		l.input = append(l.input[:0], msg...)
	}
	return l.Client.Send(lane, msg)
}

func (r *run) connect(seat client.Seat, shared *client.Shared) (t *tapped, err error) {
	t = new(tapped)
	t.Client, err = client.Connect(seat, client.Config{
		Carriers: []transport.Carrier{transport.Carrier(r.Carrier)}, Headless: true, Shared: shared,
		Dial: func(n transport.Network, e transport.Endpoint, c transport.Credentials) (transport.Client, error) {
			conn, err := client.Dial(n, e, c)
			t.line = &line{Client: conn}
			return t.line, err
		},
	})
	return t, err
}

// joined reports whether the client has its view, and has acknowledged it.
func (t *tapped) joined() bool { return t.Status() == client.Playing && len(t.line.input) > 0 }

// open opens a room for so many players, with bots in its other seats.
func (r *run) open(s *target, players int) (string, []client.Seat, error) {
	room := api.NewRoom{Game: r.Game, Map: r.Map, Players: r.Players, Roster: make([]api.Entrant, players), Bots: true}
	room.Settings, _ = json.Marshal(r.Settings) // it is text
	return (&client.Lobby{URL: s.URL}).Open(context.Background(), room)
}

// idlers are connections that have joined and say no more, but for their carrier's keep-alives.
type idlers struct {
	conns []transport.Client
	kept  time.Time
}

func (*idlers) Receive(transport.Lane, []byte, time.Time) {}

func (i *idlers) keep() {
	if time.Since(i.kept) < keepEvery {
		return
	}
	i.kept = time.Now()
	i.conns = slices.DeleteFunc(i.conns, func(c transport.Client) bool {
		now := time.Now()
		return errors.Join(c.Poll(now, i), c.Flush(now)) != nil
	})
}

func (i *idlers) keepFor(d time.Duration) error {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(keepEvery / 10) {
		i.keep()
	}
	return nil
}

// idle measures paused rooms without their players and with them, so that the difference is the connections' alone.
func (r *run) idle() (figure.Values, error) {
	s, err := r.start(Order{})
	if err != nil {
		return nil, err
	}
	defer s.stop()
	seats, err := r.openPaused(s)
	if err != nil {
		return nil, err
	}
	var crowd idlers
	var before, after usage
	var empty, full window
	for _, step := range []func() error{
		func() error { return s.Ask(weigh(true), &before) },
		func() (err error) {
			empty, err = s.watch(func() error { return crowd.keepFor(min(r.Duration, 2*time.Second)) })
			return err
		},
		func() error { return r.join(seats, &crowd) },
		func() error { return crowd.keepFor(r.Warmup) },
		func() (err error) {
			full, err = s.watch(func() error { return crowd.keepFor(r.Duration) })
			return err
		},
		func() error { return s.Ask(weigh(true), &after) },
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	v := idleValues(&empty, &full, before, after)
	held := v["connections"]
	if int(held) != len(seats) {
		r.notes = append(r.notes, fmt.Sprintf("the server held %.0f of %d connections", held, len(seats)))
	}
	return v, nil
}

// idleValues works out what connections cost, from a window and a weighing without them, and the same with them.
func idleValues(empty, full *window, before, after usage) figure.Values {
	rooms, _ := empty.cpu()
	both, _ := full.cpu()
	held := full.to.sum("tickhold_connections")
	v := figure.Values{"connections": held, "server_cpu_pct": both["server_cpu_pct"]}
	v.Ratio("connection_kb", float64(after.Live-before.Live)/1024, held)
	v.Ratio("connection_resident_kb", float64(after.Resident-before.Resident)/1024, held)
	v.Ratio("connection_cpu_us_per_s", 1e4*max(both["server_cpu_pct"]-rooms["server_cpu_pct"], 0), held)
	return v
}

func (r *run) openPaused(s *target) (all []client.Seat, err error) {
	for range r.Rooms {
		room, seats, err := r.open(s, r.Players)
		if err == nil {
			err = s.admin(http.MethodPost, "/api/rooms/"+room+"/pause", func(io.Reader) error { return nil })
		}
		if err != nil {
			return nil, err
		}
		all = append(all, seats...)
	}
	return all, nil
}

func (r *run) join(seats []client.Seat, crowd *idlers) (err error) {
	var shared client.Shared
	for joining := []*tapped(nil); err == nil && len(seats)+len(joining) > 0; time.Sleep(time.Millisecond) {
		for ; len(seats) > 0 && len(joining) < joinAtOnce; seats = seats[1:] {
			t, err := r.connect(seats[0], &shared)
			if err != nil {
				return err
			}
			joining = append(joining, t)
		}
		joining = slices.DeleteFunc(joining, func(t *tapped) bool {
			if failure := t.Poll(time.Now()); failure != nil {
				err = fmt.Errorf("after %d connections: %w", len(crowd.conns), failure)
			} else if t.joined() {
				crowd.conns = append(crowd.conns, t.line.Client)
			}
			return t.joined()
		})
		crowd.keep()
	}
	return err
}
