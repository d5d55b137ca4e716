package sim

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/tickhold/tickhold/sim/internal/core"
)

// checkNames refuses two things with one name, wherever clients, journals or the server know a thing by name alone.
func (t *types) checkNames(spec *Spec) error {
	errs := []error{distinctTypes("events or log lines", t.Events), distinctTypes("commands", t.Commands)}
	if first, _, ok := repeated(spec.Metrics, func(m *Metric) string { return m.Name }); ok {
		errs = append(errs, fmt.Errorf("two metrics are named %s; rename one", first.Name))
	}
	if first, second, ok := repeated(spec.Quests, func(q Quest) string { return q.ID }); ok {
		errs = append(errs, fmt.Errorf("the quests %q and %q both have the id %s; change one", first.Title, second.Title, first.ID))
	}
	return errors.Join(errs...)
}

func distinctTypes(what string, records []core.RecordType) error {
	first, second, ok := repeated(records, func(r core.RecordType) string { return r.Type.Name() })
	if !ok {
		return nil
	}
	return fmt.Errorf("the %s %s and %s have one name, and clients know them by that alone; rename one",
		what, fullName(first.Type), fullName(second.Type))
}

// repeated finds the first two items that have one name.
func repeated[T any](items []T, name func(T) string) (first, second T, ok bool) {
	seen := map[string]T{}
	for _, item := range items {
		if earlier, found := seen[name(item)]; found {
			return earlier, item, true
		}
		seen[name(item)] = item
	}
	return first, second, false
}

// fullName has the whole import path, since two packages may have one name too.
func fullName(t reflect.Type) string {
	if t.Name() == "" {
		return t.String()
	}
	return t.PkgPath() + "." + t.Name()
}
