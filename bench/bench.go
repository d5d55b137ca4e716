// Package bench runs scenarios: it plays a game, or sends bare packets, over a matrix of bad networks and reports what
// players would feel, and it measures what a server costs. It names no game. It is public for tools/cli, not for users,
// who run it as the command of docs/bench.md.
package bench

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/tickhold/tickhold/bench/internal/child"
	"github.com/tickhold/tickhold/bench/internal/report"
	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/settings"
)

//go:embed scenarios/*.yaml
var ready embed.FS

// Options describe a run. Scenario, Games and Worker are needed.
type Options struct {
	// Scenario is a file, or the name of a ready scenario.
	Scenario string
	// Set holds KEY=VALUE for a value that replaces the scenario's, or KEY=A,B for an axis.
	Set []string
	// Allow lists the rivals' programs that the scenario may run.
	Allow []string
	// Out is the folder for the reports. A run that did not finish goes on from what it left there.
	Out   string
	Games []*sim.Game
	// Worker is the command line of a program that calls Work with the same games.
	Worker []string
	// Jobs is how many trials run at once, or 0 for one on each core. Those that measure a server run alone.
	Jobs int
	// Profile saves a CPU profile of each server that is measured, in Out.
	Profile bool
	// Table gets the results and Progress the progress. Either may be nil.
	Table, Progress io.Writer
}

// Run runs a scenario and writes its reports. It fails if a trial or a threshold does, or if ctx ends first; what was
// measured until then is reported all the same.
func Run(ctx context.Context, o Options) error {
	o.Table = cmp.Or(o.Table, io.Discard)
	o.Progress = cmp.Or(o.Progress, io.Discard)
	if len(o.Worker) == 0 || o.Jobs < 0 || o.Profile && o.Out == "" {
		return errors.New("a run needs a worker, a number of jobs from 0, and a folder if it is to save profiles")
	}
	plan, err := readPlan(o.Scenario, o.Set)
	if err != nil {
		return err
	}
	for _, note := range plan.Notes {
		fmt.Fprintln(o.Progress, note)
	}
	if o.Out != "" {
		if err := report.Check(o.Out); err != nil {
			return err
		}
	}
	r := &runner{Options: o, plan: plan}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	all := &results.Results{
		Version: results.Version, Title: cmp.Or(plan.Title, o.Scenario), About: strings.TrimSpace(plan.About), Kind: plan.Kind,
		Command: o.command(), Machine: machine(), Started: time.Now().UTC().Truncate(time.Second),
	}
	if r.ledger, err = results.OpenLedger(o.Out); err != nil {
		return err
	}
	err = r.run(ctx)
	r.gather(all)
	report.Table(o.Table, all)
	report.Published(o.Table, all)
	if o.Out != "" {
		if err = errors.Join(err, report.Save(o.Out, all)); err == nil {
			fmt.Fprintf(o.Table, "\nThe report is %s\n", filepath.Join(o.Out, "report.html"))
		}
	}
	return errors.Join(err, r.ledger.Close(err == nil && all.Done == all.Trials), o.verdict(all))
}

func (o *Options) verdict(all *results.Results) error {
	switch failed := all.Count(results.Fail); {
	case len(all.Failures) > 0:
		return fmt.Errorf("%d of %d trials failed", len(all.Failures), all.Trials)
	case all.Done < all.Trials && o.Out == "":
		return fmt.Errorf("stopped after %d of %d trials; a run with --out can go on later", all.Done, all.Trials)
	case all.Done < all.Trials:
		return fmt.Errorf("stopped after %d of %d trials; the same command goes on from there", all.Done, all.Trials)
	case failed > 0:
		return fmt.Errorf("%d of %d thresholds failed", failed, len(all.Verdicts))
	}
	return nil
}

func (o *Options) command() string {
	words := []string{"bench", o.Scenario}
	for _, set := range o.Set {
		if strings.ContainsAny(set, " \n[{") {
			set = "'" + set + "'"
		}
		words = append(words, "--set", set)
	}
	return strings.Join(words, " ")
}

func machine() string {
	return strings.TrimPrefix(fmt.Sprintf("%s, %d cores, %s/%s, %s",
		child.Processor(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version()), ", ")
}

func readPlan(name string, sets []string) (*scenario.Plan, error) {
	file, err := settings.ReadFile(name)
	if info, statErr := os.Stat(name); statErr != nil || info.IsDir() {
		file.Data, err = Scenario(name)
	}
	if err != nil {
		return nil, err
	}
	return scenario.Read(file, filepath.Dir(name), sets)
}

// Scenarios lists the names of the ready scenarios.
func Scenarios() (names []string) {
	files, _ := fs.ReadDir(ready, "scenarios") // it is embedded
	for _, f := range files {
		names = append(names, strings.TrimSuffix(f.Name(), ".yaml"))
	}
	return names
}

// Scenario gives the file of a ready scenario.
func Scenario(name string) ([]byte, error) {
	data, err := ready.ReadFile("scenarios/" + strings.ToLower(name) + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("there is no file or ready scenario %q; the ready ones are %s", name, strings.Join(Scenarios(), ", "))
	}
	return data, nil
}

// Compare writes what differs between two runs, each a folder or its results.json. It fails if the second lacks what
// the first has, or if a figure is worse by more than tolerance, a share, and by more than its spread over the seeds.
func Compare(w io.Writer, before, after string, tolerance float64) error {
	a, errBefore := results.Read(before)
	b, errAfter := results.Read(after)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return err
	}
	c := results.Compare(a, b, tolerance)
	if c.Compared+len(c.Redefined) == 0 {
		return errors.New("the two runs have no cell in common")
	}
	if a.Machine != b.Machine && scenario.RealTime(a.Kind) {
		fmt.Fprintf(w, "The machines differ: %q and %q.\n", a.Machine, b.Machine)
	}
	if worse := report.Changes(w, c); worse+len(c.Missing) > 0 {
		return fmt.Errorf("%d figures are worse, and %d cells or figures are missing", worse, len(c.Missing))
	}
	return nil
}
