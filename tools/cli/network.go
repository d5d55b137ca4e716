package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/transport/link"
)

// networkFlags are the flags that describe a bad network.
type networkFlags struct {
	rtt, jitter, rebind time.Duration
	loss                string
	burst               float64
	mtu                 int
	seed                uint64
	outages             []string
}

func (n *networkFlags) add(c *cobra.Command) {
	f := c.Flags()
	f.DurationVar(&n.rtt, "rtt", 0, "round trip to add, such as 200ms")
	f.DurationVar(&n.jitter, "jitter", 0, "how far each packet's delay varies either way")
	f.StringVar(&n.loss, "loss", "0", "`percent` of packets lost, in each direction")
	f.Float64Var(&n.burst, "burst", 1, "mean length of a run of losses, in `packets`")
	f.IntVar(&n.mtu, "mtu", 0, "largest UDP payload that passes, in `bytes` (default any)")
	f.Uint64Var(&n.seed, "seed", 1, "seed of everything that is left to chance")
	f.StringSliceVar(&n.outages, "outage", nil, "cut every link `AT:FOR`, such as 5s:5s; may be repeated")
	f.DurationVar(&n.rebind, "rebind", 0, "give each client a new port this often")
}

func (n *networkFlags) config() (link.Config, error) {
	loss, err := strconv.ParseFloat(strings.TrimSuffix(n.loss, "%"), 64)
	switch {
	case err != nil || !(loss >= 0 && loss <= 100):
		return link.Config{}, fmt.Errorf("--loss is %q; it must be a percentage from 0 to 100", n.loss)
	case n.rtt < 0 || n.jitter < 0 || n.rebind < 0 || n.mtu < 0 || !(n.burst >= 0):
		return link.Config{}, errors.New("--rtt, --jitter, --burst, --mtu and --rebind cannot be negative")
	}
	cfg := link.Symmetric(n.seed, n.rtt, n.jitter, loss/100)
	for _, p := range []*link.Profile{&cfg.Up, &cfg.Down} {
		p.MTU = n.mtu
		if loss > 0 {
			p.Burst = n.burst
		}
	}
	for _, text := range n.outages {
		from, length, _ := strings.Cut(text, ":")
		at, atErr := time.ParseDuration(from)
		span, spanErr := time.ParseDuration(length)
		if atErr != nil || spanErr != nil || at < 0 || span <= 0 {
			return link.Config{}, fmt.Errorf("--outage is %q; it must be AT:FOR, such as 5s:5s", text)
		}
		cfg.Outages = append(cfg.Outages, link.Outage{At: at, For: span})
	}
	return cfg, nil
}
