package domination

import "github.com/tickhold/tickhold/sim"

// Report is the account of a match that its Result carries. Scores are in thousandths.
type Report struct {
	Version         int           `json:"version"`
	Seconds         int32         `json:"seconds"`
	OvertimeSeconds int32         `json:"overtime_seconds"`
	Score           []sim.Milli   `json:"score"`
	Curve           []ScoreAt     `json:"curve"`
	Points          []PointReport `json:"points"`
	// Roles names the role that each of the Result's seats ended with.
	Roles []string `json:"roles"`
}

// ScoreAt is each team's score at a second of the match.
type ScoreAt struct {
	Second int32       `json:"second"`
	Score  []sim.Milli `json:"score"`
}

// PointReport is what happened at one point. HeldSeconds is by team.
type PointReport struct {
	ID               string  `json:"id"`
	Captures         int32   `json:"captures"`
	ContestedSeconds int32   `json:"contested_seconds"`
	HeldSeconds      []int32 `json:"held_seconds"`
}

// curve samples the score in a fixed space: when it is full, every other sample goes and the stride doubles.
type curve struct {
	Count, Halvings int32
	Samples         [48][MaxTeams]sim.Milli
}

func (c *curve) stride() int32 { return 1 << c.Halvings }

func (c *curve) add(second int32, scores [MaxTeams]sim.Milli) {
	if second%c.stride() != 0 {
		return
	}
	c.Samples[c.Count] = scores
	c.Count++
	if int(c.Count) == len(c.Samples) {
		c.Count /= 2
		c.Halvings++
		for i := range c.Count {
			c.Samples[i] = c.Samples[2*i+1]
		}
	}
}

// result also fills in the cards, now that nothing is secret.
func (m *match) result(reason string) sim.Result {
	winner, _, _ := m.standing()
	report := m.report()
	result := sim.Result{Winner: winner, Reason: reason, Report: report}
	for seat := range sim.Seat(MaxPlayers) {
		if m.s.Players.Owned(seat) == nil {
			continue
		}
		p, rank := &m.seats[seat], 1
		for _, score := range m.s.exact.Score {
			if score > m.s.exact.Score[p.Team] {
				rank++
			}
		}
		t := &p.rec.Tally
		p.card.Damage, p.card.Healing, p.card.Knockbacks = t.Damage, t.Healing, t.Knockbacks
		p.card.PointSeconds = t.PointTicks / m.baked.rate
		stats := m.stats(p.card, t)
		stats["wins"] = 0
		if p.Team == winner {
			stats["wins"] = 1
		}
		result.Seats = append(result.Seats, sim.SeatResult{Seat: seat, Rank: rank, Stats: stats})
		report.Roles = append(report.Roles, p.Role.String())
	}
	return result
}

// Stats implements sim.Scorer.
func (r *Rules) Stats(s *State, seat sim.Seat) map[string]int64 {
	p := s.Players.Owned(seat)
	if p == nil {
		return nil
	}
	return r.m.stats(s.Cards.At(p.ID.Slot()), &s.Records.At(p.ID.Slot()).Tally)
}

func (m *Map) stats(card *Card, t *tally) map[string]int64 {
	rate := m.baked.rate
	return map[string]int64{
		"kills": int64(card.Kills), "deaths": int64(card.Deaths), "captures": int64(card.Captures),
		"damage": int64(t.Damage), "healing": int64(t.Healing), "knockbacks": int64(t.Knockbacks),
		"shots": int64(t.Shots), "hits": int64(t.Hits), "abilities": int64(t.Casts),
		"point_seconds":     int64(t.PointTicks / rate),
		"together_seconds":  int64(t.TogetherTicks / rate),
		"contested_seconds": int64(t.ContestedTicks / rate),
	}
}

func (m *match) report() *Report {
	x, rate := &m.s.exact, m.baked.rate
	final := x.scores()
	r := &Report{
		Version: 1, Seconds: seconds(sim.Millis(m.elapsed()) * m.Tick), Score: final[:m.Teams],
		OvertimeSeconds: seconds(sim.Millis(x.Overtime) * m.Tick),
	}
	r.Curve = []ScoreAt{{0, make([]sim.Milli, m.Teams)}}
	for i, sample := range x.Curve.Samples[:x.Curve.Count] {
		r.Curve = append(r.Curve, ScoreAt{int32(i+1) * x.Curve.stride(), sample[:m.Teams]})
	}
	if r.Curve[len(r.Curve)-1].Second < r.Seconds {
		r.Curve = append(r.Curve, ScoreAt{r.Seconds, r.Score})
	}
	for p := range m.s.Points.All() {
		line := PointReport{ID: m.Points[p.Index].ID, Captures: p.exact.Captures, ContestedSeconds: p.exact.Contested / rate}
		for _, ticks := range p.exact.Held[:m.Teams] {
			line.HeldSeconds = append(line.HeldSeconds, ticks/rate)
		}
		r.Points = append(r.Points, line)
	}
	return r
}
