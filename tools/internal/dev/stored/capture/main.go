// Capture is the players of capture.sh. "capture play URL FILE" fills a server's store and writes its facts to FILE.
// "capture return URL FILE" comes back after a restart, and adds what the players then hear.
package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/domination"
	"github.com/tickhold/tickhold/sim/moba"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/internal/dev/stored"
)

var games = map[string]*sim.Game{"moba": moba.Game, "domination": domination.Game}

// brief makes a match that one team soon wins.
var brief = map[string]string{
	"moba":       "units: {hero: {speed: 10}, tower: {hp: 1, attack: 1}, base: {hp: 1, attack: 1}}",
	"domination": "match: {target: 8}",
}

// hasty brings the heroes to their first fight, and so their first events, while the players are away.
var hasty = map[string]string{"moba": "units: {hero: {speed: 10}}"}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: capture play|return URL FILE")
	}
	url := os.Args[2]
	file := os.Args[3]
	var facts stored.Facts
	if os.Args[1] == "play" {
		facts = play(url)
	} else {
		check(json.Unmarshal(must(os.ReadFile(file)), &facts))
		comeBack(facts.Players)
	}
	check(os.WriteFile(file, append(must(json.MarshalIndent(facts, "", " ")), '\n'), 0o644))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func play(url string) (facts stored.Facts) {
	for _, name := range []string{"Ada", "Zoë", "Ben", "小林"} {
		lobby := client.Lobby{URL: url}
		facts.Players = append(facts.Players, &stored.Player{Session: must(lobby.Guest(context.Background(), name))})
		check(lobby.Call(context.Background(), "PATCH", "/me", api.AccountChange{ReplayConsent: new(true)}, nil))
	}
	ended := open(url, "ended", brief, facts.Players)
	run(ended, func(c *client.Client) bool { return c.Result() != nil })
	time.Sleep(3 * time.Second) // the results reach the database
	for i, p := range facts.Players {
		lobby := client.Lobby{URL: url, Token: p.Session.Token}
		room := ended[i].Match().Room
		check(lobby.Call(context.Background(), "GET", "/me", nil, &p.Account))
		check(lobby.Call(context.Background(), "GET", "/matches/"+room, nil, &p.Ended))
		p.Replay = hashOf(url + "/studio/replays/" + room)
	}
	live := open(url, "live", hasty, facts.Players)
	runFor(live, 20*time.Second)
	for i, p := range facts.Players {
		p.Seat = live[i].Seat().Save()
	}
	facts.Time = time.Now().UTC()
	return facts
}

// open opens a rated match of each game, with two of the players as rivals among bots.
func open(url, prefix string, settings map[string]string, players []*stored.Player) (clients []*client.Client) {
	studio := client.Lobby{URL: url, Token: stored.APIKey}
	for i, game := range []string{"moba", "domination"} {
		room := api.NewRoom{ID: prefix + "-" + game, Game: game, Bots: true, Rated: true, Seed: 7}
		room.Settings = must(json.Marshal(settings[game]))
		for _, p := range players[2*i : 2*i+2] {
			room.Roster = append(room.Roster, api.Entrant{Account: p.Session.Account, Name: p.Session.Name})
		}
		_, seats, err := studio.Open(context.Background(), room)
		check(err)
		for _, seat := range seats {
			clients = append(clients, connect(seat, client.Hooks{}))
		}
	}
	return clients
}

func comeBack(players []*stored.Player) {
	var clients []*client.Client
	for _, p := range players {
		clients = append(clients, connect(must(client.LoadSeat(p.Seat)), p.Return.Hooks()))
	}
	runFor(clients, 6*time.Second)
	for _, p := range players {
		if p.Return.Tick == 0 || len(p.Return.Queued) == 0 {
			log.Fatalf("%s was owed no events: %+v", p.Session.Name, p.Return)
		}
	}
}

func connect(seat client.Seat, hooks client.Hooks) (c *client.Client) {
	hooks.Input = func(uint32) { check(c.Autopilot(1)) }
	c = must(client.Connect(seat, client.Config{Game: games[seat.Game], Hooks: hooks}))
	return c
}

// run polls each client until it is done.
func run(clients []*client.Client, done func(*client.Client) bool) {
	for busy := true; busy; time.Sleep(5 * time.Millisecond) {
		busy = false
		for _, c := range clients {
			if done(c) {
				continue
			}
			busy = true
			if err := c.Poll(time.Now()); !done(c) {
				check(err)
			}
		}
	}
}

func runFor(clients []*client.Client, d time.Duration) {
	end := time.Now().Add(d)
	run(clients, func(*client.Client) bool { return time.Now().After(end) })
}

func hashOf(url string) string {
	request := must(http.NewRequest(http.MethodGet, url, nil))
	request.Header.Set("Authorization", "Bearer "+stored.APIKey)
	reply := must(http.DefaultClient.Do(request))
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		check(errors.New(url + ": " + reply.Status))
	}
	return fmt.Sprintf("%x", sha256.Sum256(must(io.ReadAll(reply.Body))))
}
