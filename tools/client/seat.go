package client

import (
	"encoding/json"
	"fmt"

	"github.com/tickhold/tickhold/server/api"
)

// seatVersion is the version of a saved Seat.
const seatVersion = 1

// Seat is all that a program needs to get into a match, or back into it after a restart. It holds the seat's secret.
type Seat struct {
	// Server is the lobby's URL. Without it the client cannot renew its ticket or follow a room that moves.
	Server string `json:"server"`
	api.Seat
	// Credential is a guest's, which gets the seat back after the server's keys were revoked. Save leaves it out.
	Credential string `json:"-"`
	// Epoch, Tick and NextEvent say how far an earlier client came, so that the next hears each later event once.
	Epoch     uint32 `json:"epoch,omitempty"`
	Tick      uint32 `json:"tick,omitempty"`
	NextEvent uint32 `json:"next_event,omitempty"`
}

type savedSeat struct {
	Version int `json:"version"`
	Seat
}

// Seat is the client's seat as it stands now, with its newest ticket.
func (c *Client) Seat() Seat {
	s := c.seat
	s.Epoch, s.Tick, s.NextEvent = c.match.Epoch, c.arrived.newest, c.events.next
	return s
}

// Save gives the seat as JSON for LoadSeat. Keep it where only the player can read it.
func (s Seat) Save() []byte {
	data, _ := json.Marshal(savedSeat{seatVersion, s}) // it holds only text and numbers
	return data
}

// LoadSeat reads what Save gave.
func LoadSeat(data []byte) (Seat, error) {
	var saved savedSeat
	if err := json.Unmarshal(data, &saved); err != nil {
		return Seat{}, fmt.Errorf("the saved seat is damaged: %w", err)
	}
	if saved.Version != seatVersion {
		return Seat{}, fmt.Errorf("the saved seat has version %d; this client reads %d", saved.Version, seatVersion)
	}
	return saved.Seat, nil
}
