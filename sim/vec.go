package sim

import "errors"

// Vec2 is a place or a direction, in millimetres. Within 2^24 of the origin (16 km) every product below fits 53 bits,
// so JavaScript gets the same results. Divisions round toward zero.
type Vec2 struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
}

// Add is a + b.
func (a Vec2) Add(b Vec2) Vec2 { return Vec2{a.X + b.X, a.Y + b.Y} }

// Sub is a - b.
func (a Vec2) Sub(b Vec2) Vec2 { return Vec2{a.X - b.X, a.Y - b.Y} }

// Scale is a × num / den.
func (a Vec2) Scale(num, den int64) Vec2 {
	return Vec2{int32(int64(a.X) * num / den), int32(int64(a.Y) * num / den)}
}

// Dot is the dot product.
func (a Vec2) Dot(b Vec2) int64 { return int64(a.X)*int64(b.X) + int64(a.Y)*int64(b.Y) }

// Cross is positive when b lies counter-clockwise of a.
func (a Vec2) Cross(b Vec2) int64 { return int64(a.X)*int64(b.Y) - int64(a.Y)*int64(b.X) }

// Len is the length, rounded down.
func (a Vec2) Len() int32 { return int32(Sqrt(a.Dot(a))) }

// Dist2 is the square of the distance to b.
func (a Vec2) Dist2(b Vec2) int64 { return a.Sub(b).Dot(a.Sub(b)) }

// Within reports whether b is at most r away.
func (a Vec2) Within(b Vec2, r int32) bool { return a.Dist2(b) <= int64(r)*int64(r) }

// WithLen points the same way with a given length. It is never longer, and at most 1% or 3 mm shorter, whichever is
// more. The zero vector stays zero.
func (a Vec2) WithLen(length int32) Vec2 {
	square := a.Dot(a)
	if square == 0 {
		return a
	}
	out := a.Scale(int64(length), Sqrt(square-1)+1)
	if fallsShort(square, out.Dot(out), length) {
		a = a.Scale(magnify, 1)
		return a.Scale(int64(length), Sqrt(a.Dot(a)-1)+1)
	}
	return out
}

// magnify makes a vector so long that rounding its length up costs less than 0.1%.
const magnify = 1 << 10

// fallsShort reports whether stretching a vector to a length came over 1% short, given the squares of its length
// before and after. Only a vector under 300 mm can. Shrinking one loses under 1 mm to its rounded length.
func fallsShort(before, after int64, length int32) bool {
	want := int64(length) * int64(length)
	// 1 - 0.99² is 199/10,000. The product is taken apart to stay within 53 bits.
	return before < want && want-after > want/10_000*199+want%10_000*199/10_000
}

// Limit shortens a to at most a given length.
func (a Vec2) Limit(length int32) Vec2 {
	if a.Within(Vec2{}, length) {
		return a
	}
	return a.WithLen(length)
}

// Toward goes from a at most one step toward b.
func (a Vec2) Toward(b Vec2, step int32) Vec2 { return a.Add(b.Sub(a).Limit(step)) }

// SetList reads [x, y] in metres, for package settings.
func (a *Vec2) SetList(items []string) error { return setMetres(items, "[48, 32.5]", &a.X, &a.Y) }

// List writes what SetList reads.
func (a Vec2) List() []string { return []string{Milli(a.X).String(), Milli(a.Y).String()} }

func setMetres(items []string, example string, parts ...*int32) error {
	ok := len(items) == len(parts)
	for i := 0; ok && i < len(parts); i++ {
		ok = (*Milli)(parts[i]).SetText(items[i]) == nil && Abs(*parts[i]) <= 1<<24
	}
	if !ok {
		return errors.New("a place in metres, such as " + example + ", within 16 km and with at most three decimals")
	}
	return nil
}

// Vec3 is a Vec2 with height.
type Vec3 struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
	Z int32 `json:"z"`
}

// Add is a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub is a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale is a × num / den.
func (a Vec3) Scale(num, den int64) Vec3 {
	return Vec3{int32(int64(a.X) * num / den), int32(int64(a.Y) * num / den), int32(int64(a.Z) * num / den)}
}

// Dot is the dot product.
func (a Vec3) Dot(b Vec3) int64 {
	return int64(a.X)*int64(b.X) + int64(a.Y)*int64(b.Y) + int64(a.Z)*int64(b.Z)
}

// Len is the length, rounded down.
func (a Vec3) Len() int32 { return int32(Sqrt(a.Dot(a))) }

// Within reports whether b is at most r away.
func (a Vec3) Within(b Vec3, r int32) bool { return a.Sub(b).Dot(a.Sub(b)) <= int64(r)*int64(r) }

// WithLen is like Vec2.WithLen.
func (a Vec3) WithLen(length int32) Vec3 {
	square := a.Dot(a)
	if square == 0 {
		return a
	}
	out := a.Scale(int64(length), Sqrt(square-1)+1)
	if fallsShort(square, out.Dot(out), length) {
		a = a.Scale(magnify, 1)
		return a.Scale(int64(length), Sqrt(a.Dot(a)-1)+1)
	}
	return out
}

// Limit shortens a to at most a given length.
func (a Vec3) Limit(length int32) Vec3 {
	if a.Within(Vec3{}, length) {
		return a
	}
	return a.WithLen(length)
}

// SetList reads [x, y, z] in metres, for package settings.
func (a *Vec3) SetList(items []string) error {
	return setMetres(items, "[48, 32.5, 0]", &a.X, &a.Y, &a.Z)
}

// List writes what SetList reads.
func (a Vec3) List() []string { return append(Vec2{a.X, a.Y}.List(), Milli(a.Z).String()) }
