package sim

import (
	"github.com/tickhold/tickhold/sim/internal/bind"
	"github.com/tickhold/tickhold/sim/internal/core"
)

// Place is a position in two or three dimensions.
type Place[V any] interface {
	Vec2 | Vec3
	Add(V) V
	Sub(V) V
	Scale(num, den int64) V
}

// Remember files where something is at the end of tick now. A trail is a slice of a fixed array in a row, tagged
// `net:"server"`. Its length is a power of two, so that it stays in order when the tick number wraps.
func Remember[V Place[V]](trail []V, now uint32, at V) { trail[trailSlot(len(trail), now)] = at }

// Restart makes a whole trail one place. Call it at a spawn or a teleport, so that no rewind finds the row on its way.
func Restart[V Place[V]](trail []V, at V) {
	for i := range trail {
		trail[i] = at
	}
}

// Rewind is where a trail was some time before tick now, between two ticks as a client would have drawn it. An age
// beyond either end of the trail gives that end. If a trail in the state is too short, a server counts and logs that.
func Rewind[V Place[V]](trail []V, now uint32, age Age) V {
	oldest := Age(len(trail)-1) * OneTick
	if age > oldest {
		core.NoteOverrun(bind.Of(&trail[0]).Number())
	}
	age = Clamp(age, 0, oldest)
	tick := now - uint32(age/OneTick)
	newer, older := trail[trailSlot(len(trail), tick)], trail[trailSlot(len(trail), tick-1)]
	return newer.Add(older.Sub(newer).Scale(int64(age%OneTick), int64(OneTick)))
}

func trailSlot(length int, tick uint32) uint32 {
	if length&(length-1) != 0 {
		panic("sim: the length of a trail must be a power of two")
	}
	return tick & uint32(length-1)
}
