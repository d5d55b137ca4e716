package telemetry

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
)

// topRooms bounds the series that name a room.
const topRooms = 10

// Cost is the share of the last second that a room's turns took.
type Cost struct {
	Room, Game string
	Shard      int
	Busy       float64
}

type topList struct {
	desc  *prometheus.Desc
	costs func() []Cost
}

// ListCosts registers the top list of rooms, which calls costs at each scrape.
func ListCosts(to prometheus.Registerer, costs func() []Cost) {
	const help = "The share of the last second that a room took of its shard, for the ten costliest."
	to.MustRegister(topList{prometheus.NewDesc("tickhold_room_busy_ratio", help, []string{"room", "game", "shard"}, nil), costs})
}

func (l topList) Describe(to chan<- *prometheus.Desc) { to <- l.desc }

func (l topList) Collect(to chan<- prometheus.Metric) {
	costs := l.costs()
	slices.SortFunc(costs, func(a, b Cost) int { return cmp.Or(cmp.Compare(b.Busy, a.Busy), cmp.Compare(a.Room, b.Room)) })
	for _, c := range costs[:min(len(costs), topRooms)] {
		to <- prometheus.MustNewConstMetric(l.desc, prometheus.GaugeValue, c.Busy, c.Room, c.Game, strconv.Itoa(c.Shard))
	}
}
