package load

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"os"
	"slices"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/tickhold/tickhold/bench/internal/child"
	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/bench/internal/scenario"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/tools/outfile"
)

// Place is where a trial runs.
type Place struct {
	Games   []*sim.Game
	Scratch string
	// Start starts a child that calls Serve, and gives it an Order.
	Start func(o Order, reply any) (*child.Process, error)
	// Profile, if set, is the file for a CPU profile of the server.
	Profile string
}

// Run runs a trial. The process must end afterwards: its connections are left to the system, which frees them faster.
func Run(t *scenario.Trial, p Place) (figure.Outcome, error) {
	r := &run{Trial: t, Place: p}
	measure := map[string]func() (figure.Values, error){
		scenario.Cost: r.cost, scenario.Capacity: r.capacity, scenario.Idle: r.idle, scenario.Flood: r.flood,
	}[t.Kind]
	v, err := measure()
	known, _ := figure.Of(t.Kind)
	maps.DeleteFunc(v, func(name string, _ float64) bool { return !slices.Contains(known, name) })
	return figure.Outcome{Path: "loopback", Groups: []figure.Group{{Values: v, Curve: r.curve}}, Notes: r.notes}, err
}

type run struct {
	*scenario.Trial
	Place
	notes []string
	curve *figure.Curve
}

// target is a server that this trial started.
type target struct {
	*child.Process
	addresses
	data string
	// empty is its usage before any room.
	empty usage
}

func (r *run) start(o Order) (*target, error) {
	s := &target{data: o.Data}
	var err error
	if s.Process, err = r.Start(o, &s.addresses); err != nil {
		return nil, err
	}
	if err := s.Ask(weigh(true), &s.empty); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

// startWithData starts Tickhold's server with a new data folder.
func (r *run) startWithData() (*target, error) {
	data, err := os.MkdirTemp(r.Scratch, "")
	if err != nil {
		return nil, err
	}
	return r.start(Order{Data: data, Journal: r.Journal == "on"})
}

func (s *target) stop() {
	s.Stop()
	_ = os.RemoveAll(s.data) // the runner removes the whole scratch folder later
}

func (s *target) admin(method, path string, read func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Hour)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, s.Admin+path, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return read(response.Body)
}

// reading is the server's metrics and both processes' CPU at one moment.
type reading struct {
	usage
	at      time.Time
	load    time.Duration
	metrics map[string]*dto.MetricFamily
}

func (s *target) scrape(r *reading) error {
	if s.Admin == "" {
		return nil
	}
	return s.admin(http.MethodGet, "/metrics", func(body io.Reader) (err error) {
		parser := expfmt.NewTextParser(model.UTF8Validation)
		r.metrics, err = parser.TextToMetricFamilies(body)
		return err
	})
}

func (s *target) clock(r *reading) error {
	err := s.Ask(weigh(false), &r.usage)
	r.at = time.Now()
	r.load = child.CPU()
	return err
}

// window is what happened between two readings. The scrapes lie outside the time whose CPU is counted.
type window struct {
	from, to reading
}

func (s *target) watch(wait func() error) (w window, err error) {
	for _, step := range []func() error{
		func() error { return s.scrape(&w.from) },
		func() error { return s.clock(&w.from) },
		wait,
		func() error { return s.clock(&w.to) },
		func() error { return s.scrape(&w.to) },
	} {
		if err := step(); err != nil {
			return w, err
		}
	}
	return w, nil
}

// pass lets the trial's duration go by, and has the server profiled meanwhile if that is wanted.
func (r *run) pass(s *target) error {
	if r.Profile == "" || s.Admin == "" {
		time.Sleep(r.Duration)
		return nil
	}
	return s.admin(http.MethodGet, fmt.Sprint("/debug/pprof/profile?seconds=", int(r.Duration.Seconds())), func(body io.Reader) error {
		data, err := io.ReadAll(body)
		if err != nil {
			return err
		}
		const gzip = "\x1f\x8b"
		return outfile.Kind{Name: "a profile", Is: outfile.Starts(gzip)}.WriteBytes(r.Profile, data)
	})
}

func (w *window) seconds() float64 { return w.to.at.Sub(w.from.at).Seconds() }

// cpu gives the shares of a core, and the server's CPU in microseconds.
func (w *window) cpu() (v figure.Values, micros float64) {
	used := w.to.CPU - w.from.CPU
	return figure.Values{
		"server_cpu_pct": 100 * used.Seconds() / w.seconds(),
		"load_cpu_pct":   100 * (w.to.load - w.from.load).Seconds() / w.seconds(),
	}, used.Seconds() * 1e6
}

func (r *reading) sum(name string) (total float64) {
	for _, m := range r.metrics[name].GetMetric() {
		total += m.GetCounter().GetValue() + m.GetGauge().GetValue()
	}
	return total
}

func (r *reading) refused() float64 {
	return r.sum("tickhold_refused_total") + r.sum("tickhold_dropped_total")
}

func (r *reading) ticks() *dto.Histogram {
	if all := r.metrics["tickhold_tick_seconds"].GetMetric(); len(all) > 0 {
		return all[0].GetHistogram()
	}
	return nil
}

// tickMillis is a quantile of the window's tick times, taken as spread evenly within each bucket. It is at most a
// bucket's bound exactly when the true one is.
func tickMillis(from, to *dto.Histogram, q float64) float64 {
	rank := q * float64(to.GetSampleCount()-from.GetSampleCount())
	var low, below float64
	for i, b := range to.GetBucket() {
		within := float64(b.GetCumulativeCount() - from.GetBucket()[i].GetCumulativeCount())
		if math.IsInf(b.GetUpperBound(), 1) {
			break
		}
		if within >= rank && within > below {
			return 1000 * (low + (b.GetUpperBound()-low)*(rank-below)/(within-below))
		}
		low = b.GetUpperBound()
		below = within
	}
	return 1000 * low
}
