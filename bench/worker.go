package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/xtaci/kcp-go/v5"

	"github.com/tickhold/tickhold/bench/internal/child"
	"github.com/tickhold/tickhold/bench/internal/load"
	"github.com/tickhold/tickhold/bench/internal/play"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/bench/internal/swarm"
	"github.com/tickhold/tickhold/bench/internal/tunnel"
	"github.com/tickhold/tickhold/sim"
)

// job is what a worker is asked to do: be a server, run a trial, or with neither, try whether it can make a tunnel.
type job struct {
	Serve *load.Order
	Trial *scenario.Trial
	// Server is how a trial starts its server.
	Server           child.Spec
	Scratch, Profile string
}

// ask starts a worker and gives it a job. Unless that fails, the caller must Stop it.
func ask(ctx context.Context, spec child.Spec, j job, reply any) (*child.Process, error) {
	p, err := child.Start(ctx, spec)
	if err != nil {
		return nil, err
	}
	if err := p.Ask(j, reply); err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

// Work is all that the process which Options.Worker starts has to call. It never returns.
func Work(games []*sim.Game) {
	// A terminal's interrupt reaches every process, and is the runner's to act on.
	signal.Ignore(os.Interrupt)
	games = append(slices.Clip(games), swarm.Game)
	if name := os.Getenv(play.ContenderVariable); name != "" {
		if err := play.Contend(name, os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	parent := child.Listen()
	var j job
	switch err := parent.Next(&j); {
	case err != nil:
		parent.Answer(nil, err)
	case j.Serve != nil:
		parent.Answer(nil, load.Serve(parent, *j.Serve, games))
	case j.Trial == nil:
		_, err := tunnel.Open()
		parent.Answer(true, err)
	case scenario.RealTime(j.Trial.Kind):
		parent.Answer(load.Run(j.Trial, load.Place{
			Games: games, Scratch: j.Scratch, Profile: j.Profile,
			Start: func(o load.Order, reply any) (*child.Process, error) {
				return ask(context.Background(), j.Server, job{Serve: &o}, reply)
			},
		}))
	case j.Trial.Path == scenario.Simulated:
		simulate(func() {
			parent.Answer(play.Run(j.Trial, play.Place{Games: games, Scratch: j.Scratch, Settle: synctest.Wait}))
		})
	default:
		parent.Answer(play.Run(j.Trial, play.Place{Games: games, Scratch: j.Scratch}))
	}
	os.Exit(0)
}

// simulate calls run on a simulated clock, and ends the process. Only a test can have such a clock, so this
// process becomes a test binary with one test.
func simulate(run func()) {
	os.Args = os.Args[:1]
	noPatterns := func(string, string) (bool, error) { return false, errors.New("a worker takes no patterns") }
	testing.Main(noPatterns, []testing.InternalTest{{Name: "trial", F: func(t *testing.T) {
		synctest.Test(t, func(*testing.T) {
			alignWithKCP()
			run()
			os.Exit(0)
		})
	}}}, nil, nil)
}

// alignWithKCP sleeps until KCP's clock is about to tick. That counts milliseconds from the real moment at which the
// process began, so how it rounds the simulated time would otherwise differ from run to run.
func alignWithKCP() {
	clock := kcp.NewKCP(0, func([]byte, int) {}).Check // which gives the time until the first Update
	for step := time.Millisecond; step > 1; {
		// The tick is at most step away. If it comes within half of that, go round to the same place again.
		half, before := (step+1)/2, clock()
		time.Sleep(half)
		if clock() != before {
			time.Sleep(time.Millisecond - half)
		}
		step = half
	}
}
