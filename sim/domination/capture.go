package domination

import "github.com/tickhold/tickhold/sim"

func (m *match) advanceCaptures() {
	for p := range m.s.Points.All() {
		if !p.Active {
			continue
		}
		status, by, holder, full, before := p.Status, p.By, p.Holder, p.Full, p.exact.Progress
		m.advance(p, &m.Points[p.Index])
		if moved := sim.Abs(p.exact.Progress - before); moved > 0 {
			m.t.Measure(pointProgress, m.Points[p.Index].ID, int64(moved))
		}
		turned := p.Status != status || p.By != by || p.Holder != holder || p.Full != full
		newSecond := m.elapsed()%m.baked.rate == 0 && p.exact.Progress != before
		if turned || newSecond {
			m.show(p)
			m.logProgress(p)
		} else if p.Progress != p.exact.Progress/1000 && m.elapsed()%m.showEvery(p) == 0 {
			m.show(p)
		}
	}
}

func (m *match) advance(p *Point, site *Site) {
	team, contested := m.leader(p)
	switch {
	case contested:
		p.exact.Contested++
		m.t.Measure(pointContested, site.ID, int64(m.Tick))
	case team == sim.NoTeam && p.OwnedBy != sim.NoTeam:
		m.fill(p, site, m.gain(m.Capture.Decay, 1000))
	case team == sim.NoTeam:
		m.drain(p, team, m.gain(m.Capture.Decay, 1000))
	case p.Holder == team || p.Holder == sim.NoTeam:
		p.Holder = team
		m.fill(p, site, m.gain(site.Speed, m.multiplier(p.Heads[team]-p.rivals(team))))
	default:
		m.drain(p, team, m.gain(site.Speed, 1000))
	}
	p.Full, p.By = p.exact.Progress == int32(site.Threshold)*1000, sim.NoTeam
	switch {
	case contested:
		p.Status = Contested
	case team != sim.NoTeam && team != p.OwnedBy:
		p.Status, p.By = Capturing, team
	case p.OwnedBy != sim.NoTeam:
		p.Status = Owned
	default:
		p.Status = Neutral
	}
}

// leader is the team that moves a point: the only one in it, or one that leads all others together by enough.
func (m *match) leader(p *Point) (team sim.Team, contested bool) {
	for team := range sim.Team(m.Teams) {
		own, rivals := p.Heads[team], p.rivals(team)
		if own > 0 && (rivals == 0 || own-rivals >= m.Capture.Lead) {
			return team, false
		}
	}
	return sim.NoTeam, p.Heads != [MaxTeams]int32{}
}

func (m *Map) multiplier(lead int32) sim.Milli {
	return 1000 + m.Capture.Bonus*sim.Milli(sim.Clamp(lead, 0, m.Capture.BonusHeads))
}

// gain is one tick's progress, in millionths.
func (m *Map) gain(speed, multiplier sim.Milli) int64 {
	return int64(speed) * int64(multiplier) * int64(m.Tick) / 1000
}

func (m *match) fill(p *Point, site *Site, gain int64) {
	threshold := int64(site.Threshold) * 1000
	p.exact.Progress = int32(min(int64(p.exact.Progress)+gain, threshold))
	if p.OwnedBy != sim.NoTeam {
		return
	}
	p.exact.Gained++
	if int64(p.exact.Progress) < threshold {
		return
	}
	p.exact.Captures++
	m.changeOwner(p, p.Holder, p.Holder, "captured")
	fastest := m.gain(site.Speed, m.multiplier(m.Capture.BonusHeads))
	if least := m.Audit.FastCapture.Of(int32((threshold + fastest - 1) / fastest)); p.exact.Gained < least {
		m.t.Flag()
		sim.Log(m.t, fastCapture{m.mark(p), p.Holder, p.exact.Gained, least})
	}
}

func (m *match) drain(p *Point, by sim.Team, loss int64) {
	p.exact.Progress = int32(max(int64(p.exact.Progress)-loss, 0))
	if p.exact.Progress > 0 {
		return
	}
	p.Holder, p.exact.Gained = sim.NoTeam, 0
	if p.OwnedBy != sim.NoTeam {
		m.changeOwner(p, sim.NoTeam, by, "drained")
	}
}

// changeOwner tells everyone, and logs the stays of the team that did it.
func (m *match) changeOwner(p *Point, to, by sim.Team, reason string) {
	p.Version++
	sim.Log(m.t, owner{m.mark(p), p.OwnedBy, to, reason, p.exact.Cause})
	sim.Emit(m.t, sim.ToAll(), PointOwned{p.Index, to, p.Version, m.judged()})
	p.OwnedBy = to
	for s := range m.s.Stays.All() {
		if s.Point == p.Index && s.Team == by && m.counts(s) {
			sim.Log(m.t, captor{m.mark(p), s.Owner, s.Entry, s.EnterInput})
			if to != sim.NoTeam {
				m.seats[s.Owner].card.Captures++
			}
		}
	}
}

func (m *match) show(p *Point) {
	p.Progress = p.exact.Progress / 1000
	p.Version++
}

func (m *match) logProgress(p *Point) {
	sim.Log(m.t, progress{m.mark(p), p.Status.String(), p.By, p.Holder, p.Progress, p.Heads, p.exact.Cause})
}

// showEvery is the ticks between updates of a point's progress. Those who watch a point also see all the players
// around it, so their frames are the fullest.
func (m *match) showEvery(p *Point) int32 {
	// Interest is mutual: those who see the point's cell are those whom that cell would see.
	near, watchers := m.baked.interest.Around(m.Points[p.Index].Center), int32(0)
	for _, player := range m.players {
		if near.Contains(player.Pos) {
			watchers++
		}
	}
	switch {
	case watchers >= m.Network.Crowded:
		return m.ticks(m.Network.CrowdedEvery)
	case watchers >= m.Network.Busy:
		return m.ticks(m.Network.BusyEvery)
	}
	return 1
}
