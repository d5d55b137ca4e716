# What every map starts from. A map may give any of these keys again.
# Lengths are metres, speeds metres a second, and regeneration is per second.
version: 1
tick_rate: 20
seats: 8            # the usual size of a room; 6 is 3v3
min_seats: 2
clearance: 0.5      # how far every body's centre keeps from obstacles and buildings
lane_width: 5       # the lane is baked this wide, and creeps walk abreast across it

spectator_delay: 30s # while people play; spectators see through the fog

start:
  wait: 20s         # the longest wait for players to load
  countdown: 3s

waves:
  first: 2s
  every: 20s
  melee: 4
  ranged: 2
  extra: 1          # more creeps in a wave for each tower that the enemy has lost
  growth: 0.3       # creeps' attack gains this part of itself each minute, for 30 minutes

# With creeps above 0 there are no waves and no winner: each side always has that many creeps on each front,
# and a building that would fall is whole again.
endless: {creeps: 0, fronts: 1}

# range is from edge to edge, and sight from centre to centre. A building is a square that reaches radius each way.
# armour is the defence against physical hits, and resist against magical ones. xp is what its death is worth.
units:
  hero:    {hp: 900,  attack: 60,  type: physical, period: 1s,   range: 6.5, armour: 30, resist: 30, speed: 5,   radius: 0.5, sight: 13, xp: 400}
  melee:   {hp: 420,  attack: 20,  type: physical, period: 1.2s, range: 0.8, armour: 10, resist: 0,  speed: 3.2, radius: 0.4, sight: 9,  xp: 60}
  ranged:  {hp: 280,  attack: 26,  type: magical,  period: 1.5s, range: 4.5, armour: 0,  resist: 10, speed: 3.2, radius: 0.4, sight: 9,  xp: 50}
  neutral: {hp: 1200, attack: 50,  type: physical, period: 1.2s, range: 1,   armour: 20, resist: 20, speed: 4,   radius: 0.8, sight: 6,  xp: 240}
  tower:   {hp: 1200, attack: 100, type: physical, period: 1s,   range: 7.5, armour: 0,  resist: 0,  speed: 0,   radius: 1,   sight: 12, xp: 500}
  base:    {hp: 1500, attack: 100, type: physical, period: 1s,   range: 7.5, armour: 0,  resist: 0,  speed: 0,   radius: 2,   sight: 13, xp: 0}

hero:
  mana: 300
  hp_regen: 5
  mana_regen: 5
  fountain_radius: 5      # around the spawn point
  fountain_regen: 0.12    # of the most HP and mana
  crit_chance: 0.1
  crit_factor: 1.75
  max_level: 18
  level_xp: 60            # the next level takes this times the present one
  xp_radius: 14           # heroes this near a death share its xp
  hp_per_level: 50
  mana_per_level: 15
  attack_per_level: 12
  respawn: 6s
  respawn_per_level: 3.5s

creep:
  sense: 5.5        # it takes up a fight with an enemy this near
  leash: 9          # and gives it up this far from the middle of the lane
  low_health: 0.15  # below this part of its HP it retreats, once
  retreat: 1.5s

tower:
  shot_speed: 16
  ramp: 0.3         # each further shot at the same hero adds this part of the first
  provoked: 3s      # how long it remembers an attack on one of its heroes
  fortify: 1400     # more defence for buildings at the start, so that no match is over in minutes
  fade: 9m          # by when that has worn off
  crumble: 6m       # over this much longer, buildings come to take five times the damage; 0 for never

neutral:
  rest: 4s
  patrol: 2.5
  leash: 8
  patience: 3s      # it goes home after this long without being hit
  respawn: 60s
  buff: 45s
  buff_attack: 1.3

threat:
  damage: 1         # for each point dealt
  healing: 0.5      # for each point healed
  nearness: 10      # for each metre that the hero is inside the unit's reach
  cap: 1000
  decay: 50

# An ability's damage before defence is the hero's attack times k, plus flat.
abilities:
  fireball:
    wind_up: 250ms
    recovery: 200ms
    cooldown: 6s
    range: 12
    mana: 50
    interruptible: true
    k: 1.5
    flat: 40
    type: magical
    speed: 18
    radius: 0.4
    knock: 1.5
    knock_time: 250ms
  bolt:
    wind_up: 150ms
    recovery: 200ms
    cooldown: 10s
    range: 8
    mana: 70
    interruptible: false
    k: 1
    flat: 50
    type: magical
    stun: 750ms
    heal: 1.3       # on an ally, times its damage before defence
  nova:
    wind_up: 500ms
    recovery: 300ms
    cooldown: 60s
    range: 10
    mana: 120
    interruptible: true
    k: 2.5
    flat: 120
    type: magical
    radius: 3.5
    delay: 1s
    slow: 2.5s
    slow_speed: 0.6
    silence: 2s
