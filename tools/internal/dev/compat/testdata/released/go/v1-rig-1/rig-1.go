package manual

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
	"github.com/tickhold/tickhold/transport/link"
)

func TestAPingIsAnsweredOnABadLink(t *testing.T) {
	rigtest.Run(t, rig.Options{Games: []*sim.Game{drift.Game}}, func(t *testing.T, r *rigtest.Rig) {
		bad := link.Symmetric(1, 200*time.Millisecond, 0, 0.1)
		p := r.Play(rig.Room{Players: 1, Bots: true}, rig.PlayerOptions{Link: bad})[0]
		p.Set(&drift.Input{Ping: true})
		r.Await("the answer", time.Second, func() bool { return len(rig.Events[drift.Pinged](p)) == 1 })
	})
}
