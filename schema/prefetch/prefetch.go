// Package prefetch asks the CPU to fetch memory that is about to be used, and changes nothing else. It is not for users.
//
// Hundreds of rooms take turns on a core, so each finds its memory cold, and waiting for one cache line after another
// costs more than the game does. Asking for them all at once overlaps the waits.
package prefetch

import "unsafe"

// most bounds one request, so that a large room does not push its own start out of the cache.
const most = 32 << 10

// Slice fetches the items of s.
func Slice[T any](s []T) {
	lines(uintptr(unsafe.Pointer(unsafe.SliceData(s))), min(uintptr(len(s))*unsafe.Sizeof(*new(T)), most))
}

// Value fetches what p points to. p may be nil.
func Value[T any](p *T) { lines(uintptr(unsafe.Pointer(p)), min(unsafe.Sizeof(*p), most)) }

// Range fetches size bytes from an address. A wrong address does no harm.
func Range(address, size uintptr) { lines(address, min(size, most)) }
