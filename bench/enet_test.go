//go:build enet

package bench_test

import "testing"

func TestENetMeetsItsLink(t *testing.T) {
	// 200 bytes and half of 100 are 250, and ENet adds about 10 to each message.
	meetLink(t, "enet", "{figure: down_bytes_per_tick, max: 350}")
}
