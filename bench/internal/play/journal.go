package play

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tickhold/tickhold/schema/journal"
	"github.com/tickhold/tickhold/sim"
)

// fairRewind is how far from what a player saw its input may be judged, and still count as fair.
const fairRewind = 10 * time.Millisecond

// readJournals sets what the clients claimed beside what the server played.
func (m *match) readJournals(data string) error {
	rooms := map[string][]*player{}
	for _, p := range m.players {
		rooms[p.room] = append(rooms[p.room], p)
	}
	for room, players := range rooms {
		if err := readJournal(filepath.Join(data, "journals", room+".thj"), players); err != nil {
			return fmt.Errorf("the journal of room %s: %w", room, err)
		}
	}
	return nil
}

func readJournal(name string, players []*player) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	j, err := journal.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	if len(j.Faults) > 0 {
		return fmt.Errorf("it is not whole: %v", j.Faults[0])
	}
	for _, record := range j.Records {
		if record.Kind != journal.KindTicks {
			continue
		}
		for tick, err := range j.Ticks(record) {
			if err != nil {
				return err
			}
			for _, p := range players {
				p.judged(tick, time.Second/time.Duration(j.Header.TickRate))
			}
		}
	}
	return nil
}

func (p *player) judged(tick *journal.Tick, period time.Duration) {
	claimed, made := p.seen[tick.Tick]
	if !made {
		return
	}
	f, stamp := p.group, tick.Stamps[p.seat*journal.StampWords:]
	seen, flags := int32(stamp[1]), sim.Flags(stamp[2]>>24)
	// The autopilot, which plays a seat that the server takes for away, has seen nothing.
	f.inputs++
	if flags&sim.Repeated != 0 || seen == 0 {
		f.late++
		return
	}
	age := func(a int32) time.Duration { return time.Duration(a) * period / time.Duration(sim.OneTick) }
	off := age(seen - claimed).Abs()
	f.rewind.add(age(seen))
	f.rewindError.add(off)
	if off > fairRewind {
		f.denied++
	}
}
