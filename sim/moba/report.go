package moba

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/sim"
)

// Report is the account of a match, in sim.Result. Shares are in thousandths.
type Report struct {
	Seconds        int32          `json:"seconds"`
	Kills          [2]int32       `json:"kills"`
	TeamFights     int32          `json:"team_fights"`
	MeanFightMS    int64          `json:"mean_fight_ms"`
	LongestFightMS int64          `json:"longest_fight_ms"`
	Players        []PlayerReport `json:"players"`
	Timeline       []PeriodReport `json:"timeline"`
}

// PlayerReport is how one hero did.
type PlayerReport struct {
	Seat       sim.Seat `json:"seat"`
	Team       sim.Team `json:"team"`
	Level      int32    `json:"level"`
	Kills      int32    `json:"kills"`
	Deaths     int32    `json:"deaths"`
	Assists    int32    `json:"assists"`
	CreepKills int32    `json:"creep_kills"`
	// CreepKillShare is its part of all the creeps that died.
	CreepKillShare int32 `json:"creep_kill_share"`
	Damage         int32 `json:"damage"`
	HeroDamage     int32 `json:"hero_damage"`
	DPS            int32 `json:"damage_per_second"`
	Taken          int32 `json:"damage_taken"`
	Healing        int32 `json:"healing"`
	Casts          int32 `json:"casts"`
	StunDealtMS    int64 `json:"stun_dealt_ms"`
	StunTakenMS    int64 `json:"stun_taken_ms"`
}

// PeriodReport is one stretch of the match: a minute, or more in a match of over 16.
type PeriodReport struct {
	// Until is the second at which it ended.
	Until int32 `json:"until"`
	// Pressure is the mean place of the front, from -1000 at team 0's base to 1000 at team 1's.
	Pressure   int32    `json:"lane_pressure"`
	TowerShots [2]int32 `json:"tower_shots_per_minute"`
	Kills      [2]int32 `json:"kills"`
	// CreepKillShare is the part of the creeps that died which heroes finished.
	CreepKillShare int32 `json:"creep_kill_share"`
	// DPS is indexed by seat.
	DPS [maxHeroes]int32 `json:"damage_per_second"`
	// FightMS is the length of the team fights that ended in it.
	FightMS int64 `json:"fight_ms"`
	StunMS  int64 `json:"stun_ms"`
}

// ratio is n × scale / of, or 0 if of is.
func ratio(n, scale, of int32) int32 {
	if of == 0 {
		return 0
	}
	return int32(int64(n) * int64(scale) / int64(of))
}

func (r *Rules) result() sim.Result {
	r.closeFight()
	s, f, b := r.s, &r.s.Fights, r.b
	report := &Report{
		Seconds: int32(s.Clock) / b.rate, Kills: s.Kills, TeamFights: f.Count,
		MeanFightMS: b.millis(ratio(f.Ticks, 1, f.Count)), LongestFightMS: b.millis(f.Longest),
	}
	var creepDeaths int32
	for p := range s.Periods.All() {
		if from := int32(p.ID.Slot()) * s.PeriodTicks; from < int32(s.Clock) {
			creepDeaths += p.CreepDeaths
			report.Timeline = append(report.Timeline, r.reportPeriod(p, from, min(s.PeriodTicks, int32(s.Clock)-from)))
		}
	}
	for h := range s.Heroes.All() {
		t := &h.Totals
		report.Players = append(report.Players, PlayerReport{
			Seat: h.Owner, Team: h.Team, Level: h.Level, Kills: h.Kills, Deaths: h.Deaths, Assists: h.Assists,
			CreepKills: h.CreepKills, CreepKillShare: ratio(h.CreepKills, 1000, creepDeaths),
			Damage: t.Damage, HeroDamage: t.HeroDamage, DPS: ratio(t.Damage, b.rate, int32(s.Clock)),
			Taken: t.Taken, Healing: t.Healing, Casts: h.Casts,
			StunDealtMS: b.millis(t.StunDealt), StunTakenMS: b.millis(t.StunTaken),
		})
	}
	slices.SortFunc(report.Players, func(a, b PlayerReport) int { return cmp.Compare(a.Seat, b.Seat) })
	result := sim.Result{Winner: s.Winner, Reason: "base destroyed", Report: report}
	for _, p := range report.Players {
		result.Seats = append(result.Seats, r.seatResult(p))
	}
	return result
}

func (r *Rules) reportPeriod(p *Period, from, ticks int32) PeriodReport {
	b := r.b
	out := PeriodReport{
		Until: (from + ticks) / b.rate, Pressure: ratio(p.Pressure, 1, p.Samples), Kills: p.Kills,
		CreepKillShare: ratio(p.LastHits, 1000, p.CreepDeaths), FightMS: b.millis(p.FightTicks), StunMS: b.millis(p.StunTicks),
	}
	for team, shots := range p.TowerShots {
		out.TowerShots[team] = ratio(shots, 60*b.rate, ticks)
	}
	for seat, damage := range p.Damage {
		out.DPS[seat] = ratio(damage, b.rate, ticks)
	}
	return out
}

func (r *Rules) seatResult(p PlayerReport) sim.SeatResult {
	rank := 2
	if p.Team == r.s.Winner {
		rank = 1
	}
	stats := r.Stats(r.s, p.Seat)
	stats["wins"] = int64(2 - rank)
	return sim.SeatResult{Seat: p.Seat, Rank: rank, Stats: stats}
}

// Stats implements sim.Scorer.
func (r *Rules) Stats(s *State, seat sim.Seat) map[string]int64 {
	h := s.Heroes.Owned(seat)
	if h == nil {
		return nil
	}
	return map[string]int64{
		"level": int64(h.Level), "kills": int64(h.Kills), "deaths": int64(h.Deaths), "assists": int64(h.Assists),
		"creep_kills": int64(h.CreepKills), "damage": int64(h.Totals.Damage), "healing": int64(h.Totals.Healing),
	}
}
