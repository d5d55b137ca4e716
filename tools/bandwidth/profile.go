// Package bandwidth is the bandwidth profiler: it says which table, field, event, command or framing each byte of a
// connection was spent on. It reads the messages on the client's side, so a server does nothing for it, and it names no
// game. It is public for the bots and the bench, in whose reports users meet it.
package bandwidth

import (
	"cmp"
	"slices"
)

// The kinds of Part.
const (
	Table   = "table"
	Event   = "event"
	Command = "command"
	Input   = "input"
	Session = "session"
	Framing = "framing"
)

// Profile is where some players' bytes went.
type Profile struct {
	// PlayerSeconds is the time that was measured, summed over the players.
	PlayerSeconds float64   `json:"player_seconds"`
	Down          Direction `json:"down"`
	Up            Direction `json:"up"`
}

// Direction is the UDP or TCP payload that went one way. Totals and Parts each add up to Bytes, the dearest first.
type Direction struct {
	Bytes float64 `json:"bytes"`
	// Totals has one entry for each table, event and command, and one for each other kind.
	Totals []Part `json:"totals"`
	Parts  []Part `json:"parts"`
}

// Part is one thing that bytes were spent on. Fields are packed as bits, so Bytes counts in eighths.
type Part struct {
	Kind string `json:"kind"`
	// Of names the table, event or command.
	Of string `json:"of,omitempty"`
	// Name is a field's, or says in brackets what else the bytes were.
	Name  string  `json:"name,omitempty"`
	Bytes float64 `json:"bytes"`
}

// Label names the part as a game's code would: Ships.Pos.X.
func (p Part) Label() string {
	switch {
	case p.Of == "" || p.Name == "":
		return cmp.Or(p.Of, p.Name, p.Kind)
	case p.Name[0] == '(':
		return p.Of + " " + p.Name
	}
	return p.Of + "." + p.Name
}

// Rate is so many bytes as bytes a second for each player.
func (p *Profile) Rate(bytes float64) float64 {
	if p.PlayerSeconds == 0 {
		return 0
	}
	return bytes / p.PlayerSeconds
}

// Percent is a part's share of the direction.
func (d Direction) Percent(p Part) float64 { return 100 * p.Bytes / max(d.Bytes, 1) }

// Top gives the n dearest parts, and then the rest as one.
func (d Direction) Top(n int) []Part {
	if len(d.Parts) <= n+1 {
		return d.Parts
	}
	rest := Part{Name: "all others"}
	for _, p := range d.Parts[n:] {
		rest.Bytes += p.Bytes
	}
	return append(slices.Clone(d.Parts[:n]), rest)
}

// Add takes in the profile of more players, or of more time.
func (p *Profile) Add(other *Profile) {
	p.PlayerSeconds += other.PlayerSeconds
	p.Down = direction(slices.Concat(p.Down.Parts, other.Down.Parts))
	p.Up = direction(slices.Concat(p.Up.Parts, other.Up.Parts))
}

func direction(parts []Part) Direction {
	d := Direction{Parts: merge(parts)}
	totals := slices.Clone(d.Parts)
	for i := range totals {
		d.Bytes += totals[i].Bytes
		totals[i].Name = ""
	}
	d.Totals = merge(totals)
	return d
}

// merge sums the parts that are alike, and sorts them.
func merge(parts []Part) []Part {
	sums := map[Part]float64{}
	for _, p := range parts {
		sums[Part{Kind: p.Kind, Of: p.Of, Name: p.Name}] += p.Bytes
	}
	merged := []Part{}
	for p, bytes := range sums {
		if bytes != 0 {
			p.Bytes = bytes
			merged = append(merged, p)
		}
	}
	slices.SortFunc(merged, func(a, b Part) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Of, b.Of), cmp.Compare(a.Name, b.Name))
	})
	return merged
}
