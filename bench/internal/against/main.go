// Command against measures one binary against another, for make bench. Each runs its own bench, and so its own bots:
// the two need share no protocol, only the command line and results.json.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"text/tabwriter"

	"github.com/tickhold/tickhold/bench/internal/results"
)

// round holds two runs that were made one after the other, and so on a machine in much the same state.
type round struct{ ours, theirs *results.Results }

func main() {
	count := flag.Int("rounds", 5, "how often each binary runs")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() < 3 || *count < 1 {
		log.Fatal("usage: against [-rounds N] OURS THEIRS SCENARIO [--set KEY=VALUE]..., with N from 1")
	}
	rounds, err := interleave(*count, flag.Arg(0), flag.Arg(1), flag.Args()[2:])
	if err == nil {
		err = compare(os.Stdout, rounds)
	}
	if err != nil {
		log.Fatal("against: ", err)
	}
}

// interleave has the binaries take turns at going first, so that a drift in the machine's speed favours neither.
func interleave(count int, ours, theirs string, args []string) ([]round, error) {
	rounds := make([]round, count)
	for i := range rounds {
		binaries := []string{ours, theirs}
		runs := make([]*results.Results, len(binaries))
		for _, side := range []int{i % 2, 1 - i%2} {
			log.Printf("round %d of %d: %s", i+1, count, binaries[side])
			run, err := measure(binaries[side], i+1, args)
			if err != nil {
				return nil, err
			}
			runs[side] = run
		}
		rounds[i] = round{runs[0], runs[1]}
	}
	return rounds, nil
}

func measure(binary string, seed int, args []string) (*results.Results, error) {
	dir, err := os.MkdirTemp("", "against")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	own := []string{"--set", "seeds=1", "--set", fmt.Sprint("seed=", seed), "--out", dir}
	output, exit := exec.Command(binary, slices.Concat([]string{"bench"}, args, own)...).CombinedOutput()
	// A missed threshold also gives an exit status, and its figures are as good as any.
	run, err := results.Read(dir)
	if err != nil || run.Done < run.Trials || len(run.Failures) > 0 {
		return nil, fmt.Errorf("%s did not finish: %w\n%s", binary, exit, output)
	}
	for _, note := range run.Notes {
		log.Print("  note: ", note)
	}
	return run, nil
}

// compare writes the median of the rounds' ratios and their range, for each figure of each cell.
func compare(w io.Writer, rounds []round) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "figure\tours\ttheirs\tratio\tspread\trounds\tcell")
	compared := false
	for _, cell := range rounds[0].ours.Rows {
		for _, name := range []string{"cpu_us_per_player_tick", "down_bytes_per_tick", "up_bytes_per_tick"} {
			var ours, theirs, ratio results.Spread
			for _, r := range rounds {
				a := value(r.ours.Find(cell.Labels), name)
				b := value(r.theirs.Find(cell.Labels), name)
				if a > 0 && b > 0 {
					ours.Add(a)
					theirs.Add(b)
					ratio.Add(a / b)
				}
			}
			if len(ratio.Seeds) > 0 {
				compared = true
				fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.3f\t%.3f to %.3f\t%d\t%v\n",
					name, ours.Median, theirs.Median, ratio.Median, ratio.Min, ratio.Max, len(ratio.Seeds), cell.Labels)
			}
		}
	}
	if !compared {
		return errors.New("the two binaries measured CPU or bytes in no common cell")
	}
	return table.Flush()
}

// value is 0 for what was not measured.
func value(row *results.Row, name string) float64 {
	if row == nil || row.Figures[name] == nil {
		return 0
	}
	return row.Figures[name].Median
}
