package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tickhold/tickhold/bench/internal/child"
	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/report"
	"github.com/tickhold/tickhold/bench/internal/results"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/tools/conditions"
	"github.com/tickhold/tickhold/transport"
)

// playersPerJob is how many players on real sockets weigh as much as one simulated trial, which fills a core. They take
// only a part of one, so that they seldom wait for each other.
const playersPerJob = 24

// runner runs a plan's trials, each in a process of its own.
type runner struct {
	Options
	plan   *scenario.Plan
	ledger *results.Ledger
	// tasks holds every cell's first seed, then every cell's second, so that a machine's drift falls on all alike.
	tasks []*task
	notes []string
	// tunnel is why there can be none, once that has been tried.
	tunnel *error
}

type task struct {
	labels scenario.Labels
	trial  scenario.Trial
	key    string
	// These are set when it has run.
	outcome figure.Outcome
	err     error
}

func (r *runner) prepare(ctx context.Context) error {
	program, err := hashFile(r.Worker[0])
	if err != nil {
		return err
	}
	if cores := child.Cores(); scenario.RealTime(r.plan.Kind) && len(cores) == 0 {
		return fmt.Errorf("kind %s reads a process's CPU and memory from Linux, and this is %s", r.plan.Kind, runtime.GOOS)
	} else if scenario.RealTime(r.plan.Kind) && len(cores) == 1 {
		r.notes = append(r.notes, "the server and its load shared one core")
	}
	if err := r.admitRivals(ctx); err != nil {
		return err
	}
	trials := make([]scenario.Trial, len(r.plan.Cells))
	for i, cell := range r.plan.Cells {
		if trials[i], err = scenario.Resolve(r.plan.Kind, cell.Setup, r.Games); err == nil {
			err = r.choosePath(ctx, &trials[i])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.Scenario, scenario.About(cell.Labels, err))
		}
	}
	for seed := range r.plan.Seeds {
		for i, t := range trials {
			t.Seed = uint64(r.plan.Seed) + uint64(seed)
			data, _ := json.Marshal(t) // it is plain data
			rival, err := hashRival(t.Carrier)
			if err != nil {
				return err
			}
			key := fmt.Sprintf("%016x-%016x", program^rival, xxh3.Hash(data))
			r.tasks = append(r.tasks, &task{labels: r.plan.Cells[i].Labels, trial: t, key: key})
		}
	}
	return nil
}

func hashFile(name string) (uint64, error) {
	f, err := os.Open(name)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	h := xxh3.New()
	_, err = io.Copy(h, f)
	return h.Sum64(), err
}

// choosePath gives TCP the kernel's own where it can, and all else the simulated clock.
func (r *runner) choosePath(ctx context.Context, t *scenario.Trial) error {
	if cfg := conditions.Config(0, &t.Network); t.Path == scenario.Nftables &&
		(len(t.Groups) > 1 || t.Groups[0].Name != "" || len(cfg.Changes) > 0 || max(cfg.Up.Burst, cfg.Down.Burst) > 1) {
		return errors.New("path nftables drops packets independently and at one rate; it takes no burst, groups or changes")
	}
	if scenario.RealTime(t.Kind) || t.Path == scenario.Simulated || t.Path == scenario.Proxy {
		return nil
	}
	if t.Path == scenario.Auto && t.Carrier != string(transport.WebSocket) {
		t.Path = scenario.Simulated
		return nil
	}
	if r.tunnel == nil {
		p, err := ask(ctx, child.Spec{Command: r.Worker, Isolate: true}, job{}, new(bool))
		r.tunnel = &err
		if err == nil {
			p.Stop()
		}
	}
	switch err := *r.tunnel; {
	case err != nil && t.Path != scenario.Auto:
		return fmt.Errorf("path %s needs a network namespace and a TUN device: %w", t.Path, err)
	case err != nil:
		t.Path = scenario.Simulated
		r.notes = slices.Compact(append(r.notes, fmt.Sprintf("TCP is only a stall model here, for want of a network namespace (%v)", err)))
	case t.Path == scenario.Auto:
		t.Path = scenario.Kernel
	}
	return nil
}

// run runs the simulated trials first. Those on the real clock follow, so that no full core makes them late.
func (r *runner) run(ctx context.Context) error {
	var simulated, timed []*task
	for _, t := range r.tasks {
		if _, done := r.ledger.Outcomes[t.key]; done {
			continue
		}
		if t.trial.Path == scenario.Simulated {
			simulated = append(simulated, t)
		} else {
			timed = append(timed, t)
		}
	}
	progress := report.NewProgress(r.Progress, len(r.tasks), len(simulated)+len(timed))
	defer progress.Close()
	if err := r.runAll(ctx, simulated, progress); err != nil {
		return err
	}
	return r.runAll(ctx, timed, progress)
}

// weight is the share of the machine that a trial takes, of r.capacity().
func (r *runner) weight(t *task) int {
	switch {
	case scenario.RealTime(t.trial.Kind):
		return r.capacity()
	case t.trial.Path == scenario.Simulated, r.Jobs > 0:
		return playersPerJob
	}
	return min(max(t.trial.Connections, 8), r.capacity())
}

func (r *runner) capacity() int { return cmp.Or(r.Jobs, runtime.GOMAXPROCS(0)) * playersPerJob }

func (r *runner) runAll(ctx context.Context, waiting []*task, progress *report.Progress) (err error) {
	finished := make(chan *task)
	for busy := 0; ; {
		for len(waiting) > 0 && ctx.Err() == nil && err == nil && busy+r.weight(waiting[0]) <= r.capacity() {
			t := waiting[0]
			waiting = waiting[1:]
			busy = busy + r.weight(t)
			progress.Begin(t.name())
			go func() {
				t.err = r.runOne(ctx, t)
				finished <- t
			}()
		}
		if busy == 0 {
			return err
		}
		t := <-finished
		busy -= r.weight(t)
		switch {
		case t.err == nil:
			err = errors.Join(err, r.ledger.Put(t.key, t.outcome))
		case ctx.Err() != nil:
			t.err = nil
			continue
		}
		progress.End(t.name())
	}
}

func (t *task) name() string {
	return strings.TrimSpace(fmt.Sprintf("%v seed=%d", t.labels, t.trial.Seed))
}

func (r *runner) runOne(ctx context.Context, t *task) error {
	scratch, err := os.MkdirTemp("", "tickhold-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	spec, j := child.Spec{Command: r.Worker}, job{Trial: &t.trial, Scratch: scratch}
	switch cores := child.Cores(); {
	case scenario.RealTime(t.trial.Kind):
		j.Server = child.Spec{Command: r.Worker, Cores: cores[:1], Env: []string{"GOMAXPROCS=1"}}
		spec.Cores = cores[min(1, len(cores)-1):]
		if r.Profile {
			j.Profile = filepath.Join(r.Out, fileName(t.name())+".pprof")
		}
	case t.trial.Path == scenario.Simulated:
		spec.Env = []string{"GOMAXPROCS=1"}
	case t.trial.Path != scenario.Proxy:
		spec.Isolate = true
	}
	// Far more than any trial needs, so that only one that hangs meets it.
	patience := 10*time.Minute + 100*(t.trial.Warmup+t.trial.Duration)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	p, err := ask(ctx, spec, j, &t.outcome)
	if err == nil {
		p.Stop()
	}
	return err
}

func fileName(name string) string {
	return strings.Map(func(c rune) rune {
		if c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' {
			return c
		}
		return '-'
	}, name)
}

// gather puts the outcomes in the order of the cells, whichever finished first.
func (r *runner) gather(all *results.Results) {
	all.Trials, all.Notes = len(r.tasks), r.notes
	for i, cell := range r.plan.Cells {
		var outcomes []figure.Outcome
		for seed := range r.plan.Seeds {
			t := r.tasks[seed*len(r.plan.Cells)+i]
			if o, done := r.ledger.Outcomes[t.key]; done {
				outcomes = append(outcomes, o)
			} else if t.err != nil {
				all.Failures = append(all.Failures, fmt.Sprintf("%s: %v", t.name(), t.err))
			}
		}
		all.Done += len(outcomes)
		all.Add(cell.Labels, outcomes)
	}
	all.Finish(r.plan)
}
