package manual

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold/tools/client"
)

func inspect(c *client.Client, now time.Time) {
	// BLOCK
}
