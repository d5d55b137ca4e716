package stall

import (
	"testing"
	"time"
)

func TestOnlyTheTimeThatTheServerRanIsSilence(t *testing.T) {
	var m Meter
	heard := time.Unix(100, 0)
	for _, second := range []int64{100, 101, 102, 162, 163} {
		m.Excuse(time.Unix(second, 0), &heard)
	}
	if silence := time.Unix(163, 0).Sub(heard); silence != 3*time.Second {
		t.Errorf("the silence is %v", silence)
	}
}
