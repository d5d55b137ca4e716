package domination

import (
	"math/bits"

	"github.com/tickhold/tickhold/sim"
)

// countDown waits for the players to load, but not for ever, and then starts the match.
func (m *match) countDown() {
	if m.abandoned() {
		m.end("abandoned")
		return
	}
	_, waited := m.t.Phase()
	loading := m.t.Count(sim.Loading) > 0 && waited < m.ticks(m.Match.LoadWait)
	m.s.Loading = m.s.exact.Countdown == 0 && (loading || len(m.players) == 0)
	if m.s.Loading {
		return
	}
	m.s.exact.Countdown++
	m.s.Left = seconds(m.Match.Countdown - sim.Millis(m.s.exact.Countdown)*m.Tick)
	if m.s.Left > 0 {
		return
	}
	m.t.SetPhase(sim.Active)
	m.s.Left = seconds(m.Match.Length)
	for _, p := range m.players {
		p.Waiting = false
	}
}

func (m *match) abandoned() bool {
	gone := bits.OnesCount32(m.s.exact.Gone)
	return m.Match.Leavers == "end" && gone > 0 && gone*1000 >= int(m.Match.LeaverShare)*len(m.players)
}

func (m *match) awardScore() {
	x := &m.s.exact
	for p := range m.s.Points.All() {
		if p.OwnedBy != sim.NoTeam {
			p.exact.Held[p.OwnedBy]++
			x.Score[p.OwnedBy] += int64(m.Points[p.Index].Weight) * int64(m.Tick)
			m.s.Score[p.OwnedBy] = int32(x.Score[p.OwnedBy] / 1_000_000)
		}
	}
}

// scores is each team's score in thousandths.
func (x *ledger) scores() (scores [MaxTeams]sim.Milli) {
	for team, score := range x.Score {
		scores[team] = sim.Milli(score / 1000)
	}
	return scores
}

// standing is the team that leads, or NoTeam in a tie, with its score and its lead in millionths.
func (m *match) standing() (leader sim.Team, best, lead int64) {
	var second int64
	for team, score := range m.s.exact.Score[:m.Teams] {
		second = max(second, min(score, best))
		if score > best {
			leader = sim.Team(team)
			best = score
		}
	}
	if best == second {
		leader = sim.NoTeam
	}
	return leader, best, best - second
}

// advancePhase sounds the buzzer by the judged clock, so that it too falls at one moment for everyone.
func (m *match) advancePhase() {
	x := &m.s.exact
	phase, _ := m.t.Phase()
	if phase == sim.Overtime {
		x.Overtime++
	}
	m.tellTime(phase)
	_, best, lead := m.standing()
	switch {
	case best >= int64(m.Match.Target)*1000:
		m.end("score")
	case m.abandoned():
		m.end("abandoned")
	case phase == sim.Overtime:
		if m.decided() || x.Overtime >= m.ticks(m.Match.Overtime) {
			m.end("overtime")
		}
	case m.elapsed() < m.ticks(m.Match.Length):
	case m.Match.Overtime > 0 && m.markDeciding(lead <= int64(m.Match.CloseLead)*1000):
		m.t.SetPhase(sim.Overtime)
		m.t.Measure(overtimes, "", 1)
		m.s.Left = seconds(m.Match.Overtime)
	default:
		m.end("time")
	}
}

// tellTime shows the time left as players live it, which is ahead of the judge.
func (m *match) tellTime(phase sim.Phase) {
	s, limit := m.s, m.Match.Length
	if phase == sim.Overtime {
		limit += m.Match.Overtime
	}
	s.Left = seconds(limit - sim.Millis(s.exact.Clock)*m.Tick)
	s.Played = m.elapsed() / m.baked.rate
	if s.Played > 0 && m.elapsed()%m.baked.rate == 0 {
		s.exact.Curve.add(s.Played, s.exact.scores())
		sim.Emit(m.t, sim.ToAll(), ScoreTick{s.exact.scores(), s.Left, uint32(s.Played)})
	}
}

// markDeciding marks the points that call for overtime, and reports whether there are any.
func (m *match) markDeciding(closeMatch bool) (some bool) {
	for p := range m.s.Points.All() {
		p.Deciding = p.Status == Contested || closeMatch && p.Status == Capturing
		some = some || p.Deciding
	}
	return some
}

func (m *match) decided() bool {
	for p := range m.s.Points.All() {
		if p.Deciding && p.Status != Owned {
			return false
		}
	}
	return true
}

func (m *match) end(reason string) {
	if phase, _ := m.t.Phase(); phase == sim.Overtime {
		m.t.Measure(overtimeLength, "", int64(m.s.exact.Overtime)*int64(m.Tick))
	}
	for p := range m.s.Points.All() {
		m.show(p)
	}
	result := m.result(reason)
	sim.Emit(m.t, sim.ToAll(), Ended{result.Winner, reason})
	m.t.End(result)
}
