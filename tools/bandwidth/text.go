package bandwidth

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Print writes each direction's totals, and its dearest parts up to a number, for a terminal.
func (p *Profile) Print(out io.Writer, parts int) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	p.print(w, "down", p.Down, parts)
	p.print(w, "up", p.Up, parts)
	return w.Flush()
}

func (p *Profile) print(w io.Writer, name string, d Direction, parts int) {
	var totals []string
	for _, total := range d.Totals {
		if share := d.Percent(total); share >= 1 {
			totals = append(totals, fmt.Sprintf("%s %.0f%%", total.Label(), share))
		}
	}
	fmt.Fprintf(w, "\n%s, %.0f bytes a second for each player: %s\n", name, p.Rate(d.Bytes), strings.Join(totals, ", "))
	for _, part := range d.Top(parts) {
		fmt.Fprintf(w, "%9.1f\t%5.1f%%\t%s\t%s\n", p.Rate(part.Bytes), d.Percent(part), part.Kind, part.Label())
	}
}
