package moba

import "github.com/tickhold/tickhold/sim"

// Map is a map file laid over defaults.yaml, which explains each key. In its JSON, lengths are millimetres, times
// are milliseconds and factors are thousandths.
type Map struct {
	Title    string   `json:"title" range:"..80"`
	TickRate int      `json:"tick_rate" range:"10..60"`
	Seats    int      `json:"seats" range:"2..8"`
	MinSeats int      `json:"min_seats" range:"2..8"`
	Size     sim.Vec2 `json:"size" required:"true"`
	// Clearance is how far the centre of every body keeps from walls: obstacles, and the squares of buildings.
	Clearance sim.Milli  `json:"clearance" range:"0.1..2"`
	Obstacles []sim.Box  `json:"obstacles" range:"..64"`
	Lane      []sim.Vec2 `json:"lane" range:"2..32" required:"true"`
	LaneWidth sim.Milli  `json:"lane_width" range:"1..20"`
	Sides     [2]Side    `json:"sides" required:"true"`
	Camps     []sim.Vec2 `json:"camps" range:"..8"`

	SpectatorDelay sim.Millis `json:"spectator_delay" range:"1ms..5m"`

	Start     StartRules   `json:"start"`
	Waves     WaveRules    `json:"waves"`
	Endless   EndlessRules `json:"endless"`
	Units     UnitStats    `json:"units"`
	Hero      HeroRules    `json:"hero"`
	Creep     CreepRules   `json:"creep"`
	Tower     TowerRules   `json:"tower"`
	Neutral   NeutralRules `json:"neutral"`
	Threat    ThreatRules  `json:"threat"`
	Abilities Abilities    `json:"abilities"`

	baked   *baked
	bakeErr error
}

// Shape is what the engine needs to know of the map.
func (m *Map) Shape() sim.Shape {
	return sim.Shape{
		TickRate: m.TickRate, MinSeats: m.MinSeats, MaxSeats: maxHeroes, Seats: m.Seats, Teams: 2,
		SpectatorDelay: m.SpectatorDelay,
	}
}

// Side is where one team's things stand. Its outer tower comes first.
type Side struct {
	Spawn  sim.Vec2    `json:"spawn" required:"true"`
	Base   sim.Vec2    `json:"base" required:"true"`
	Towers [2]sim.Vec2 `json:"towers" required:"true"`
}

// StartRules say when a match begins.
type StartRules struct {
	Wait      sim.Millis `json:"wait" range:"0..5m"`
	Countdown sim.Millis `json:"countdown" range:"0..60s"`
}

// WaveRules say which creeps set out, and when.
type WaveRules struct {
	First  sim.Millis `json:"first" range:"0..60m"`
	Every  sim.Millis `json:"every" range:"1s..60m"`
	Melee  int32      `json:"melee" range:"0..20"`
	Ranged int32      `json:"ranged" range:"0..20"`
	Extra  int32      `json:"extra" range:"0..10"`
	Growth sim.Milli  `json:"growth" range:"0..1"`
}

// EndlessRules, with Creeps above 0, make a match that no one wins, with a steady number of creeps.
type EndlessRules struct {
	Creeps int32 `json:"creeps" range:"0..48"`
	Fronts int32 `json:"fronts" range:"1..16"`
}

// UnitStats holds the figures of each Kind.
type UnitStats struct {
	Hero    Stats `json:"hero"`
	Melee   Stats `json:"melee"`
	Ranged  Stats `json:"ranged"`
	Neutral Stats `json:"neutral"`
	Tower   Stats `json:"tower"`
	Base    Stats `json:"base"`
}

func (u *UnitStats) all() [kinds]*Stats {
	return [...]*Stats{&u.Hero, &u.Melee, &u.Ranged, &u.Neutral, &u.Tower, &u.Base}
}

// Stats are the figures of one Kind.
type Stats struct {
	HP      int32      `json:"hp" range:"1..16000"`
	Attack  int32      `json:"attack" range:"0..2000"`
	Type    string     `json:"type" oneof:"physical|magical"`
	Period  sim.Millis `json:"period" range:"100ms..10s"`
	Range   sim.Milli  `json:"range" range:"0.1..30"`
	Armour  int32      `json:"armour" range:"0..1000"`
	Resist  int32      `json:"resist" range:"0..1000"`
	Speed   sim.Milli  `json:"speed" range:"0..10"`
	Radius  sim.Milli  `json:"radius" range:"0.1..4"`
	Sight   sim.Milli  `json:"sight" range:"1..40"`
	Rewards int32      `json:"xp" range:"0..10000"`
}

// HeroRules are what only heroes have.
type HeroRules struct {
	Mana            int32      `json:"mana" range:"0..2000"`
	HPRegen         int32      `json:"hp_regen" range:"0..1000"`
	ManaRegen       int32      `json:"mana_regen" range:"0..1000"`
	FountainRadius  sim.Milli  `json:"fountain_radius" range:"3..30"`
	FountainRegen   sim.Milli  `json:"fountain_regen" range:"0..1"`
	CritChance      sim.Milli  `json:"crit_chance" range:"0..1"`
	CritFactor      sim.Milli  `json:"crit_factor" range:"1..5"`
	MaxLevel        int32      `json:"max_level" range:"1..32"`
	LevelXP         int32      `json:"level_xp" range:"1..100000"`
	XPRadius        sim.Milli  `json:"xp_radius" range:"0..40"`
	HPPerLevel      int32      `json:"hp_per_level" range:"0..500"`
	ManaPerLevel    int32      `json:"mana_per_level" range:"0..60"`
	AttackPerLevel  int32      `json:"attack_per_level" range:"0..100"`
	Respawn         sim.Millis `json:"respawn" range:"1s..5m"`
	RespawnPerLevel sim.Millis `json:"respawn_per_level" range:"0..30s"`
}

// CreepRules steer creeps.
type CreepRules struct {
	Sense     sim.Milli  `json:"sense" range:"2..30"`
	Leash     sim.Milli  `json:"leash" range:"3..40"`
	LowHealth sim.Milli  `json:"low_health" range:"0..1"`
	Retreat   sim.Millis `json:"retreat" range:"500ms..10s"`
}

// TowerRules steer towers and bases.
type TowerRules struct {
	ShotSpeed sim.Milli  `json:"shot_speed" range:"12..100"`
	Ramp      sim.Milli  `json:"ramp" range:"0..1"`
	Provoked  sim.Millis `json:"provoked" range:"100ms..30s"`
	Fortify   int32      `json:"fortify" range:"0..2000"`
	Fade      sim.Millis `json:"fade" range:"1s..60m"`
	Crumble   sim.Millis `json:"crumble" range:"0..60m"`
}

// NeutralRules steer neutrals.
type NeutralRules struct {
	Rest       sim.Millis `json:"rest" range:"100ms..5m"`
	Patrol     sim.Milli  `json:"patrol" range:"1..20"`
	Leash      sim.Milli  `json:"leash" range:"2..40"`
	Patience   sim.Millis `json:"patience" range:"500ms..60s"`
	Respawn    sim.Millis `json:"respawn" range:"1s..60m"`
	Buff       sim.Millis `json:"buff" range:"0..10m"`
	BuffAttack sim.Milli  `json:"buff_attack" range:"1..5"`
}

// ThreatRules weigh what a hero did in front of a building or a neutral.
type ThreatRules struct {
	Damage   sim.Milli `json:"damage" range:"0..100"`
	Healing  sim.Milli `json:"healing" range:"0..100"`
	Nearness int32     `json:"nearness" range:"0..1000"`
	Cap      int32     `json:"cap" range:"1..1000000"`
	Decay    int32     `json:"decay" range:"1..100000"`
}

// Abilities holds the three that every hero has.
type Abilities struct {
	Fireball FireballRules `json:"fireball"`
	Bolt     BoltRules     `json:"bolt"`
	Nova     NovaRules     `json:"nova"`
}

// Ability is what all abilities have. Its damage before defence is the hero's attack times K, plus Flat.
type Ability struct {
	WindUp        sim.Millis `json:"wind_up" range:"0..5s"`
	Recovery      sim.Millis `json:"recovery" range:"0..5s"`
	Cooldown      sim.Millis `json:"cooldown" range:"1s..10m"`
	Range         sim.Milli  `json:"range" range:"1..40"`
	Mana          int32      `json:"mana" range:"0..2000"`
	Interruptible bool       `json:"interruptible"`
	K             sim.Milli  `json:"k" range:"0..20"`
	Flat          int32      `json:"flat" range:"0..5000"`
	Type          string     `json:"type" oneof:"physical|magical"`
}

// FireballRules are Q.
type FireballRules struct {
	Ability
	Speed     sim.Milli  `json:"speed" range:"10..200"`
	Radius    sim.Milli  `json:"radius" range:"0..3"`
	Knock     sim.Milli  `json:"knock" range:"0..4"`
	KnockTime sim.Millis `json:"knock_time" range:"100ms..1s"`
}

// BoltRules are W.
type BoltRules struct {
	Ability
	Stun sim.Millis `json:"stun" range:"0..10s"`
	Heal sim.Milli  `json:"heal" range:"0..5"`
}

// NovaRules are R.
type NovaRules struct {
	Ability
	Radius    sim.Milli  `json:"radius" range:"0.5..20"`
	Delay     sim.Millis `json:"delay" range:"100ms..10s"`
	Slow      sim.Millis `json:"slow" range:"0..10s"`
	SlowSpeed sim.Milli  `json:"slow_speed" range:"0.1..1"`
	Silence   sim.Millis `json:"silence" range:"0..10s"`
}
