package core

import (
	"errors"
	"slices"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/sim/internal/bind"
)

// Plans pairs a game's Go types with a declaration by name: its own, or that of a server with newer rules. Its
// slices are indexed like the declaration's.
type Plans struct {
	Tables           []Binding
	Input            *bind.Plan
	Events, Commands []Binding
}

// Binding has no plan where the Go types lack what the declaration has.
type Binding struct {
	Plan *bind.Plan
	// Local is the index among the Go types.
	Local int
}

// Bind pairs the types with a declaration.
func (t *Types) Bind(l *layout.Game) (*Plans, error) {
	var errs []error
	pair := func(r *layout.Record, local int, of func(int) []bind.Leaf) Binding {
		if local < 0 {
			return Binding{Local: -1}
		}
		plan, err := bind.NewPlan(of(local), r)
		errs = append(errs, err)
		return Binding{plan, local}
	}
	messages := func(records []layout.Record, locals []RecordType) (out []Binding) {
		for i, r := range records {
			local := slices.IndexFunc(locals, func(o RecordType) bool { return o.Type.Name() == r.Name })
			out = append(out, pair(&records[i], local, func(i int) []bind.Leaf { return locals[i].Leaves }))
		}
		return out
	}
	p := &Plans{Events: messages(l.Events, t.Events), Commands: messages(l.Commands, t.Commands)}
	p.Input = pair(&l.Input, 0, func(int) []bind.Leaf { return t.Input.Leaves }).Plan
	for i, table := range l.Tables {
		local := slices.IndexFunc(t.Tables, func(o TableType) bool { return o.Table.Name == table.Name })
		p.Tables = append(p.Tables, pair(&l.Tables[i].Row, local, func(i int) []bind.Leaf { return t.Tables[i].Leaves }))
	}
	return p, errors.Join(errs...)
}
