package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/bench"
	"github.com/tickhold/tickhold/sim"
)

func benchCommand(games []*sim.Game) *cobra.Command {
	o := bench.Options{Games: games}
	names := strings.Join(bench.Scenarios(), ", ")
	cmd := &cobra.Command{
		Use:   "bench SCENARIO",
		Short: "Measure what players feel on bad networks, and what a server costs",
		Long: "Run a scenario: a YAML file, or one of the ready ones:\n  " + names + "\n\n" +
			"The exit status is 1 if a threshold fails. A run that is interrupted goes on when it is run again.",
		Example: "  tickhold bench profiles --out results\n" +
			"  tickhold bench loss-matrix --set carrier=udp,kcp --set rtt=80ms --out results\n" +
			"  tickhold bench show loss-matrix > mine.yaml",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give one scenario: a YAML file, or one of " + names)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			o.Scenario, o.Worker = args[0], []string{self, "bench", "worker"}
			o.Table = cmd.OutOrStdout()
			o.Progress = cmd.ErrOrStderr()
			return bench.Run(cmd.Context(), o)
		},
	}
	f := cmd.Flags()
	f.StringVar(&o.Out, "out", "", "the `folder` for report.html, results.json and results.csv")
	f.StringArrayVar(&o.Set, "set", nil, "`KEY=VALUE` replaces one of the scenario's values, and KEY=A,B an axis; may be repeated")
	f.StringArrayVar(&o.Allow, "allow", nil, "a rival's `program` that the scenario may run; may be repeated")
	f.IntVar(&o.Jobs, "jobs", 0, "how many trials run at once (default by the number of cores)")
	f.BoolVar(&o.Profile, "pprof", false, "save a CPU profile of each server that is measured")
	cmd.AddCommand(compareCommand(), showCommand(),
		&cobra.Command{Use: "worker", Hidden: true, Run: func(*cobra.Command, []string) { bench.Work(games) }})
	return cmd
}

func showCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show NAME", Example: "  tickhold bench show loss-matrix > mine.yaml", Short: "Print a ready scenario, to start your own from", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := bench.Scenario(args[0])
			if err == nil {
				_, err = cmd.OutOrStdout().Write(data)
			}
			return err
		},
	}
}

func compareCommand() *cobra.Command {
	var percent float64
	cmd := &cobra.Command{
		Use: "compare BEFORE AFTER", Example: "  tickhold bench compare before after", Short: "Compare two runs' folders, and exit 1 if the second is worse", Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(percent >= 0) {
				return errors.New("--tolerance must be a percentage from 0")
			}
			return bench.Compare(cmd.OutOrStdout(), args[0], args[1], percent/100)
		},
	}
	cmd.Flags().Float64Var(&percent, "tolerance", 10, "by how many `percent` a figure may get worse")
	return cmd
}
