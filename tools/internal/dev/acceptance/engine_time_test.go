package acceptance

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/server"
	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
	"github.com/tickhold/tickhold/tools/client"
	"github.com/tickhold/tickhold/tools/rig"
	"github.com/tickhold/tickhold/tools/rig/rigtest"
	"github.com/tickhold/tickhold/transport"
)

// inputDelays collects a player's delays from key to effect.
type inputDelays []time.Duration

func (d *inputDelays) on(o rig.PlayerOptions) rig.PlayerOptions {
	o.Config.Probes.Effect = func(delay time.Duration) { *d = append(*d, delay) }
	return o
}

// over runs for a while, and gives the delays in that time and the share of inputs that the server found late.
func (d *inputDelays) over(r *rigtest.Rig, span time.Duration) (delays []time.Duration, late float64) {
	*d = nil
	lateBefore, before := r.Metric("tickhold_late_inputs_total"), r.Metric("tickhold_inputs_total")
	r.Run(span)
	return *d, (r.Metric("tickhold_late_inputs_total") - lateBefore) / (r.Metric("tickhold_inputs_total") - before)
}

func TestInputsArriveBeforeTheirTickAtZeroRTT(t *testing.T) {
	onEveryCarrier(t, withDrift(), func(t *testing.T, r *rigtest.Rig, carrier transport.Carrier) {
		var d inputDelays
		p := r.Play(rig.Room{Players: 1, Settings: slowSpace}, d.on(rig.PlayerOptions{Carrier: carrier}))[0]
		r.Run(2 * time.Second)
		delays, _ := d.over(r, 3*time.Second)
		if late := r.Metric("tickhold_late_inputs_total"); late > 0 || len(delays) < 59 || percentile(delays, 99) > 10*time.Millisecond {
			t.Errorf("%v inputs were late, and %d took up to %v to show", late, len(delays), percentile(delays, 99))
		}
		wantClean(t, p)
	})
}

func TestAGameAt30FPSKeepsUpWith128TicksASecond(t *testing.T) {
	rigtest.Run(t, withDrift(), func(t *testing.T, r *rigtest.Rig) {
		var d inputDelays
		r.Play(rig.Room{Players: 1, Settings: "tick_rate: 128"}, d.on(rig.PlayerOptions{FPS: 30, Link: badLink(40, 0, 0)}))
		r.Run(2 * time.Second)
		if delays, late := d.over(r, 5*time.Second); len(delays) < 5*128-10 || late > 0.01 {
			t.Errorf("%d inputs took effect in 5 s, and %.1f%% were late", len(delays), 100*late)
		}
	})
}

func TestTenPercentLossMakesFewInputsLateAndCostsLittleDelay(t *testing.T) {
	rigtest.Run(t, withDrift(), func(t *testing.T, r *rigtest.Rig) {
		var d inputDelays
		p := r.Play(rig.Room{Players: 1, Settings: slowSpace}, d.on(rig.PlayerOptions{Link: badLink(100, 0, 0)}))[0]
		r.Run(3 * time.Second)
		clean, _ := d.over(r, 5*time.Second)
		lossy := badLink(100, 0, 10)
		p.Link.Set(lossy.Up, lossy.Down)
		r.Run(3 * time.Second)
		delays, late := d.over(r, 100*time.Second)
		t.Logf("p99 %v with no loss; p50 %v and p99 %v with loss; %.1f%% late",
			percentile(clean, 99), percentile(delays, 50), percentile(delays, 99), 100*late)
		if late > 0.025 || percentile(clean, 99) > 110*time.Millisecond ||
			percentile(delays, 50) > 125*time.Millisecond || percentile(delays, 99) > percentile(clean, 99)+150*time.Millisecond {
			t.Error("want under 2.5% late, half a tick more at p50 and three ticks at p99")
		}
		if s := p.Stats(); s.Loss < 0.03 || s.Loss > 0.2 || (s.RTT-100*time.Millisecond).Abs() > 5*time.Millisecond {
			t.Errorf("the client reckons with a loss of %.2f and a round trip of %v", s.Loss, s.RTT)
		}
	})
}

func TestRTTJumpsFrom30To250msAndBack(t *testing.T) {
	onEveryCarrier(t, withDrift(), func(t *testing.T, r *rigtest.Rig, carrier transport.Carrier) {
		var d inputDelays
		var made []time.Time
		p := r.Play(rig.Room{Players: 1, Settings: slowSpace}, d.on(rig.PlayerOptions{
			Carrier: carrier, Link: badLink(30, 0, 0),
			Script: func(p *rig.Player, tick uint32) { flyEast(p, tick); made = append(made, time.Now()) },
		}))[0]
		r.Run(3 * time.Second)
		from, start := ownShip(p).Pos.X, p.View().Tick
		for _, rtt := range []time.Duration{250, 30} {
			l := badLink(rtt, 0, 0)
			p.Link.Set(l.Up, l.Down)
			r.Run(5 * time.Second)
			delays, late := d.over(r, 2*time.Second)
			if over := percentile(delays, 99) - rtt*time.Millisecond; late > 0 || over > 25*time.Millisecond {
				t.Errorf("at %d ms, %.0f%% of inputs are late, and they take %v longer than a round trip", rtt, 100*late, over)
			}
		}
		for i := 4; i < len(made); i++ {
			if span := made[i].Sub(made[i-4]); span < 140*time.Millisecond {
				t.Fatalf("five inputs came in a burst of %v", span)
			}
		}
		if flown, ticks := ownShip(p).Pos.X-from, int32(p.View().Tick-start); flown != 100*ticks || p.Stats().Recoveries > 0 {
			t.Errorf("the ship flew %d mm in %d ticks, at 100 a tick, with %d recoveries", flown, ticks, p.Stats().Recoveries)
		}
	})
}

// playByOwnClock plays a seat for ten seconds, and gives the client its times through clock.
func playByOwnClock(t *testing.T, r *rigtest.Rig, o rig.PlayerOptions, clock func(elapsed time.Duration) time.Time) {
	t.Helper()
	o.Link, o.Script = badLink(60, 0, 0), flyEast
	p := r.Connect(r.Open(rig.Room{Players: 1, Settings: slowSpace})[0], o)
	p.Suspended = true
	var from int32
	var start uint32
	for began, ms := time.Now(), 0; ms < 10_000; ms += 4 {
		if err := p.Poll(clock(time.Since(began))); err != nil {
			t.Fatal(err)
		}
		if r.Run(4 * time.Millisecond); ms == 2000 {
			from, start = ownShip(p).Pos.X, p.View().Tick
		}
	}
	if flown, ticks := ownShip(p).Pos.X-from, int32(p.View().Tick-start); flown != 100*ticks || ticks < 159 || ticks > 161 {
		t.Errorf("the ship flew %d mm in %d ticks; want 100 a tick for 160", flown, ticks)
	}
	if s := p.Stats(); s.Inputs > 205 || s.Recoveries > 0 {
		t.Errorf("the client made %d inputs in 200 ticks, with %d recoveries", s.Inputs, s.Recoveries)
	}
	wantClean(t, p)
}

func TestAClockThatRuns10PercentFastGainsNothing(t *testing.T) {
	onEveryCarrier(t, withDrift(), func(t *testing.T, r *rigtest.Rig, carrier transport.Carrier) {
		began := time.Now()
		o := rig.PlayerOptions{Carrier: carrier}
		// Only the client is fooled: its carrier keeps the true time.
		o.Config.Dial = trueTimeDial
		playByOwnClock(t, r, o, func(elapsed time.Duration) time.Time { return began.Add(elapsed * 11 / 10) })
	})
}

func TestAWallClockThatIsHoursOffChangesNothing(t *testing.T) {
	onEveryCarrier(t, withDrift(), func(t *testing.T, r *rigtest.Rig, carrier transport.Carrier) {
		wrong := time.Now().Add(-7 * time.Hour)
		o := rig.PlayerOptions{Carrier: carrier}
		o.Config.Dial = trueTimeDial
		playByOwnClock(t, r, o, wrong.Add)
	})
}

func TestInputsGoOnAfterTheServerHasLostSeconds(t *testing.T) {
	rigtest.Run(t, withDrift(), func(t *testing.T, r *rigtest.Rig) {
		o := rig.PlayerOptions{Link: badLink(60, 0, 0), Config: client.Config{Dial: trueTimeDial}}
		p := r.Connect(r.Open(rig.Room{Players: 1, Settings: slowSpace})[0], o)
		p.Suspended = true
		// To a client, a server that gives up time looks like its own clock leaping ahead.
		var lost time.Duration
		var before client.Stats
		for ms := 0; ms < 12_000; ms += 5 {
			if ms >= 2000 && ms < 2600 && ms%200 == 0 {
				lost += 800 * time.Millisecond
			} else if ms == 10_000 {
				before = p.Stats()
			}
			_ = p.Poll(time.Now().Add(lost))
			r.Run(5 * time.Millisecond)
		}
		if s := p.Stats(); s.Inputs-before.Inputs < 39 || s.LateInputs > before.LateInputs || s.InputLead > 50*time.Millisecond || s.Recoveries > 0 {
			t.Errorf("the last two seconds took it from %+v to %+v", before, s)
		}
	})
}

func TestMissingFramesAloneDoNotDoubleAClientsPackets(t *testing.T) {
	rigtest.Run(t, withDrift(), func(t *testing.T, r *rigtest.Rig) {
		var o rig.PlayerOptions
		o.Link.Down.Loss = 0.2
		p := r.Play(rig.Room{Players: 1, Settings: slowSpace}, o)[0]
		r.Run(10 * time.Second)
		if s := p.Stats(); s.Loss < 0.05 || s.Traffic.PacketsOut > s.Inputs+10 {
			t.Errorf("got %+v", s)
		}
	})
}

// trueTime is a carrier that reads the real clock, and says that each message arrived when it was polled for.
type trueTime struct {
	transport.Client
	now time.Time
	to  transport.Receiver
}

func trueTimeDial(n transport.Network, e transport.Endpoint, c transport.Credentials) (transport.Client, error) {
	conn, err := client.Dial(n, e, c)
	return &trueTime{Client: conn}, err
}

func (c *trueTime) Flush(time.Time) error { return c.Client.Flush(time.Now()) }

func (c *trueTime) Poll(now time.Time, r transport.Receiver) error {
	c.now, c.to = now, r
	return c.Client.Poll(time.Now(), c)
}

func (c *trueTime) Receive(lane transport.Lane, msg []byte, _ time.Time) {
	c.to.Receive(lane, msg, c.now)
}

func TestTicksAndEventNumbersWrap(t *testing.T) {
	o := withDrift()
	o.Server = func(o *server.Options) { o.FirstTick = 1<<32 - 50 }
	onEveryCarrier(t, o, func(t *testing.T, r *rigtest.Rig, carrier transport.Carrier) {
		var worst float64
		options := rig.PlayerOptions{Carrier: carrier, Link: badLink(60, 0, 0), FPS: 60, Script: flyEast}
		options.Config.Probes.Correction = func(d float64) { worst = max(worst, d) }
		p := r.Play(rig.Room{Players: 1, Settings: slowSpace}, options)[0]
		first, c := p.View().Tick, chatter{r: r, p: p}
		c.talk(t, 7*time.Second)
		r.Run(time.Second)
		if last := p.Events[len(p.Events)-1].Number; first < 1<<31 || p.View().Tick > 200 || last > 100 {
			t.Fatalf("ticks went from %d to %d and events to %d, which is no wrap", first, p.View().Tick, last)
		}
		if s := p.Stats(); worst > 0 || s.LateInputs > 0 || s.Recoveries > 0 {
			t.Errorf("the largest correction was %v mm, with %+v", worst, s)
		}
		p.Link.Cut(2 * time.Second)
		r.Run(5 * time.Second)
		c.wantHeard(t, p)
		wantClean(t, p)
	})
}

func TestASingleKeyPressInALostPacketHappensOnce(t *testing.T) {
	onEveryCarrier(t, withDrift(), func(t *testing.T, r *rigtest.Rig, carrier transport.Carrier) {
		p := r.Play(rig.Room{Players: 1, Settings: slowSpace}, rig.PlayerOptions{Carrier: carrier, Link: badLink(60, 0, 0)})[0]
		r.Run(time.Second)
		const presses = 8
		for i := range presses {
			// The key is up again before the tick, and the cut takes one packet or several.
			p.Set(&drift.Input{Ping: true})
			p.Set(&drift.Input{})
			p.Link.Cut(time.Duration(1+i%4) * 50 * time.Millisecond)
			r.Run(1500 * time.Millisecond)
		}
		if counted, heard := ownShip(p).Pings, len(rig.Events[drift.Pinged](p)); counted != presses || heard != presses {
			t.Errorf("%d presses were counted %d times, and answered %d times", presses, counted, heard)
		}
		wantClean(t, p)
	})
}

func TestStampsSayWhenAKeyWasPressedAndWhatTheScreenShowed(t *testing.T) {
	rigtest.Run(t, withDrift(), func(t *testing.T, r *rigtest.Rig) {
		p := r.Play(rig.Room{Players: 1, Settings: slowSpace}, rig.PlayerOptions{Link: badLink(100, 0, 0)})[0]
		r.Run(3 * time.Second)
		for i, ago := range []time.Duration{0, 25 * time.Millisecond} {
			p.Script = func(p *rig.Player, _ uint32) {
				if p.Script = nil; p.SetInput(&drift.Input{Ping: true}, time.Now().Add(-ago)) != nil {
					t.Error("the input was refused")
				}
			}
			r.Run(time.Second)
			// The input takes a tick to travel. The screen is a tick behind for the way down, and two for interpolation.
			ping, made := rig.Events[drift.Pinged](p)[i], sim.OneTick+sim.Age(i)*sim.OneTick/2
			if ping.Made < made || ping.Made > made+32 || ping.Seen-ping.Made < 3*sim.OneTick-16 || ping.Seen-ping.Made > 3*sim.OneTick+16 {
				t.Errorf("a key of %v ago has the stamps %+v; want %d and 768 more", ago, ping, made)
			}
		}
	})
}
