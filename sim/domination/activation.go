package domination

import "github.com/tickhold/tickhold/sim"

// activatePoints switches points on and off by the judged clock. In overtime they stay as they are.
func (m *match) activatePoints() {
	if phase, _ := m.t.Phase(); phase == sim.Overtime {
		return
	}
	now := sim.Millis(max(m.elapsed()-1, 0)) * m.Tick
	for p := range m.s.Points.All() {
		active, until := m.schedule(p, now)
		p.Until = seconds(until)
		if active != p.Active {
			m.switchPoint(p, active)
		}
	}
}

// schedule says whether a point is active at a time, and when that may next change, or 0.
func (m *match) schedule(p *Point, now sim.Millis) (active bool, until sim.Millis) {
	a := &m.Points[p.Index].Activation
	switch {
	case a.Mode == always:
		return true, 0
	case a.Mode == window && now < a.From:
		return false, a.From
	case a.Mode == window && now < a.To:
		return true, a.To
	case a.Mode == window:
		return false, 0
	}
	site, turn := &m.baked.sites[p.Index], int32(0)
	if a.Every > 0 {
		turn = int32(now / a.Every)
	}
	if a.Mode == rotate {
		wait := (site.place - turn%site.peers + site.peers) % site.peers
		active = wait == 0
		until = sim.Millis(turn+max(wait, 1)) * a.Every
	} else {
		active = p.Active
		until = sim.Millis(turn+1) * a.Every
		if turn != p.exact.Draw {
			active = m.drawn(site, a.Every)
			p.exact.Draw = turn
		}
	}
	if site.peers == 1 || a.Mode == random && site.peers <= m.Match.Draw {
		until = 0
	}
	return active, until
}

// drawn reports whether this tick's draw picks a point. Each point of the draw replays the same dice up to its turn.
func (m *match) drawn(site *bakedSite, every sim.Millis) (picked bool) {
	dice, wanted := m.t.Rand(drawSalt+uint64(every)<<16), m.Match.Draw
	for i := range site.place + 1 {
		picked = dice.Below(site.peers-i) < wanted
		if picked {
			wanted--
		}
	}
	return picked
}

func (m *match) switchPoint(p *Point, active bool) {
	if p.OwnedBy != sim.NoTeam {
		m.changeOwner(p, sim.NoTeam, sim.NoTeam, "inactive")
	}
	p.Active = active
	p.Status = Neutral
	p.Holder = sim.NoTeam
	p.By = sim.NoTeam
	p.Full = false
	p.exact.Progress, p.exact.Gained = 0, 0
	m.show(p)
	status := "inactive"
	if active {
		status = "active"
	}
	sim.Log(m.t, progress{mark: m.mark(p), Status: status, By: sim.NoTeam, Holder: sim.NoTeam})
}
