package bots_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/bandwidth"
	"github.com/tickhold/tickhold/tools/bots"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
	"github.com/tickhold/tickhold/transport/link"
)

// play runs drift, at 60 Hz, for 3 s.
func play(t *testing.T, o bots.Options) (report *bots.Report) {
	rigtest.Run(t, rig.Options{Games: []*sim.Game{drift.Game}}, func(t *testing.T, r *rigtest.Rig) {
		o.Server = r.Lobby.URL
		o.Network = r.Network
		o.Game = drift.Game
		o.Rooms = max(o.Rooms, 1)
		o.Duration = 3 * time.Second
		var err error
		if report, err = bots.Run(t.Context(), o); err != nil {
			t.Fatal(err)
		}
	})
	return report
}

func TestAPerfectLinkBringsExactlyTheFramesDue(t *testing.T) {
	for _, settings := range []string{"", "send_every: 7", "length: 1s"} {
		if r := play(t, bots.Options{Settings: settings}); r.Frames == 0 || r.Frames != r.FramesDue {
			t.Errorf("%q: %d frames of %d due", settings, r.Frames, r.FramesDue)
		}
	}
}

func TestHalfASecondCutOffMissesThirtyFramesEach(t *testing.T) {
	for _, outage := range []link.Outage{{At: time.Second, For: 500 * time.Millisecond}, {At: 2500 * time.Millisecond, For: time.Second}} {
		r := play(t, bots.Options{Link: link.Config{Outages: []link.Outage{outage}}})
		if missed := float64(r.FramesDue-r.Frames) / 4; math.Abs(missed-30) > 2 {
			t.Errorf("%+v: each bot missed %v frames", outage, missed)
		}
	}
}

func TestTheProfileAddsUpToTheWireAndChargesOnlyTablesWithRows(t *testing.T) {
	r := play(t, bots.Options{Settings: "orbs: 300"})
	p := r.Bandwidth
	if math.Abs(p.Down.Bytes/float64(r.Frames)-r.DownBytesPerFrame) > 0.01 || math.Abs(p.Up.Bytes/float64(r.Inputs)-r.UpBytesPerInput) > 0.01 {
		t.Errorf("%v down and %v up do not fit %+v", p.Down.Bytes, p.Up.Bytes, r)
	}
	for _, part := range slices.Concat(p.Down.Parts, p.Up.Parts) {
		if part.Name == "(unreadable)" || part.Bytes < 0 {
			t.Errorf("%+v", part)
		}
	}
	none := play(t, bots.Options{Settings: "orbs: 0"}).Bandwidth
	orbs := func(p bandwidth.Part) bool { return p.Of == "Orbs" }
	if !slices.ContainsFunc(p.Down.Totals, orbs) || slices.ContainsFunc(none.Down.Totals, orbs) {
		t.Errorf("with orbs %v; with none %v", p.Down.Totals, none.Down.Totals)
	}
}

func TestOnlyTheFirstRoomsAreProfiled(t *testing.T) {
	if r := play(t, bots.Options{Rooms: 10}); r.Profiled != 32 {
		t.Errorf("%d of %d bots were profiled", r.Profiled, r.Players)
	}
}
