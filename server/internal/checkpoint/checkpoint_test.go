package checkpoint

import "testing"

func FuzzParse(f *testing.F) {
	queue := func(int) (uint32, []byte) { return 7, []byte("\x29\x00\x00\x00\x02\x00\x00\x00hi") }
	seed := Append(nil, 2, []Restore{{1, 40, []uint32{3, 4}}}, []byte(`[{"seat":0},{"seat":1}]`), []byte("[{},{}]"), []byte(`["eve"]`), 2, queue)
	if c, err := Parse(seed, 2); err != nil || c.Queues[1].First != 7 || string(c.Queues[1].Events[0].Message) != "hi" || c.Barred[0] != "eve" {
		f.Fatalf("got %+v, %v", c, err)
	}
	for size := range len(seed) {
		if _, err := Parse(seed[:size], 2); err == nil {
			f.Fatalf("it takes the first %d bytes for a whole", size)
		}
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Parse(data, 2)
		if err != nil {
			return
		}
		if len(c.Queues) != 2 || c.Roster != nil && len(c.Roster) != 2 || c.Credits != nil && len(c.Credits) != 2 {
			t.Fatalf("%+v is not for two seats", c)
		}
		for _, past := range c.Restores {
			if len(past.Events) != 2 {
				t.Fatalf("%+v is not for two seats", past)
			}
		}
	})
}
