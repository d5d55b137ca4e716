package client

import (
	"slices"
	"testing"

	"github.com/tickhold/tickhold/schema/layout"
)

func TestATapIsNotLostToTheDragThatFollowsIt(t *testing.T) {
	c := newControls(&layout.Record{Words: make([]layout.Word, 2)})
	for _, aimAndFire := range [][]uint32{{1, 1}, {1, 0}, {2, 0}, {3, 0}} {
		c.set(aimAndFire, 0)
	}
	taken := make([]uint32, 4)
	c.take(taken[:2], 0)
	c.take(taken[2:], 0)
	if !slices.Equal(taken, []uint32{1, 1, 3, 0}) {
		t.Errorf("two ticks took %v", taken)
	}
}
