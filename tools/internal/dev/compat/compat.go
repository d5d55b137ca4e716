// Package compat holds the product to what users were promised: the manual's programs, the flags and the routes. Only
// tests import it.
package compat

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Check fails if a line of the record is not among those that the product has now, which is a break, or if the
// product has one that is not recorded. With TICKHOLD_UPDATE=1 new lines are added; none is ever taken out.
func Check(t *testing.T, file string, now []string) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range missing(recorded, now) {
		t.Errorf("promised, and now gone or changed: %s", line)
	}
	added := missing(now, recorded)
	if os.Getenv("TICKHOLD_UPDATE") != "" {
		all := slices.Compact(slices.Sorted(slices.Values(append(recorded, added...))))
		if err := os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if len(added) > 0 {
		t.Errorf("these would be promised for good; if that is meant, run the test with TICKHOLD_UPDATE=1:\n%s", strings.Join(added, "\n"))
	}
}

func missing(lines, from []string) []string {
	from = slices.Sorted(slices.Values(from))
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(from, line)
		return found
	})
}
