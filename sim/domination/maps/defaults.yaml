# What every map starts from. Lengths are in metres and speeds in metres a second.
title: ""
tick: 50ms               # or 100ms
size: 96                 # or 128, in tiles of 1 m
teams: 2                 # or 3
players: {min: 8, usual: 10, max: 16}

match:
  load_wait: 20s         # the countdown waits this long for players who are still loading
  countdown: 3s
  target: 200            # the first team to this score wins
  length: 8m
  close_lead: 5          # with a lead this small, a capture under way forces overtime
  overtime: 3m           # at most; 0 for none
  keep: 60s              # how long the last state stays for those who dropped
  leavers: bots          # bots take their seats; "end" also ends the match once leaver_share have left
  leaver_share: 0.5
  draw: 2                # how many points a random draw picks

presence:
  padding: 0.25
  enter_ticks: 2
  leave_ticks: 2
  warm_up: 200ms         # the start of a stay, which neither counts nor contests
  passing: 1.5           # entering faster than this many top speeds takes a tick more

lag:
  rewind: true           # off, entries and shots are judged when they arrive
  trust_min: 300ms       # a stamp is trusted back to 1.5 x RTT, kept between these two
  trust_max: 400ms       # also how far the judge runs behind
  display_ticks: 3       # how much further back a shot may be judged

capture:
  lead: 2                # heads over all rivals together that move a point with rivals in it
  bonus: 0.2             # added to the rate for each head of lead
  bonus_heads: 3
  decay: 0               # progress a second by which an empty point goes back to empty, or to its owner

body: {health: 100, radius: 0.45, speed: 6, acceleration: 40, braking: 60}
attack: {damage: 12, range: 14, width: 0.3, reload: 400ms}

respawn:
  delay: 12s
  at_point: false        # return after point_delay, at the nearest point that is owned and has no rival in it
  point_delay: 8s
  spread: 1.5            # the gap between team-mates at the spawn

# Vanguard
dash: {cooldown: 7s, lasts: 400ms, speed: 18, reach: 1.3, push_speed: 16, push_lasts: 400ms}
shield: {cooldown: 10s, lasts: 3s, health: 40}
# Disruptor
smoke: {cooldown: 14s, lasts: 6s, range: 12, radius: 4, near: 2.5}
silence: {cooldown: 12s, lasts: 3s, range: 10, radius: 3.5}
trap: {cooldown: 12s, lasts: 2s, range: 5, radius: 1.2, arms: 1s, life: 45s, damage: 25, speed: 0.4}
# Support
heal: {cooldown: 8s, radius: 7, health: 35}
aura: {cooldown: 14s, lasts: 5s, radius: 7, speed: 1.3, lingers: 1s}

network:
  cell: 16               # the side of an interest cell, in tiles
  see_team: true         # team-mates are seen wherever they are
  budget: 400            # the most bytes of state in a frame
  busy: 8                # with this many watchers, a point's progress goes out every busy_every
  busy_every: 100ms
  crowded: 12
  crowded_every: 200ms
  spectator_every: 100ms # or every other tick, if that is longer
  spectator_delay: 30s   # while people play; spectators see the whole map

revision: 1              # of these defaults, which journals note; a map leaves it alone

audit:
  jump: 3                # an input that asks for a longer step is logged as a jump
  crossings: 6           # crossings of a point's edge in one second that count as jittering
  fast_capture: 1        # a capture in less than this many times the fastest possible flags the replay
