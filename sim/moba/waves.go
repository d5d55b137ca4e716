package moba

import "github.com/tickhold/tickhold/sim"

const (
	// rankGap is how far apart the ranks of a wave stand.
	rankGap = 1400
	// waveCap keeps each side's creeps, corpses included, within its half of the table.
	waveCap       = 56
	growthMinutes = 30
)

func (r *Rules) sendWaves() {
	w := &r.m.Waves
	since := r.s.Clock - max(r.b.ticks(w.First), 1)
	if r.m.Endless.Creeps > 0 || since < 0 || since%r.b.ticks(w.Every) != 0 {
		return
	}
	var creeps [2]int32
	for u := range r.s.Units.All() {
		if u.Kind.creep() {
			creeps[u.Team]++
		}
	}
	for i := range w.Melee + w.Ranged + w.Extra*(buildingsPerSide-1) {
		// The sides take turns to come first in the table, where one strikes first.
		first := sim.Team(r.dice.Below(2))
		for _, team := range [...]sim.Team{first, enemy(first)} {
			size := w.Melee + w.Ranged + w.Extra*(buildingsPerSide-r.s.Standing[enemy(team)])
			if i < size && creeps[team]+i < waveCap {
				r.spawnCreep(team, i, (size-1-i)/3*rankGap)
			}
		}
	}
}

// unitPower is a unit's attack. Creeps grow stronger, so that no defence holds for ever.
func (r *Rules) unitPower(u *Unit) int32 {
	attack := r.b.kinds[u.Kind].attack
	if !u.Kind.creep() || r.m.Endless.Creeps > 0 {
		return attack
	}
	return attack + r.m.Waves.Growth.Of(attack*min(int32(r.s.Clock)/(60*r.b.rate), growthMinutes))
}

// spawnCreep puts a creep in its file, so far from its own end of the lane. It does nothing if the table is full.
func (r *Rules) spawnCreep(team sim.Team, home, gained int32) {
	if !r.s.Units.HasRoom() {
		return
	}
	w, lane, kind := &r.m.Waves, &r.b.lane, KindMelee
	if home%(w.Melee+w.Ranged) >= w.Melee {
		kind = KindRanged
	}
	along := lane.gained(team, gained)
	at := lane.at(along, r.fileOffset(home))
	if !r.b.walls.Free(at, r.b.clearance) {
		at = lane.points[lane.leg(along)].at
	}
	u := r.spawnUnit(kind, team, at, home)
	u.Mind = Advance
	u.Count = lane.ahead(team, along)
}

// fillFronts opens an endless match in full swing: on each front, both sides stand in a column up to its middle.
func (r *Rules) fillFronts() {
	e := &r.m.Endless
	for home := range e.Creeps * e.Fronts {
		column := (r.b.lane.length/e.Fronts/2 - slack) * (e.Creeps - home%e.Creeps) / e.Creeps
		for team := range sim.Team(2) {
			r.spawnCreep(team, home, r.frontStart(home)+column)
		}
	}
}

func (r *Rules) frontStart(home int32) int32 {
	return home / r.m.Endless.Creeps * (r.b.lane.length / r.m.Endless.Fronts)
}

// reinforce replaces a creep of an endless match at once.
func (r *Rules) reinforce(dead *Unit) {
	if r.m.Endless.Creeps > 0 {
		r.spawnCreep(dead.Team, dead.Home, r.frontStart(dead.Home))
	}
}
