package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/internal/dev/compat"
)

func TestCommandsAndFlagsAreAsRecordedAndEachHasAnExample(t *testing.T) {
	var lines []string
	var walk func(c *cobra.Command, path string)
	walk = func(c *cobra.Command, path string) {
		for _, sub := range c.Commands() {
			if sub.Hidden {
				continue
			}
			name := strings.TrimSpace(path + " " + sub.Name())
			lines = append(lines, name)
			if sub.Runnable() && sub.Example == "" {
				t.Errorf("the help of %s has no example", name)
			}
			sub.LocalFlags().VisitAll(func(f *pflag.Flag) {
				if !f.Hidden {
					lines = append(lines, fmt.Sprintf("%s --%s %s", name, f.Name, f.Value.Type()))
				}
			})
			walk(sub, name)
		}
	}
	walk(newRoot([]*sim.Game{drift.Game}), "")
	compat.Check(t, "../internal/dev/compat/testdata/flags.txt", lines)
}
