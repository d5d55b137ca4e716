package edge

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestACheckIsSharedWithinItsPeriodAndRepeatedAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tests := 0
		var result error
		check := NewCheck(time.Second, func(context.Context) error {
			tests++
			time.Sleep(5 * time.Second)
			return result
		})
		var callers sync.WaitGroup
		for range 1000 {
			callers.Go(func() { _ = check.Result(t.Context()) })
		}
		callers.Wait()
		result = errors.New("away")
		time.Sleep(time.Second)
		if err := check.Result(t.Context()); !errors.Is(err, result) || tests != 2 {
			t.Errorf("got %v after %d tests", err, tests)
		}
	})
}
