package domination

import "github.com/tickhold/tickhold/sim"

// fight judges all shots of a tick before any damage is done, so two who kill each other both die.
func (m *match) fight() {
	for _, p := range m.players {
		if p.in.Fire && p.HP > 0 && p.rec.Reload == 0 && p.in.Aim != (sim.Vec2{}) {
			m.shoot(p)
		}
	}
	for _, p := range m.players {
		p.HP -= min(p.wounds, p.HP)
		if p.wounds > 0 && p.HP == 0 {
			m.die(p)
		}
		p.showEffects()
	}
}

// shoot traces a line from where the shooter is to where its screen showed the rivals.
func (m *match) shoot(p *seated) {
	path := heading(p.in.Aim, int32(m.Attack.Range))
	end := p.Pos.Add(path)
	nearest, _ := m.baked.walls.Cast(p.Pos, end, 0)
	var victim *seated
	for _, rival := range m.players {
		if !p.opposes(rival) {
			continue
		}
		seen := sim.Rewind(rival.rec.Trail[:], m.t.Now(), p.seen)
		if fraction, hit := sim.Sweep(p.Pos, end, seen, int32(m.Body.Radius+m.Attack.Width/2)); hit && fraction < nearest {
			nearest, victim = fraction, rival
		}
	}
	p.Shots = (p.Shots + 1) & 7
	p.ShotEnd = m.onField(p.Pos.Add(path.Scale(int64(nearest), sim.Whole)))
	p.ShotHit = victim != nil
	p.rec.Reload = m.ticks(m.Attack.Reload)
	p.rec.Tally.Shots++
	if victim != nil {
		p.rec.Tally.Hits++
		victim.takeHit(p, m.Attack.Damage, false)
		m.measureRewind("shot", p.seen)
	}
}

// takeHit adds to the wounds of this tick what the shield does not stop.
func (p *seated) takeHit(attacker *seated, damage int32, byTrap bool) {
	stopped := min(p.Shield, damage)
	p.Shield -= stopped
	if p.wounds < p.HP {
		attacker.rec.Tally.Damage += stopped + min(damage-stopped, p.HP-p.wounds)
		p.attacker, p.trapped = attacker.Owner, byTrap
	}
	p.wounds += damage - stopped
}

func (m *match) die(p *seated) {
	p.Vel = sim.Vec2{}
	p.Flight = 0
	p.Haste = 0
	p.Snare = 0
	p.Silence = 0
	p.Shield = 0
	p.Effects = 0
	p.rec.Aura = 0
	p.rec.Dead = 0
	p.rec.Shoved = 0
	p.Respawn = seconds(m.Respawn.Delay)
	p.card.Dead = true
	p.card.Deaths++
	m.seats[p.attacker].card.Kills++
	sim.Emit(m.t, sim.ToAll(), Kill{p.attacker, p.Owner, p.trapped})
}
