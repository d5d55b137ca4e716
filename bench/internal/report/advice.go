package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/transport"
)

// briefCases is how many cases have their reasons in view. A larger matrix has them folded, and on the page alone.
const briefCases = 4

// advice says which carrier to pick, and why.
type advice struct {
	// Answers has a line for each audience, over the whole run.
	Answers []string
	Cases   []advisedCase
	Caveats []string
	Rule    string
}

// advisedCase is the choice for one audience on one network.
type advisedCase struct {
	Answer  string
	Reasons []string
}

// Brief reports whether all reasons are worth the room.
func (a *advice) Brief() bool { return len(a.Cases) <= briefCases }

type audience struct {
	name     string
	carriers []string
}

func audiences() (native, browsers audience) {
	browsers = audience{"Browsers", []string{string(transport.WebTransport), string(transport.WebSocket)}}
	native = audience{"Native clients", []string{string(transport.UDP), string(transport.KCP), string(transport.QUIC)}}
	native.carriers = append(native.carriers, browsers.carriers...)
	return native, browsers
}

// usable leaves out baselines, rivals and the carriers that these clients cannot speak.
func (who audience) usable(rows []*results.Row) []*results.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row *results.Row) bool {
		return !slices.Contains(who.carriers, strings.ToLower(row.Labels[carrierAxis]))
	})
}

// advise is nil unless a run compares carriers.
func advise(r *results.Results) *advice {
	native, browsers := audiences()
	all := contests(r)
	if !slices.ContainsFunc(all, func(rows []*results.Row) bool { return len(native.usable(rows)) > 1 }) {
		return nil
	}
	if interrupted(r) {
		return &advice{Answers: []string{"No carrier is picked, since the run is incomplete."}}
	}
	u := ruleFor(r.Kind)
	a := &advice{Rule: u.String(), Caveats: caveats(r)}
	a.add(native, u, all)
	a.add(browsers, u, all)
	for i, carrier := range browsers.carriers {
		measured := func(name string) bool {
			return slices.ContainsFunc(r.Rows, func(row results.Row) bool { return strings.EqualFold(row.Labels[carrierAxis], name) })
		}
		if other := browsers.carriers[1-i]; measured(other) && !measured(carrier) {
			a.Caveats = append(a.Caveats, fmt.Sprintf("For browsers, %s had no rival: %s was not measured.", other, carrier))
		}
	}
	return a
}

func (a *advice) add(who audience, u rule, all [][]*results.Row) {
	var choices []choice
	for _, rows := range all {
		rows = who.usable(rows)
		if len(rows) == 0 {
			continue
		}
		c := u.choose(rows)
		choices = append(choices, c)
		name := who.name
		if network := without(rows[0].Labels, carrierAxis); network != "" {
			name += " with " + network
		}
		a.Cases = append(a.Cases, advisedCase{fmt.Sprintf("%s: %v.", name, c), c.reasons})
	}
	a.Answers = append(a.Answers, who.name+": "+who.answer(choices)+".")
}

// answer names the carriers that are picked most often.
func (who audience) answer(choices []choice) string {
	switch len(choices) {
	case 0:
		return "not measured; add " + list(who.carriers, "or") + " to the carriers"
	case 1:
		return choices[0].String()
	}
	wins := map[string]int{}
	var names []string
	most, unplayable := 0, 0
	for _, c := range choices {
		if c.unplayable {
			unplayable++
		}
		for _, row := range c.picked {
			name := carrierOf(row)
			if wins[name] == 0 {
				names = append(names, name)
			}
			wins[name]++
			most = max(most, wins[name])
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return wins[name] < most })
	text := fmt.Sprintf("%s, best or tied in %d of %d cases", list(names, "or"), most, len(choices))
	if unplayable > 0 {
		text += fmt.Sprintf("; in %d of the %d none is playable", unplayable, len(choices))
	}
	return text
}

func caveats(r *results.Results) (all []string) {
	anyRow := func(is func(*results.Row) bool) bool {
		return slices.ContainsFunc(r.Rows, func(row results.Row) bool { return is(&row) })
	}
	if len(r.Failures) > 0 {
		all = append(all, "Some trials failed, and the pick knows nothing of them.")
	}
	if r.Count(results.Fail) > 0 {
		all = append(all, "Some thresholds failed, and the pick does not weigh them.")
	}
	if anyRow(modelled) {
		all = append(all, "Rows that say modelled met no real TCP, and are a rough guide only.")
	}
	if anyRow(onPath(scenario.Kernel)) && anyRow(onPath(scenario.Simulated)) {
		all = append(all, "Rows on the kernel's path ran on the real clock, where work takes time; on the simulated path it takes none.")
	}
	if anyRow(hasOneSeed) {
		all = append(all, "One seed shows no spread, so a lead may be chance.")
	}
	return all
}

func onPath(path string) func(*results.Row) bool {
	return func(row *results.Row) bool { return strings.HasPrefix(row.Path, path) }
}

func hasOneSeed(row *results.Row) bool {
	for _, s := range row.Figures {
		if len(s.Seeds) > 1 {
			return false
		}
	}
	return true
}

// write ends with the answers, which a terminal then leaves in view.
func (a *advice) write(w io.Writer) {
	if a.Rule != "" {
		fmt.Fprintf(w, "\n%s\n\n", a.Rule)
	}
	for _, c := range a.Cases {
		fmt.Fprintln(w, plain(c.Answer))
		if a.Brief() {
			for _, reason := range c.Reasons {
				fmt.Fprintf(w, "  %s\n", reason)
			}
		}
	}
	if !a.Brief() {
		fmt.Fprintln(w, "The page that --out writes has the figures that decided each case.")
	}
	for _, caveat := range a.Caveats {
		fmt.Fprintln(w, caveat)
	}
	fmt.Fprintln(w, "\nWhich carrier to pick")
	for _, answer := range a.Answers {
		fmt.Fprintf(w, "  %s\n", answer)
	}
}
