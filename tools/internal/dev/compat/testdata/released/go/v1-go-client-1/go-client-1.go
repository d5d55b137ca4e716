package manual

import (
	"context"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/client"
)

func play(ctx context.Context, stick sim.Vec3, onEvent func(client.Event), render func(*drift.State)) (err error) {
	lobby := client.Lobby{URL: "http://127.0.0.1:7700"}
	seat, err := lobby.Queue(ctx, api.Queue{Game: "drift"}, nil)
	c, err := client.Connect(seat, client.Config{Game: drift.Game, Hooks: client.Hooks{Event: onEvent}})
	defer c.Close()

	for { // once for each drawn frame
		now := time.Now()
		c.SetInput(&drift.Input{Thrust: stick}, now)
		if err := c.Poll(now); err != nil {
			return err // final: the client has tried what can be tried
		}
		if world, ok := c.State(c.Draw(now)).(*drift.State); ok {
			render(world)
		}
	}
}
