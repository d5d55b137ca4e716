// Command coins is the game's server, bots, bench and replay tools.
package main

import (
	"github.com/tickhold/tickhold/tools/cli"

	"coins/game"
)

func main() { cli.Main(game.Game) }
