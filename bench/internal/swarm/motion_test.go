package swarm

import (
	"math"
	"testing"

	"github.com/tickhold/tickhold/sim"
)

func TestSineIsWithinAMillimetreOverFiftyMetres(t *testing.T) {
	for angle := int32(0); angle < 2*pi; angle += 997 {
		if off := 50_000 * (float64(sine(angle))/one - math.Sin(float64(angle)/one)); math.Abs(off) > 1 {
			t.Fatalf("at %d µrad it is %.2f mm off", angle, off)
		}
	}
}

func TestAWandererFacesItsWayAndWishesAnewInOneTickOfTwenty(t *testing.T) {
	random := sim.NewRand(1, 0, 0)
	var o Object
	wishes := 0
	for range 20_000 {
		before := o
		o.wander(&random)
		if o.Wish != before.Wish {
			wishes++
		}
		// 3 m/s is 150 mm a tick, and each axis may carry a millimetre over.
		if step := o.Pos.Sub(before.Pos).Len(); step > 152 {
			t.Fatalf("a step of %d mm", step)
		}
		q := o.Rot
		forward := sim.Vec3{X: 2 * (q.X*q.Z + q.W*q.Y), Y: 2 * (q.Y*q.Z - q.W*q.X), Z: one - 2*(q.X*q.X+q.Y*q.Y)}
		if !forward.Within(o.Velocity.WithLen(one), one/50) {
			t.Fatalf("it faces %v and moves along %v", forward, o.Velocity)
		}
	}
	if wishes < 900 || wishes > 1100 {
		t.Errorf("%d wishes in 20,000 ticks", wishes)
	}
}
