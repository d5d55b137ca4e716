// Command peers shares a room with the browser in its tests. It reads a list of seats as JSON, plays them with the
// game's autopilot over udp until its input ends, and prints each client's figures.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/domination"
	"github.com/tickhold/tickhold/sim/moba"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/transport"
)

func main() {
	var seats []api.Seat
	must(json.NewDecoder(os.Stdin).Decode(&seats))
	games := map[string]*sim.Game{domination.Game.Name(): domination.Game, moba.Game.Name(): moba.Game}
	var clients []*client.Client
	for _, seat := range seats {
		c, err := client.Connect(client.Seat{Seat: seat}, client.Config{
			Game: games[seat.Game], Carriers: []transport.Carrier{transport.UDP}, Headless: true,
		})
		must(err)
		clients = append(clients, c)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, _ = io.Copy(io.Discard, os.Stdin) // a broken input has ended too
	}()
	play(clients, done)
	var figures []client.Stats
	for _, c := range clients {
		figures = append(figures, c.Stats())
	}
	must(json.NewEncoder(os.Stdout).Encode(figures))
}

func play(clients []*client.Client, done <-chan struct{}) {
	for polls := time.Tick(25 * time.Millisecond); ; {
		select {
		case <-done:
			return
		case <-polls:
		}
		for _, c := range clients {
			must(c.Poll(time.Now()))
			if c.Status() == client.Playing {
				must(c.Autopilot(1))
			}
		}
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
