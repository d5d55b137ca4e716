package drift_test

import (
	"fmt"
	"log"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/host"
	"github.com/tickhold/tickhold/sim/settings"
	"github.com/tickhold/tickhold/sim/simtest/drift"
)

// Settings laid over a map make it into what a test needs.
func Example() {
	content, err := drift.Game.Load("arena", settings.File{Name: "settings", Data: []byte("tick_rate: 128")})
	if err != nil {
		log.Fatal(err)
	}
	world, err := host.NewWorld(content, sim.Setup{Seats: 32, Roster: []sim.Player{{Seat: 7, Team: sim.NoTeam}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(world.State().(*drift.State).Ships.Len(), "ship at", content.Shape().TickRate, "Hz")
	// Output: 1 ship at 128 Hz
}
