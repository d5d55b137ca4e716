package acceptance

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/server/api"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/domination"
	"github.com/tickhold/tickhold/tools/rig"
)

func TestDominationKnockingOneOfTwoDefendersOutUnfreezesThePoint(t *testing.T) {
	onField(t, rig.Options{}, func(t *testing.T, f field) {
		w := f.open(rig.Room{ID: "a", Settings: corridor + middlePoint + noCountdown},
			lagging(60, 0, 1), lagging(120, 0, 1), lagging(30, 0, 1), lagging(200, 0, 1), lagging(200, 0, 1))
		vanguard, victim, witness := w[0], w[1], w[2]
		f.kickOff(w...)
		victim.walkTo(50, 48)
		w[3].walkTo(49, 51)
		f.Run(time.Second)
		vanguard.walkTo(45, 48)
		w[2].walkTo(46, 46)
		w[4].walkTo(46, 50)
		f.Await("three against two", 10*time.Second, func() bool { return witness.point().Heads == [3]int32{3, 2} })
		frozen, from := witness.point().Progress, len(witness.seen)
		f.Run(3 * time.Second)
		for _, s := range witness.seen[from:] {
			if p := s.points[0]; p.Status != domination.Contested || p.Progress != frozen || frozen == 0 {
				t.Fatalf("at tick %d the point is %v at %d; want it contested at the defenders' %d", s.tick, p.Status, p.Progress, frozen)
			}
		}

		victim.push(0)
		vanguard.Script = nil
		vanguard.Set(&domination.Input{Aim: sim.Vec2{X: 1000}, Ability: domination.Dash})
		f.Await("the defenders' progress to drain", 10*time.Second, func() bool { return witness.point().Holder == 0 })
		first := witness.latest()
		f.Await("the capture", 30*time.Second, func() bool { return witness.point().OwnedBy == 0 })
		// 1.4 × 4 a second is 0.28 a tick, which takes 358 ticks to reach 100.
		if p, took := first.points[0], witness.latest().tick-first.tick+1; p.Progress != 280 || took != 358 {
			t.Errorf("the first tick gave %d thousandths and the capture took %d ticks; want 280 and 358", p.Progress, took)
		}
		if exits := f.controlLog("a", "leave"); len(exits) != 1 || exits[0].Reason != "knocked_back" || exits[0].Seat != 1 {
			t.Errorf("exits: %+v; want only seat 1, knocked back", exits)
		}
	})
}

func TestDominationAnEntryAt200msIsJudgedAtTheRightTick(t *testing.T) {
	for _, rewind := range []bool{true, false} {
		onField(t, rig.Options{}, func(t *testing.T, f field) {
			room := rig.Room{ID: "b", Settings: corridor + middlePoint + noCountdown + fmt.Sprintf("lag: {rewind: %v}", rewind)}
			w := f.open(room, lagging(200, 0, 1), lagging(0, 0, 1))
			runner, witness := w[0], w[1]
			f.kickOff(w...)
			pressed := witness.latest().tick + 2
			f.Run(time.Until(witness.timeOf(pressed, len(witness.seen)-1)))
			runner.push(1)
			f.Run(6 * time.Second)

			// The steps are 0.1, 0.2 and then 0.3 m. The 24th passes the 6.75 m to the padded edge, and the 25th confirms
			// the entry. The first is filed under the key's own tick.
			entry := f.edges("b")[0][0]
			if right := entry.At == pressed+24; right != rewind {
				t.Errorf("with rewind %v, a key at tick %d entered at tick %d", rewind, pressed, entry.At)
			}
			// It is inside for 35 ticks, of which 4 warm up. Progress shows 8 ticks behind, and is never taken back.
			for _, s := range slices.Concat(witness.seen, runner.seen) {
				if want := 240 * sim.Clamp(int32(s.tick-8-(entry.At+4))+1, 0, 31); s.points[0].Progress != want {
					t.Fatalf("at tick %d progress is %d, want %d", s.tick, s.points[0].Progress, want)
				}
			}
		})
	}
}

func TestDominationTimeRunningOutOnAContestedPointStartsOvertime(t *testing.T) {
	onField(t, rig.Options{}, func(t *testing.T, f field) {
		room := rig.Room{ID: "d", Settings: corridor + middlePoint + "match: {countdown: 0, length: 10s}"}
		w := f.open(room, lagging(200, 10*time.Millisecond, 1), lagging(30, 0, 1))
		f.kickOff(w...)
		w[0].walkTo(47, 48)
		w[1].walkTo(49, 48)
		f.Run(40 * time.Second)
		for _, p := range w {
			if p.Phase() != sim.Overtime || p.point().Status != domination.Contested {
				t.Fatalf("half a minute past time, seat %d sees %v and a point that is %v", p.seat(), p.Phase(), p.point().Status)
			}
		}

		w[1].push(-1)
		f.Await("the result", 30*time.Second, func() bool { return w[0].Result() != nil && w[1].Result() != nil })
		f.Run(time.Second)
		end := slices.IndexFunc(w[1].seen, func(s sighting) bool { return s.phase == sim.End })
		owned := slices.IndexFunc(w[1].seen, func(s sighting) bool { return s.points[0].Status == domination.Owned })
		if r := w[0].Result(); end != owned || r.Winner != 0 || r.Reason != "overtime" {
			t.Errorf("the point was owned at frame %d, and the match ended at frame %d with %+v", owned, end, r)
		}
		if n := f.Metric("tickhold_domination_overtimes_total"); n != 1 {
			t.Errorf("the metrics count %v overtimes", n)
		}
	})
}

func TestDominationASpectatorSeesTheWholeMapLateAndTheMetricsFill(t *testing.T) {
	onLongField(t, rig.Options{Quiet: true}, func(t *testing.T, f field) {
		w := f.open(rig.Room{ID: "show", Settings: noCountdown + "network: {spectator_delay: 2s}"}, mixedBots(8, 0)...)
		f.kickOff(w...)
		spectator := f.Join(f.Add("show", api.Entrant{Spectator: true}), rig.PlayerOptions{})
		all, own := rig.State[domination.State](spectator).Players.Len(), rig.State[domination.State](w[0].Player).Players.Len()
		if all != 8 || own >= all {
			t.Errorf("at the start a spectator sees %d players and a player %d; want all 8, and fewer", all, own)
		}
		f.Run(30 * time.Second)
		if behind, frames := w[0].latest().tick-spectator.View().Tick, spectator.Stats().Frames; behind < 39 || frames > 302 {
			t.Errorf("the spectator is %d ticks behind, and got %d frames in 30 s", behind, frames)
		}
		for _, series := range [][]string{
			{"rooms", "game", "domination"}, {"connections"}, {"tick_stage_seconds", "stage", "collect"},
			{"tick_stage_seconds", "stage", "rewind"}, {"tick_stage_seconds", "stage", "capture"},
			{"tick_stage_seconds", "stage", "broadcast"}, {"domination_point_progress_total", "id", "A"},
			{"domination_point_contested_seconds_total"}, {"domination_rewind_hits_total", "kind", "enter"},
			{"domination_rewind_hits_total", "kind", "shot"}, {"domination_rewind_window_seconds"},
		} {
			if f.Metric("tickhold_"+series[0], series[1:]...) == 0 {
				t.Errorf("%v is 0", series)
			}
		}
	})
}

func TestDominationTheControlLogTracesEachOwnerToItsInputs(t *testing.T) {
	onLongField(t, rig.Options{}, func(t *testing.T, f field) {
		w := f.open(rig.Room{ID: "log"}, mixedBots(8, 10*time.Millisecond)...)
		f.Run(75 * time.Second)
		type change struct {
			point   string
			version uint32
		}
		edges, captors := map[change]controlLine{}, map[change][]controlLine{}
		inside := map[change]controlLine{}
		var owners []controlLine
		for _, line := range f.controlLog("log", "enter", "leave", "owner", "captor") {
			switch id := (change{line.Point, line.Version}); line.Kind {
			case "enter":
				edges[id], inside[id] = line, line
			case "leave":
				edges[id] = line
				delete(inside, change{line.Point, line.Entry})
			case "owner":
				owners = append(owners, line)
			case "captor":
				entry, ok := inside[change{line.Point, line.Entry}]
				if !ok || entry.Seat != line.Seat || entry.Input != line.Input || entry.CountsFrom > line.At ||
					entry.At+uint32(entry.Rewound) != entry.Input {
					t.Errorf("%+v does not lead to a stay that counted: %+v", line, entry)
				}
				captors[id] = append(captors[id], entry)
			}
		}
		heard := rig.Events[domination.PointOwned](w[0].Player)
		if len(owners) < 3 {
			t.Fatalf("only %d changes of owner to trace", len(owners))
		}
		for i, owner := range owners {
			entries := captors[change{owner.Point, owner.Version}]
			wrongTeam := func(e controlLine) bool { return e.Team == owner.From || owner.To != sim.NoTeam && e.Team != owner.To }
			if _, ok := edges[change{owner.Point, owner.Cause}]; !ok || len(entries) == 0 || slices.ContainsFunc(entries, wrongTeam) {
				t.Errorf("%+v has no cause, or the wrong captors: %+v", owner, entries)
			}
			if i < len(heard) && (heard[i].Version != owner.Version || heard[i].Team != owner.To) {
				t.Errorf("the log has %+v where a player heard %+v", owner, heard[i])
			}
		}
	})
}

func TestDominationAtATickOf100msAPointTakes209TicksAndSpectatorsGetEveryOther(t *testing.T) {
	onField(t, rig.Options{}, func(t *testing.T, f field) {
		room := rig.Room{ID: "slow", Settings: corridor + middlePoint + noCountdown + "tick: 100ms\n"}
		w := f.open(room, lagging(200, 0, 1), lagging(30, 0, 1))
		f.kickOff(w...)
		spectator := f.Join(f.Add("slow", api.Entrant{Spectator: true}), rig.PlayerOptions{})
		w[0].walkTo(48, 48)
		f.Run(5 * time.Second)
		before := spectator.Stats().Frames
		f.Run(20 * time.Second)
		if frames := spectator.Stats().Frames - before; frames < 99 || frames > 101 {
			t.Errorf("the spectator got %d frames in 200 ticks", frames)
		}
		lines := f.controlLog("slow", "enter", "owner")
		if len(lines) != 2 || lines[1].At-lines[0].CountsFrom+1 != 209 || w[1].point().OwnedBy != 0 {
			t.Errorf("the control log has %+v, and the rival sees %+v", lines, w[1].point())
		}
	})
}
