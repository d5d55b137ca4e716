package sim

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/tickhold/tickhold/schema/layout"
	"github.com/tickhold/tickhold/sim/internal/bind"
)

// globalsTable is the table whose one row holds the fields of a state that are not tables.
const globalsTable = "Globals"

// types is what reflection found in a game's Go types.
type types struct {
	tables           []tableType
	input            recordType
	events, commands []recordType
	// kinds gives each event's and each command's index.
	eventKinds, commandKinds map[reflect.Type]int
}

type recordType struct {
	typ     reflect.Type
	leaves  []bind.Leaf
	channel string
}

type tableType struct {
	recordType
	table layout.Table
	// holder is the index of the table among the fields of the game's state, or of the engine's.
	holder int
	engine bool
}

func asTable(t reflect.Type) (anyTable, bool) {
	table, ok := reflect.New(t).Interface().(anyTable)
	return table, ok
}

func (g *Game) declare(state, input, moved reflect.Type) error {
	if g.spec.Name == "" || g.spec.Version == "" || g.spec.MaxSeats < 1 || g.spec.MaxSeats > MaxSeats {
		return fmt.Errorf("its Spec needs a Name, a Version, and MaxSeats from 1 to %d", MaxSeats)
	}
	t := new(types)
	if err := t.findTables(state, g.spec.MaxSeats); err != nil {
		return err
	}
	if err := t.readRecords(input, &g.spec); err != nil {
		return err
	}
	if err := t.checkNames(&g.spec); err != nil {
		return err
	}
	l := &layout.Game{Name: g.spec.Name, Input: t.input.record(), Events: []layout.Record{}, Commands: []layout.Record{}}
	for _, table := range t.tables {
		table.table.Row = table.record()
		l.Tables = append(l.Tables, table.table)
		if table.typ == moved && !table.table.Secret {
			l.Predicted = table.table.Name
		}
	}
	if l.Predicted == "" {
		return fmt.Errorf("its Move takes a %s, which is in no table that clients see", moved)
	}
	for _, e := range t.events {
		l.Events = append(l.Events, e.record())
	}
	for _, c := range t.commands {
		l.Commands = append(l.Commands, c.record())
	}
	err := l.Compile()
	if err == nil {
		g.types, g.layout = t, l
		g.plans, err = t.bind(l)
	}
	return err
}

func (t *types) findTables(state reflect.Type, seats int) error {
	if state.Kind() != reflect.Struct {
		return errors.New("its state must be a struct")
	}
	t.tables = []tableType{
		{recordType{typ: reflect.TypeFor[Room]()}, layout.Table{Name: "Room", Max: 1, Public: true}, 0, true},
		{recordType{typ: reflect.TypeFor[Seated]()}, layout.Table{Name: "Seats", Max: seats, Public: true}, 1, true},
		{recordType{typ: state}, layout.Table{Name: globalsTable, Max: 1, Public: true}, -1, false},
	}
	for i := range state.NumField() {
		f := state.Field(i)
		table, ok := asTable(f.Type)
		if !ok {
			continue
		}
		row, see := table.rowType(), f.Tag.Get("see")
		rows, err := strconv.Atoi(f.Tag.Get("max"))
		switch {
		case err != nil || !f.IsExported():
			return fmt.Errorf("table %s must be exported, with a tag such as max:\"64\"", f.Name)
		case see != "" && see != "all" && see != "server":
			return fmt.Errorf("table %s has see:%q; it takes all or server", f.Name, see)
		case row.Kind() != reflect.Struct || row.NumField() == 0 || !isHeader(row.Field(0)):
			return fmt.Errorf("%s must embed sim.Row first", row)
		case slices.ContainsFunc(t.tables, func(o tableType) bool { return o.typ == row || o.table.Name == f.Name }):
			return fmt.Errorf("table %s needs a name and a row type that no other table has", f.Name)
		}
		l := layout.Table{Name: f.Name, Max: rows, Public: see == "all", Secret: see == "server"}
		t.tables = append(t.tables, tableType{recordType{typ: row}, l, i, false})
	}
	var shown, secret []tableType
	for _, table := range t.tables {
		if table.table.Secret {
			secret = append(secret, table)
		} else {
			shown = append(shown, table)
		}
	}
	t.tables = append(shown, secret...)
	return nil
}

func isHeader(f reflect.StructField) bool { return f.Anonymous && f.Type == reflect.TypeFor[Row]() }

func (t *types) reader() bind.Reader {
	return bind.Reader{
		Target: func(typ reflect.Type) (string, bool) {
			ref, ok := reflect.Zero(typ).Interface().(interface{ target() reflect.Type })
			if !ok {
				return "", false
			}
			if i := slices.IndexFunc(t.tables, func(o tableType) bool { return o.typ == ref.target() }); i >= 0 {
				return t.tables[i].table.Name, true
			}
			// With its package, the name cannot be taken for a table's.
			return ref.target().String(), true
		},
		Skip: func(f reflect.StructField) bool {
			_, table := asTable(f.Type)
			return table || f.Name == "index" && f.PkgPath == reflect.TypeFor[Row]().PkgPath()
		},
	}
}

func (t *types) readRecords(input reflect.Type, spec *Spec) error {
	t.input.typ = input
	t.eventKinds, t.commandKinds = map[reflect.Type]int{}, map[reflect.Type]int{}
	for _, c := range append([]Channel{{Lines: spec.Events}}, spec.Logs...) {
		for _, v := range c.Lines {
			t.eventKinds[reflect.TypeOf(v)] = len(t.events)
			t.events = append(t.events, recordType{typ: reflect.TypeOf(v), channel: c.Name})
		}
	}
	for _, v := range spec.Commands {
		t.commandKinds[reflect.TypeOf(v)] = len(t.commands)
		t.commands = append(t.commands, recordType{typ: reflect.TypeOf(v)})
	}
	if len(t.eventKinds) < len(t.events) || len(t.commandKinds) < len(t.commands) {
		return errors.New("a type is listed twice among its events and logs, or its commands")
	}
	var errs []error
	read := func(r *recordType) {
		var err error
		r.leaves, err = t.reader().Leaves(r.typ)
		errs = append(errs, err)
	}
	read(&t.input)
	for _, list := range [][]recordType{t.events, t.commands} {
		for i := range list {
			read(&list[i])
		}
	}
	for i := range t.tables {
		read(&t.tables[i].recordType)
	}
	return errors.Join(append(errs, t.checkGlobals())...)
}

func (t *types) checkGlobals() error {
	for _, l := range t.tables[2].leaves {
		if l.Field.See == layout.Team || l.Field.See == layout.Owner {
			return fmt.Errorf("%s is in no table, so it has no team or owner to be shown to", l.Field.Name)
		}
		if slices.Contains([]string{"ID", "Owner", "Team", "Jumps"}, l.Field.Name) {
			return fmt.Errorf("a field of the state cannot be named %s", l.Field.Name)
		}
	}
	return nil
}

func (r *recordType) record() layout.Record {
	rec := layout.Record{Name: r.typ.Name(), Channel: r.channel, Fields: []layout.Field{}}
	for _, l := range r.leaves {
		rec.Fields = append(rec.Fields, l.Field)
	}
	slices.SortStableFunc(rec.Fields, func(a, b layout.Field) int { return int(a.See) - int(b.See) })
	return rec
}

// record gives the globals, which embed no Row, the header of every other row.
func (t *tableType) record() layout.Record {
	if t.holder >= 0 {
		return t.recordType.record()
	}
	header, _ := new(types).reader().Leaves(reflect.TypeFor[Row]())
	rec := (&recordType{typ: t.typ, leaves: slices.Concat(header, t.leaves)}).record()
	rec.Name = globalsTable
	return rec
}
