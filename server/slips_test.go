package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/server/internal/recorder/recordertest"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/moba"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/rig"
)

const slipKey = "the-key-of-the-tests-of-slips"

// deployed is a server without --dev whose database lies outside its data folder, with two matches under way.
type deployed struct {
	*journalRig
	cfg     server.Config
	players []*rig.Player
}

func deploy(t *testing.T, test func(*testing.T, *deployed)) {
	database := filepath.Join(t.TempDir(), "accounts.db")
	d := new(deployed)
	configure := func(c *server.Config) {
		c.Dev, c.APIKeys, c.Database = false, []string{slipKey}, database
		c.Journal.Sync = time.Hour // a sync takes real time
		if d.journalRig == nil {
			d.cfg = *c
		}
	}
	journaledWith(t, configure, func(t *testing.T, r *journalRig) {
		d.journalRig = r
		r.Lobby.Token = slipKey
		a := r.Server.Addresses()
		d.cfg.HTTP, d.cfg.UDP, d.cfg.QUIC, d.cfg.Admin = a.HTTP, a.UDP, a.QUIC, a.Admin
		for _, id := range []string{"a", "b"} {
			room := rig.Room{ID: id, Settings: "tick_rate: 10\nlength: 10h\norbs: 2", Players: 1}
			d.players = append(d.players, r.Play(room, rig.PlayerOptions{Autopilot: true})...)
		}
		test(t, d)
	})
}

// startWrongly stops the server, and starts another in its place. That one is nil if it refuses to start.
func (d *deployed) startWrongly(slip func(*server.Config), games []*sim.Game) (wrong *server.Server, err error) {
	d.Stop()
	cfg := d.cfg
	slip(&cfg)
	d.While(func() { wrong, err = server.Start(cfg, server.Options{Games: games, Network: d.Network}) })
	return wrong, err
}

func (d *deployed) putRight(wrong *server.Server) {
	if wrong != nil {
		d.While(func() { recordertest.Must(d.t, wrong.Close()) })
	}
	d.Resume()
}

func (d *deployed) wantPlaying(after string) {
	d.t.Helper()
	d.Run(time.Second)
	for i, p := range d.players {
		// A server with other keys turns a client away for good, and its player starts it again.
		if p.Status() == client.Closed {
			d.players[i] = d.Join(p.Seat(), rig.PlayerOptions{Autopilot: true})
		}
	}
	playing := func() bool {
		return !slices.ContainsFunc(d.players, func(p *rig.Player) bool { return p.Status() != client.Playing })
	}
	for waited := 0; !playing(); waited++ {
		if d.Run(time.Second); waited > 20 {
			d.t.Fatalf("after %s the players are %v and %v, and the matches %s and %s",
				after, d.players[0].Status(), d.players[1].Status(), d.match("a").State, d.match("b").State)
		}
	}
}

// wrongValues are the ends of a setting's range, and for text none and another.
func wrongValues(t *testing.T, name string, right reflect.Value) []any {
	switch v := right.Interface().(type) {
	case bool:
		return []any{!v}
	case int:
		return []any{0, 1, 64}
	case time.Duration:
		return []any{time.Duration(0), 10 * time.Millisecond, 5000 * time.Hour}
	case []string:
		return []any{[]string(nil), []string{"another-value-of-some-length"}}
	case string:
		if strings.HasPrefix(v, "127.0.0.1:") {
			return []any{"", "127.0.0.1:9"}
		}
		return []any{"", filepath.Join(t.TempDir(), "another")}
	}
	t.Fatalf("the test knows no wrong value for %s", name)
	return nil
}

func eachSetting(t reflect.Type, name string, path []int, visit func(name string, path []int)) {
	for f := range t.Fields() {
		name, path := name+"."+f.Tag.Get("json"), append(slices.Clip(path), f.Index...)
		if f.Type.Kind() == reflect.Struct {
			eachSetting(f.Type, name, path, visit)
		} else {
			visit(name[1:], path)
		}
	}
}

func TestAStartWithAnyWrongSettingLosesNoMatch(t *testing.T) {
	t.Parallel()
	deploy(t, func(t *testing.T, d *deployed) {
		started := 0
		eachSetting(reflect.TypeFor[server.Config](), "", nil, func(name string, path []int) {
			for _, value := range wrongValues(t, name, reflect.ValueOf(d.cfg).FieldByIndex(path)) {
				if testing.Short() && started > 10 {
					return
				}
				wrong, _ := d.startWrongly(func(c *server.Config) {
					reflect.ValueOf(c).Elem().FieldByIndex(path).Set(reflect.ValueOf(value))
				}, journalGames)
				if wrong != nil {
					started++
					d.Run(5 * time.Second)
				}
				d.putRight(wrong)
				d.wantPlaying(fmt.Sprintf("%s: %q", name, fmt.Sprint(value)))
			}
		})
		if started <= 10 {
			t.Errorf("only %d of the wrong starts were made", started)
		}
	})
}

func TestAnotherDatabaseIsRefusedByName(t *testing.T) {
	deploy(t, func(t *testing.T, d *deployed) {
		other := filepath.Join(t.TempDir(), "other.db")
		for _, says := range []string{"belongs with database", "knows none of the 2 live matches"} {
			_, err := d.startWrongly(func(c *server.Config) { c.Database = other }, journalGames)
			if err == nil || !strings.Contains(err.Error(), says) || !strings.Contains(err.Error(), other) {
				t.Fatalf("got %v, want %q", err, says)
			}
			// A folder of the first release has no id.
			recordertest.Must(t, os.RemoveAll(filepath.Join(d.data, "id")))
		}
		d.putRight(nil)
		d.wantPlaying("two other databases")
	})
}

func metric(t *testing.T, s *server.Server, name string) float64 {
	families, err := s.Metrics().Gather()
	recordertest.Must(t, err)
	for _, f := range families {
		if f.GetName() == name {
			return f.Metric[0].GetGauge().GetValue() + f.Metric[0].GetCounter().GetValue()
		}
	}
	t.Fatalf("no metric %s", name)
	return 0
}

func TestAParkedMatchIsShownToItsPlayersAndGoesOnWhenThereIsRoom(t *testing.T) {
	deploy(t, func(t *testing.T, d *deployed) {
		wrong, err := d.startWrongly(func(c *server.Config) { c.Limits.Rooms = 1 }, journalGames)
		recordertest.Must(t, err)
		defer d.putRight(wrong)
		// That is longer than a client's patience.
		d.Run(3 * time.Minute)
		held := slices.IndexFunc(d.players, func(p *rig.Player) bool { return strings.Contains(p.Parked(), "on hold") })
		if held < 0 || metric(t, wrong, "tickhold_parked_matches") != 1 {
			t.Fatalf("the players are %v and %v", d.players[0].Status(), d.players[1].Status())
		}
		d.Call("DELETE", "/studio/rooms/"+d.players[1-held].Seat().Room, nil, nil)
		d.AwaitPlaying(15*time.Second, d.players[held])
		if said := d.players[held].Parked(); said != "" || metric(t, wrong, "tickhold_parked_matches") != 0 {
			t.Errorf("it is still parked: %q", said)
		}
	})
}

func TestAParkedMatchCanBeLeftOrClosedAndIsGivenUpInTime(t *testing.T) {
	deploy(t, func(t *testing.T, d *deployed) {
		d.Open(rig.Room{ID: "left", Players: 2})
		seat := d.Add("left", api.Entrant{Account: "ada"})
		noDrift := []*sim.Game{moba.Game}
		wrong, err := d.startWrongly(func(*server.Config) {}, noDrift)
		recordertest.Must(t, err)
		d.While(func() {
			err = (&client.Lobby{URL: wrong.URL(), Network: d.Network, Token: seat.Rejoin}).Call(t.Context(), "POST", "/match/leave", nil, nil)
		})
		recordertest.Must(t, err)
		d.Call("DELETE", "/studio/rooms/b", nil, nil)
		d.Run(time.Second)
		d.putRight(wrong)
		d.AwaitPlaying(15*time.Second, d.players[0])
		if state := d.match("b").State; state != api.Abandoned {
			t.Errorf("the match that was closed is %s", state)
		}
		refused := d.Connect(seat, rig.PlayerOptions{})
		if d.Run(2 * time.Second); refused.Status() != client.Closed {
			t.Errorf("the one who left is %v", refused.Status())
		}

		wrong, err = d.startWrongly(func(c *server.Config) { c.Limits.Parked = time.Minute }, noDrift)
		recordertest.Must(t, err)
		defer d.putRight(wrong)
		d.Run(55 * time.Second)
		before := d.match("a").State
		d.Run(20 * time.Second)
		end := d.journal("a").End
		if after := d.match("a").State; before != api.Live || after != api.Failed || end == nil || !strings.Contains(end.Cause, "no game") {
			t.Errorf("it was %s and is %s, with the end %+v", before, after, end)
		}
		if n := metric(t, wrong, "tickhold_parked_given_up_total"); n != 2 || d.players[0].Status() != client.Closed {
			t.Errorf("%v were given up, and the player is %v", n, d.players[0].Status())
		}
	})
}

func TestAnIDFileOfVersion1IsRead(t *testing.T) {
	deploy(t, func(t *testing.T, d *deployed) {
		folder := t.TempDir()
		stored, err := os.ReadFile("testdata/id-v1")
		recordertest.Must(t, err)
		recordertest.Must(t, os.WriteFile(filepath.Join(folder, "id"), stored, 0o600))
		_, err = d.startWrongly(func(c *server.Config) { c.Data = folder }, journalGames)
		if err == nil || !strings.Contains(err.Error(), "belongs with database t5hcd4nb6z") {
			t.Errorf("got %v", err)
		}
		d.putRight(nil)
	})
}
