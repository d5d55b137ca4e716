package play

import "github.com/tickhold/tickhold/tools/rig"

// judgeView sets the newest view beside the server's state at the same tick. No delay or interpolation comes into that,
// so only rows that were held back can be off.
func (p *player) judgeView(past rig.Past) {
	view := p.View()
	if view == nil || past.At(view.Tick) == nil {
		return
	}
	game := p.group.game
	for table := engineTables; table < game.Shown; table++ {
		lerps := publicLerps(&game.Tables[table])
		if len(lerps) == 0 {
			continue
		}
		for _, row := range view.Rows(&view.Game.Tables[table]) {
			if off, exists := distance(past, moment{tick: view.Tick}, table, lerps, row); exists {
				p.group.tables[table].viewError.add(off)
			}
		}
	}
}
