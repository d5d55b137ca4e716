package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/tools/internal/gen"
)

func genCommand(games []*sim.Game) *cobra.Command {
	var language, name, out string
	cmd := &cobra.Command{
		Use:     "gen --lang LANGUAGE --game NAME --out DIR",
		Example: "  tickhold gen --lang csharp --out Assets/Scripts",
		Short:   "Write a game's rows, input, events and commands as types for a client",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			game, err := findGame(games, name)
			if err != nil {
				return err
			}
			files, err := gen.Generate(language, game.Layout())
			if err != nil {
				return err
			}
			paths, err := gen.Save(out, files)
			for _, path := range paths {
				fmt.Fprintln(cmd.OutOrStdout(), path)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&language, "lang", "", "the `language`: "+strings.Join(gen.Languages(), ", "))
	cmd.Flags().StringVar(&name, "game", "", "the game's `name` (default the first)")
	cmd.Flags().StringVar(&out, "out", ".", "the `folder` to write to")
	_ = cmd.MarkFlagRequired("lang") // the flag exists
	return cmd
}
