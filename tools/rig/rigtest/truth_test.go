package rigtest_test

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
	"github.com/tickhold/tickhold/transport/link"
)

func TestTheServersStateIsAheadOfAViewByTheLinksDelay(t *testing.T) {
	rigtest.Run(t, rig.Options{Games: []*sim.Game{drift.Game}, Past: time.Second}, func(t *testing.T, r *rigtest.Rig) {
		p := r.Play(rig.Room{ID: "a", Players: 1}, rig.PlayerOptions{Link: link.Symmetric(1, 200*time.Millisecond, 0, 0)})[0]
		p.Set(&drift.Input{Thrust: sim.Vec3{X: 1000}})
		r.Run(2 * time.Second)
		past := r.Past("a")
		seen := rig.State[drift.State](p).Ships.Owned(0)
		then := rig.ServerState[drift.State](past.At(p.View().Tick)).Ships.Owned(0)
		now := rig.ServerState[drift.State](past.Newest()).Ships.Owned(0)
		if then.Pos != seen.Pos || then.Trail == seen.Trail {
			t.Errorf("the server had %+v where the client has %+v; only hidden fields should differ", then, seen)
		}
		// 100 ms are 6 ticks of 100 mm, and the latest frame may wait for a poll.
		if ahead := now.Pos.X - seen.Pos.X; ahead != 600 && ahead != 700 {
			t.Errorf("the server is %d mm ahead", ahead)
		}
		if len(past) < 60 || len(past) > 61 || past.At(past.Newest().Tick+1) != nil || past.At(past[0].Tick-1) != nil {
			t.Errorf("a second holds %d ticks", len(past))
		}
	})
}
