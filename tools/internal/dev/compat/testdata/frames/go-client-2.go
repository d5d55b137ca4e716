package manual

import (
	"context"
	"errors"

	"github.com/tickhold/tickhold/tools/client"
)

func logIn(ctx context.Context, url string, load func() string, save func(string)) any {
	// BLOCK
	return session
}
