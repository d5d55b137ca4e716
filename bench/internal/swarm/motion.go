package swarm

import "github.com/tickhold/tickhold/sim"

const (
	// one is the unit of angles, sines and directions.
	one = 1_000_000
	pi  = 3_141_593
	// topSpeed is a wanderer's, in micrometres a second.
	topSpeed = 3_000_000
	// A new wish is a heading of length 1 plus a point of a disc of this radius.
	wishRadius = 35
)

// sine takes an angle from 0 to 2π.
func sine(angle int32) int64 {
	x := int64(pi - angle)
	sum, term := x, x
	for n := int64(2); term != 0; n += 2 {
		term = -term * x / one * x / one / (n * (n + 1))
		sum += term
	}
	return sum
}

func (o *Object) swing(random *sim.Rand, allAxes bool) {
	if o.Turn == 0 {
		o.Turn = random.Between(one/2, one) / tickRate
		o.Angle = random.Below(2 * pi)
		o.Amplitude = sim.Vec3{Y: random.Between(500, 1000)}
		if allAxes {
			o.Amplitude = inCube(random, 50_000)
		}
	}
	o.Angle = (o.Angle + o.Turn) % (2 * pi)
	o.Pos = o.Amplitude.Scale(sine(o.Angle), one)
}

func (o *Object) wander(random *sim.Rand) {
	if o.Wish == (sim.Vec3{}) {
		o.Wish = inCube(random, one).WithLen(topSpeed)
	} else if random.Chance(50) {
		heading := o.Velocity.WithLen(one)
		o.Wish = heading.Add(across(random, heading).Scale(wishRadius, 1)).WithLen(topSpeed)
	}
	o.Velocity = o.Velocity.Add(o.Wish.Sub(o.Velocity).Scale(1, 15))
	o.Fine = o.Fine.Add(o.Velocity.Scale(1, tickRate))
	whole := o.Fine.Scale(1, 1000)
	o.Pos = o.Pos.Add(whole)
	o.Fine = o.Fine.Sub(whole.Scale(1000, 1))
	o.Rot = facing(o.Velocity)
}

func inCube(random *sim.Rand, half int32) sim.Vec3 {
	return sim.Vec3{X: random.Between(-half, half), Y: random.Between(-half, half), Z: random.Between(-half, half)}
}

// across draws a point of the unit disc that lies at right angles to a heading.
func across(random *sim.Rand, heading sim.Vec3) sim.Vec3 {
	ball := inCube(random, one)
	for !ball.Within(sim.Vec3{}, one) {
		ball = inCube(random, one)
	}
	flat := ball.Sub(heading.Scale(ball.Dot(heading)/one, one))
	// The root spreads the points evenly over the area.
	return flat.WithLen(int32(sim.Sqrt(int64(random.Below(one)) * one)))
}

// facing turns the Z axis along a direction, by yaw and then pitch.
func facing(d sim.Vec3) Quaternion {
	level := sim.Vec2{X: d.Z, Y: d.X}
	yaw := halfAngle(level)
	pitch := halfAngle(sim.Vec2{X: level.Len(), Y: -d.Y})
	product := func(a, b int32) int32 { return int32(int64(a) * int64(b) / (one * one / 1000)) }
	return Quaternion{
		X: product(yaw.X, pitch.Y), Y: product(yaw.Y, pitch.X), Z: -product(yaw.Y, pitch.Y), W: product(yaw.X, pitch.X),
	}
}

// halfAngle is the cosine and sine of half of a direction's angle.
func halfAngle(d sim.Vec2) sim.Vec2 {
	between := sim.Vec2{X: d.X + d.Len(), Y: d.Y}
	switch {
	case d.Y == 0 && d.X >= 0:
		return sim.Vec2{X: one}
	case d.Y == 0:
		return sim.Vec2{Y: one}
	}
	return between.WithLen(one)
}
