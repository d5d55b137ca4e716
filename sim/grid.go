package sim

import (
	"math/bits"
)

// cells divides a field into squares whose side is a power of two. Places outside fall into the cells at its edge.
type cells struct {
	width, height int32
	shift         uint8
}

// maxCells keeps a small cell on a large field from taking much memory: the cells grow instead.
const maxCells = 1 << 16

func newCells(size Vec2, side int32) cells {
	for shift := uint8(bits.Len32(uint32(max(side, 2) - 1))); ; shift++ {
		c := cells{max(size.X, 0)>>shift + 1, max(size.Y, 0)>>shift + 1, shift}
		if int64(c.width)*int64(c.height) <= maxCells {
			return c
		}
	}
}

func (c cells) count() int32 { return c.width * c.height }

func (c cells) at(p Vec2) (x, y int32) {
	return Clamp(p.X>>(c.shift&31), 0, c.width-1), Clamp(p.Y>>(c.shift&31), 0, c.height-1)
}

func (c cells) span(b Box) (x0, y0, x1, y1 int32) {
	x0, y0 = c.at(b.Min)
	x1, y1 = c.at(b.Max)
	return x0, y0, x1, y1
}

// Grid finds neighbours. It is scratch: clear and fill it within a tick.
type Grid[T any] struct {
	cells cells
	// heads and next count entries from 1, so that 0 ends a list.
	heads   []int32
	entries []gridEntry[T]
}

type gridEntry[T any] struct {
	at    Vec2
	next  int32
	value T
}

// NewGrid covers a field from the origin to size. It is fastest when cell is about the usual radius of a search.
func NewGrid[T any](size Vec2, cell int32) *Grid[T] {
	c := newCells(size, cell)
	return &Grid[T]{cells: c, heads: make([]int32, c.count())}
}

// Clear empties the grid, at a cost that follows its entries and not its size.
func (g *Grid[T]) Clear() {
	// Wiping a cell costs a small part of finding an entry's.
	if len(g.heads) <= 32*len(g.entries) {
		clear(g.heads)
	} else {
		for i := range g.entries {
			x, y := g.cells.at(g.entries[i].at)
			g.heads[y*g.cells.width+x] = 0
		}
	}
	g.entries = g.entries[:0]
}

// Add puts a value at a place.
func (g *Grid[T]) Add(at Vec2, value T) {
	x, y := g.cells.at(at)
	head := &g.heads[y*g.cells.width+x]
	g.entries = append(g.entries, gridEntry[T]{at, *head, value})
	*head = int32(len(g.entries))
}

// AppendNear appends the values within radius of a place. Their order follows from the places and the order of Add.
func (g *Grid[T]) AppendNear(dst []T, at Vec2, radius int32) []T {
	x0, y0, x1, y1 := g.cells.span(Box{at, at}.Grow(radius))
	for y := y0; y <= y1; y++ {
		for _, i := range g.heads[y*g.cells.width+x0 : y*g.cells.width+x1+1] {
			for i != 0 {
				e := &g.entries[i-1]
				if e.at.Within(at, radius) {
					dst = append(dst, e.value)
				}
				i = e.next
			}
		}
	}
	return dst
}
