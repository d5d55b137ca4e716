package bench_test

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/bench"
)

func TestAnOutageFailsTheScenarioInputDelay(t *testing.T) {
	text, err := bench.Scenario("input-delay")
	if err != nil {
		t.Fatal(err)
	}
	o, table := options(t, string(text)+"outages: [{at: 5s, for: 10s}]\n"), new(strings.Builder)
	o.Table = table
	o.Set = []string{"carrier=udp", "duration=20s", "seeds=1", "players=2"}
	if err := bench.Run(t.Context(), o); err == nil || !strings.Contains(table.String(), "input_delay_ms_p99 is 10") {
		t.Errorf("got %v, and\n%s", err, table)
	}
}
