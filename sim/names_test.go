package sim_test

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
)

func TestTwoThingsWithOneNameAreRefusedAndBothNamed(t *testing.T) {
	type Said struct{ Loud bool }
	type Say struct{ Loud bool }
	// Rows is in no table, but has the name of one.
	type Rows struct{ sim.Row }
	type stray struct{ To sim.Ref[Rows] }
	const theirs, ours = "tickhold/sim/simtest/drift.", "tickhold/sim_test."
	for _, c := range []struct {
		spec sim.Spec
		want []string
	}{
		{sim.Spec{Events: []any{drift.Said{}, Said{}}}, []string{theirs + "Said", ours + "Said"}},
		{sim.Spec{Events: []any{drift.Said{}}, Logs: []sim.Channel{{Name: "chat", Lines: []any{Said{}}}}}, []string{theirs + "Said", ours + "Said"}},
		{sim.Spec{Commands: []any{drift.Say{}, Say{}}}, []string{theirs + "Say", ours + "Say"}},
		{sim.Spec{Metrics: []*sim.Metric{{Name: "hits"}, {Name: "hits"}}}, []string{"two metrics are named hits"}},
		{sim.Spec{Quests: []sim.Quest{{ID: "win", Title: "Once"}, {ID: "win", Title: "Twice"}}}, []string{"Once", "Twice"}},
		{sim.Spec{Events: []any{stray{}}}, []string{`"sim_test.Rows", which is no table`}},
	} {
		c.spec.Name, c.spec.Version, c.spec.MaxSeats = "test", "1", 2
		got := panicOf(func() {
			sim.Define(c.spec, func(sim.Setup, *flat, *holder) (script[holder], error) { return script[holder]{}, nil })
		})
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("got %q, want %q in it", got, want)
			}
		}
	}
}
