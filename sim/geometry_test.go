package sim_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/sim"
)

func v(x, y int32) sim.Vec2 { return sim.Vec2{X: x, Y: y} }

func box(x0, y0, x1, y1 int32) sim.Box { return sim.Box{Min: v(x0, y0), Max: v(x1, y1)} }

func somewhere(r *sim.Rand, low, high int32) sim.Vec2 {
	return v(r.Between(low, high), r.Between(low, high))
}

func someBoxes(r *sim.Rand, n int) (boxes []sim.Box) {
	for range n {
		at := somewhere(r, -2000, 38_000)
		boxes = append(boxes, sim.Box{Min: at, Max: at.Add(somewhere(r, 1, 6000))})
	}
	return boxes
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v; want %v", what, got, want)
	}
}

func TestVectorsByHand(t *testing.T) {
	equal(t, "Len", v(3000, -4000).Len(), 5000)
	equal(t, "Cross", v(1, 0).Cross(v(0, 1)), 1)
	equal(t, "Scale", v(7, -7).Scale(1, 2), v(3, -3))
	equal(t, "WithLen", v(3000, -4000).WithLen(10), v(6, -8))
	equal(t, "WithLen of a short one", v(1, 1).WithLen(10_000), v(7066, 7066))
	equal(t, "Vec3.WithLen of a short one", sim.Vec3{X: 1, Y: -1, Z: 1}.WithLen(10_000), sim.Vec3{X: 5772, Y: -5772, Z: 5772})
	equal(t, "WithLen of nothing", v(0, 0).WithLen(10), v(0, 0))
	equal(t, "Limit of a short one", v(3, 4).Limit(5), v(3, 4))
	equal(t, "Limit of a diagonal", v(1000, 1000).Limit(1000), v(706, 706))
	equal(t, "Toward", v(10, 10).Toward(v(10, 110), 30), v(10, 40))
	equal(t, "Toward, arriving", v(10, 10).Toward(v(11, 12), 30), v(11, 12))
	equal(t, "Vec3.Len", sim.Vec3{X: 2, Y: 3, Z: 6}.Len(), 7)
	equal(t, "Vec3.Limit", sim.Vec3{X: 200, Y: -300, Z: 600}.Limit(70), sim.Vec3{X: 20, Y: -30, Z: 60})
	equal(t, "Nearest", sim.Nearest(v(0, 0), v(100, 0), v(30, 50)), v(30, 0))
	equal(t, "Nearest, past the end", sim.Nearest(v(0, 0), v(100, 0), v(130, 50)), v(100, 0))
	equal(t, "Nearest on a point", sim.Nearest(v(5, 5), v(5, 5), v(130, 50)), v(5, 5))
}

func TestWithLenIsNeverLongerAndWithinOnePercent(t *testing.T) {
	r := sim.NewRand(1, 0, 0)
	norm := func(a sim.Vec3) float64 { return math.Sqrt(float64(a.Dot(a))) }
	for i := range int32(100_000) {
		size := int32(1) << r.Between(0, 8+i%2*16)
		flat, length := somewhere(&r, -size, size), r.Below(1<<r.Between(1, 24))
		a := sim.Vec3{X: flat.X, Y: flat.Y, Z: r.Between(-size, size) * r.Below(2)}
		if a == (sim.Vec3{}) {
			continue
		}
		got, want := a.WithLen(length), float64(length)
		if norm(got) > want || norm(got) < min(0.99*want, want-3) {
			t.Fatalf("%v with length %d is %v", a, length, got)
		}
		if a.Z == 0 && flat.WithLen(length) != v(got.X, got.Y) {
			t.Fatalf("%v with length %d is %v, but %v as a Vec3", flat, length, flat.WithLen(length), got)
		}
		// Stored matches rely on these bits.
		plain := a.Scale(int64(length), int64(math.Ceil(norm(a))))
		if (norm(plain) >= 0.99*want || norm(a) >= want) && got != plain {
			t.Fatalf("%v with length %d is %v, though %v is near enough", a, length, got, plain)
		}
	}
}

func TestALongCastHitsEveryThinWallInItsWayAndNoOther(t *testing.T) {
	const far = 2_000_000
	for x := int32(1000); x < far-1000; x += 997 {
		for _, thick := range []int32{1, 20} {
			fraction, hit := box(x, -5000, x+thick, far).Cast(v(0, 0), v(far, far/2))
			if want := int32(int64(x) * sim.Whole / far); !hit || fraction != want {
				t.Fatalf("a wall of %d mm at %d gives %d, %v; want %d", thick, x, fraction, hit, want)
			}
			if _, hit := box(-5000, x, 5000, x+thick).Cast(v(0, far), v(0, 0)); !hit {
				t.Fatalf("a wall of %d mm at y = %d is missed on the way back", thick, x)
			}
		}
		for what, b := range map[string]sim.Box{
			"touches a corner of": box(x, x-20, x+20, x), "passes": box(x+1, x-20, x+20, x),
			"ends at": box(far, 0, far+20, 2*far), "starts past": box(-21, -x, -1, x),
		} {
			if _, hit := b.Cast(v(0, 0), v(far, far)); hit {
				t.Fatalf("a cast that %s %v hits it", what, b)
			}
		}
		if _, hit := sim.Sweep(v(0, 0), v(far, far), v(x+7, x-7), 12); !hit {
			t.Fatalf("a sweep that passes 10 mm from a circle of 12 mm at %d misses it", x)
		}
	}
}

func TestInPolygonHandlesANotchAndPadding(t *testing.T) {
	notched := []sim.Vec2{v(0, 0), v(100, 0), v(100, 100), v(50, 40), v(0, 100)}
	for range 2 {
		equal(t, "inside", sim.InPolygon(notched, v(10, 40), 0), true)
		equal(t, "in the notch", sim.InPolygon(notched, v(50, 80), 0), false)
		equal(t, "on an edge", sim.InPolygon(notched, v(100, 50), 0), true)
		equal(t, "within the padding", sim.InPolygon(notched, v(105, 50), 5), true)
		equal(t, "past the padding", sim.InPolygon(notched, v(106, 50), 5), false)
		slices.Reverse(notched)
	}
}

func TestCastAndSweepByHand(t *testing.T) {
	type result struct {
		fraction int32
		hit      bool
	}
	of := func(fraction int32, hit bool) result { return result{fraction, hit} }
	b, miss := box(100, 100, 200, 200), result{sim.Whole, false}
	equal(t, "a cast through", of(b.Cast(v(0, 150), v(400, 150))), result{sim.Whole / 4, true})
	equal(t, "a cast back through", of(b.Cast(v(400, 150), v(0, 150))), result{sim.Whole / 2, true})
	equal(t, "a cast from inside", of(b.Cast(v(150, 150), v(150, 150))), result{0, true})
	equal(t, "a cast along an edge", of(b.Cast(v(0, 100), v(400, 100))), miss)
	equal(t, "a cast that ends on an edge", of(b.Cast(v(0, 150), v(100, 150))), miss)
	equal(t, "a cast that leaves an edge", of(b.Cast(v(100, 150), v(0, 150))), miss)
	equal(t, "a cast that touches a corner", of(b.Cast(v(0, 200), v(200, 0))), miss)
	equal(t, "a sweep off centre", of(sim.Sweep(v(0, 0), v(1000, 0), v(540, 30), 50)), result{sim.Whole / 2, true})
	equal(t, "a sweep from inside", of(sim.Sweep(v(0, 0), v(1000, 0), v(-10, 0), 50)), result{0, true})
	equal(t, "a sweep away", of(sim.Sweep(v(0, 0), v(1000, 0), v(-60, 0), 50)), miss)
	equal(t, "a sweep that falls short", of(sim.Sweep(v(0, 0), v(1000, 0), v(1051, 0), 50)), miss)
	equal(t, "a sweep of no length", of(sim.Sweep(v(0, 0), v(0, 0), v(60, 0), 50)), miss)
	equal(t, "a sweep in space", of(sim.Sweep3(sim.Vec3{}, sim.Vec3{Z: 1000}, sim.Vec3{Y: 30, Z: 540}, 50)), result{sim.Whole / 2, true})
}

// offSegment is the distance from p to a segment, in floats.
func offSegment(from, to, p sim.Vec2) float64 {
	path, rel := to.Sub(from), p.Sub(from)
	f := min(max(float64(path.Dot(rel))/float64(max(path.Dot(path), 1)), 0), 1)
	return math.Hypot(float64(rel.X)-f*float64(path.X), float64(rel.Y)-f*float64(path.Y))
}

func TestSweepAgreesWithFloatsToTwoMillimetres(t *testing.T) {
	r := sim.NewRand(2, 0, 0)
	for range 100_000 {
		size, radius := int32(1)<<r.Between(1, 22), r.Between(1, 2000)
		from := somewhere(&r, -1<<22, 1<<22)
		to := from.Add(somewhere(&r, -size, size))
		centre := from.Add(to.Sub(from).Scale(int64(r.Below(1200)), 1000)).Add(somewhere(&r, -2*radius, 2*radius))
		_, hit := sim.Sweep(from, to, centre, radius)
		if gap := offSegment(from, to, centre) - float64(radius); hit && gap > 2 || !hit && gap < -2 {
			t.Fatalf("%v to %v passes %.1f mm outside %v of radius %d, and hit is %v", from, to, gap, centre, radius, hit)
		}
	}
}

func TestWallsGiveWhatTryingEveryBoxGives(t *testing.T) {
	r := sim.NewRand(3, 0, 0)
	for range 40 {
		boxes := someBoxes(&r, 20)
		walls := sim.NewWalls(v(40_000, 40_000), boxes)
		for range 500 {
			from, by, radius := somewhere(&r, -1000, 41_000), somewhere(&r, -9000, 9000), r.Below(900)
			fraction, hit, free := int32(sim.Whole), false, box(0, 0, 40_000, 40_000).Grow(1-radius).Contains(from)
			for _, b := range boxes {
				f, ok := b.Grow(radius).Cast(from, from.Add(by))
				fraction, hit, free = min(fraction, f), hit || ok, free && !b.Grow(radius).Contains(from)
			}
			if f, ok := walls.Cast(from, from.Add(by), radius); f != fraction || ok != hit || walls.Free(from, radius) != free {
				t.Fatalf("from %v by %v with radius %d: Cast or Free differs", from, by, radius)
			}
			to := walls.Slide(from, by, radius)
			if to != slide(boxes, from, by, radius) || free && !walls.Free(to, radius) {
				t.Fatalf("from %v by %v with radius %d slides to %v", from, by, radius, to)
			}
		}
	}
}

// slide is Walls.Slide on a field of 40 m, as a client would write it.
func slide(boxes []sim.Box, from, by sim.Vec2, radius int32) sim.Vec2 {
	at := [2]int32{from.X, from.Y}
	for axis, step := range [2]int32{by.X, by.Y} {
		to := sim.Clamp(at[axis]+step, radius, 40_000-radius)
		for _, b := range boxes {
			b = b.Grow(radius)
			low, high := [2]int32{b.Min.X, b.Min.Y}, [2]int32{b.Max.X, b.Max.Y}
			switch other := 1 - axis; {
			case at[other] <= low[other] || at[other] >= high[other]:
			case at[axis] <= low[axis]:
				to = min(to, low[axis])
			case at[axis] >= high[axis]:
				to = max(to, high[axis])
			}
		}
		at[axis] = to
	}
	return v(at[0], at[1])
}

// TestGeometryVectors holds the kit to the file with which clients in other languages test theirs. Each case is a
// list of arguments and then results, as its `columns` names them. TICKHOLD_UPDATE=1 writes it.
func TestGeometryVectors(t *testing.T) {
	const file = "testdata/geometry.json"
	r, size := sim.NewRand(4, 0, 0), v(40_000, 40_000)
	boxes := someBoxes(&r, 16)
	walls, cases := sim.NewWalls(size, boxes), map[string][][]int64{}
	add := func(name string, values ...int32) {
		row := make([]int64, len(values))
		for i, n := range values {
			row[i] = int64(n)
		}
		cases[name] = append(cases[name], row)
	}
	bit := map[bool]int32{true: 1}
	for i := range int32(120) {
		n := int64(r.Uint64() >> (11 + i%50))
		root := sim.Sqrt(n)
		cases["sqrt"] = append(cases["sqrt"], []int64{root*root - int64(i%2), sim.Sqrt(root*root - int64(i%2))})
		a, length := somewhere(&r, -1<<(i%24), 1<<(i%24)), r.Below(2000)
		add("withLen", a.X, a.Y, length, a.WithLen(length).X, a.WithLen(length).Y)
		add("limit", a.X, a.Y, length, a.Limit(length).X, a.Limit(length).Y)

		from, by, radius := somewhere(&r, 0, 40_000), somewhere(&r, -8000, 8000), r.Below(3)*250
		if i%3 == 0 {
			// These start on an edge, and half of them run along it.
			from, by.X = boxes[i%16].Grow(radius).Min.Add(v(0, r.Below(900))), by.X*(i%2)
		}
		to, slid := from.Add(by), walls.Slide(from, by, radius)
		add("slide", from.X, from.Y, by.X, by.Y, radius, slid.X, slid.Y)
		fraction, hit := walls.Cast(from, to, radius)
		add("cast", from.X, from.Y, to.X, to.Y, radius, fraction, bit[hit])
		centre := from.Add(by.Scale(int64(r.Below(12)), 10)).Add(somewhere(&r, -900, 900))
		fraction, hit = sim.Sweep(from, to, centre, radius+300)
		add("sweep", from.X, from.Y, to.X, to.Y, centre.X, centre.Y, radius+300, fraction, bit[hit])
	}
	for i := range int32(120) {
		a, length := somewhere(&r, -1<<(i%8), 1<<(i%8)), r.Between(-1<<(5+i%20), 1<<(5+i%20))
		add("withLen", a.X, a.Y, length, a.WithLen(length).X, a.WithLen(length).Y)
		tall := sim.Vec3{X: a.X, Y: a.Y, Z: r.Between(-3, 3)}
		out := tall.WithLen(length)
		add("withLen3", tall.X, tall.Y, tall.Z, length, out.X, out.Y, out.Z)

		// These pass through or close by a box that is thinner than a fraction of their length.
		from, to := somewhere(&r, -1<<21, 1<<21), somewhere(&r, -1<<21, 1<<21)
		at := from.Add(to.Sub(from).Scale(int64(r.Below(11)), 10)).Sub(somewhere(&r, 0, 20))
		b := sim.Box{Min: at, Max: at.Add(somewhere(&r, 1, 20))}
		fraction, hit := b.Cast(from, to)
		add("castBox", b.Min.X, b.Min.Y, b.Max.X, b.Max.Y, from.X, from.Y, to.X, to.Y, fraction, bit[hit])
	}
	data, err := json.Marshal(map[string]any{"version": 2, "size": size, "boxes": boxes, "cases": cases, "columns": map[string]string{
		"sqrt": "n root", "withLen": "x y length outX outY", "limit": "x y length outX outY",
		"slide": "fromX fromY byX byY radius outX outY", "cast": "fromX fromY toX toY radius fraction hit",
		"sweep": "fromX fromY toX toY centreX centreY radius fraction hit", "withLen3": "x y z length outX outY outZ",
		"castBox": "minX minY maxX maxY fromX fromY toX toY fraction hit",
	}})
	data = append(bytes.ReplaceAll(data, []byte("],"), []byte("],\n")), '\n')
	if err == nil && os.Getenv("TICKHOLD_UPDATE") != "" {
		err = os.WriteFile(file, data, 0o644)
	}
	if golden, _ := os.ReadFile(file); err != nil || !bytes.Equal(golden, data) {
		t.Errorf("the kit no longer gives %s, which shipped clients rely on (%v)", file, err)
	}
}
