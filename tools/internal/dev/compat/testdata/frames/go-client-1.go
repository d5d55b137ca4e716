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
	// BLOCK
}
