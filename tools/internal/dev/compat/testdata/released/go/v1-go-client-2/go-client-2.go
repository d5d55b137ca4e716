package manual

import (
	"time"

	"github.com/tickhold/tickhold/tools/client"
)

func inspect(c *client.Client, now time.Time) {
	d := c.Match().Declaration
	ships := &d.Tables[d.Table("Ships")]
	for _, row := range c.Draw(now).Rows(ships) {
		x := ships.Row.Field("Pos.X").Value(row)
		_ = x
	}
}
