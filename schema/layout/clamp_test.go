package layout

import (
	"slices"
	"testing"
)

func TestClampLeavesAnActionThatWasNotTakenAtZero(t *testing.T) {
	fields := []Field{
		{Name: "Slot", Kind: Int32, Min: 1, Max: 3}, {Name: "Gear", Kind: Int32, Min: 1, Max: 3, Hold: true},
		{Name: "Item", Kind: Int64, Min: 5, Max: 9},
	}
	g := &Game{Input: Record{Fields: fields}, Commands: []Record{{Fields: slices.Clone(fields)}}}
	if err := g.Compile(); err != nil {
		t.Fatal(err)
	}
	for what, c := range map[string]struct {
		record      *Record
		words, want []uint32
	}{
		"no action":          {&g.Input, []uint32{0, 2, 0, 0}, []uint32{0, 2, 0, 0}},
		"a client's":         {&g.ForClients().Input, []uint32{0, 2, 0, 0}, []uint32{0, 2, 0, 0}},
		"actions outside":    {&g.Input, []uint32{7, 2, 1, 0}, []uint32{3, 2, 5, 0}},
		"a held field of 0":  {&g.Input, []uint32{0, 0, 0, 0}, []uint32{0, 1, 0, 0}},
		"a command of zeros": {&g.Commands[0], []uint32{0, 0, 0, 0}, []uint32{1, 1, 5, 0}},
	} {
		outside := !slices.Equal(c.words, c.want)
		clamped := c.record.Clamp(c.words)
		if clamped != outside || !slices.Equal(c.words, c.want) {
			t.Errorf("%s: got %v, clamped %v; want %v", what, c.words, clamped, c.want)
		}
	}
}
