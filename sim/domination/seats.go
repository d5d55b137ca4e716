package domination

import (
	"encoding/json"
	"strings"

	"github.com/tickhold/tickhold/sim"
)

// admit takes in who came, who left and who changed role.
func (m *match) admit() {
	for i := range m.t.Notices() {
		switch n := &m.t.Notices()[i]; n.Kind {
		case sim.Joined:
			m.seat(n.Player)
		case sim.Left:
			m.s.exact.Gone |= 1 << n.Seat
		}
	}
	for seat, pick := range sim.Commands[PickRole](m.t) {
		if p := m.s.Players.Owned(seat); p != nil && pick.Role < roles && (p.Waiting || p.HP == 0) {
			p.Role, m.s.Cards.At(p.ID.Slot()).Role = pick.Role, pick.Role
		}
	}
}

// seat gives a newcomer a body at its team's spawn, and a clean card.
func (m *match) seat(who sim.Player) {
	p := m.s.Players.Owned(who.Seat)
	if p == nil {
		p = m.s.Players.Spawn()
		m.s.Cards.Spawn()
		m.s.Records.Spawn()
	}
	card, rec := m.s.Cards.At(p.ID.Slot()), m.s.Records.At(p.ID.Slot())
	p.Owner = who.Seat
	p.Team = who.Team
	card.Owner = who.Seat
	card.Team = who.Team
	rec.Owner = who.Seat
	role := m.roleOf(who)
	*p = Player{Row: p.Row, Role: role, Point: -1, Waiting: !m.started()}
	*card, *rec = Card{Row: card.Row, Role: role}, record{Row: rec.Row}
	m.s.exact.Gone &^= 1 << who.Seat
	m.revive(&seated{Player: p, card: card, rec: rec}, m.spawnOf(p))
}

func (m *match) started() bool {
	if m.t == nil {
		return false
	}
	phase, _ := m.t.Phase()
	return phase > sim.Ready
}

// roleOf is the role that seat data asks for. Without one, each team's seats take the roles in turn.
func (m *Map) roleOf(who sim.Player) Role {
	var data struct{ Role string }
	if json.Unmarshal(who.Data, &data) == nil {
		for role := range roles {
			if strings.EqualFold(strings.TrimSpace(data.Role), role.String()) {
				return role
			}
		}
	}
	return Role(int32(who.Seat) / m.Teams % int32(roles))
}

// spawnOf lines a team up abreast, facing the middle of the map.
func (m *Map) spawnOf(p *Player) sim.Vec2 {
	at, rank := m.Spawns[p.Team], int32(p.Owner)/m.Teams
	ahead, aside := m.centre().Sub(at), (rank+1)/2*int32(m.Respawn.Spread)*(1-rank%2*2)
	return m.baked.walls.Slide(at, sim.Vec2{X: -ahead.Y, Y: ahead.X}.WithLen(aside), int32(m.Body.Radius))
}

func (m *Map) centre() sim.Vec2 { return sim.Vec2{X: m.Size * metre / 2, Y: m.Size * metre / 2} }

func (m *match) revive(p *seated, at sim.Vec2) {
	p.Pos = at
	p.HP = m.Body.Health
	p.Respawn = 0
	p.card.Dead = false
	p.Facing = m.centre().Sub(at).WithLen(facingLength)
	p.Teleport()
	sim.Restart(p.rec.Trail[:], at)
}

// awaitRespawn counts a dead player's wait, and brings it back once that is over and the key is pressed.
func (m *match) awaitRespawn(p *seated) {
	p.rec.Dead++
	wait, forward := m.Respawn.Delay, m.forwardPoint(p.Player)
	if forward != nil {
		wait = m.Respawn.PointDelay
	}
	p.Respawn = seconds(wait - sim.Millis(p.rec.Dead)*m.Tick)
	if p.Respawn > 0 || !p.in.Respawn {
		return
	}
	at := m.spawnOf(p.Player)
	if forward != nil {
		spots, dice := m.baked.sites[forward.Index].spots, m.t.Rand(respawnSalt+uint64(p.Owner))
		at = spots[dice.Below(int32(len(spots)))]
	}
	m.revive(p, at)
	m.correct(p, "respawn", sim.NoSeat)
}

// Salts of the room's random numbers. Each leaves room for a seat or a point to be added.
const (
	respawnSalt = iota << 8
	drawSalt
)

// forwardPoint is the point that a dead player would return at: the nearest that its team owns and no rival is in.
func (m *match) forwardPoint(p *Player) (best *Point) {
	if !m.Respawn.AtPoint {
		return nil
	}
	for point := range m.s.Points.All() {
		if point.OwnedBy == p.Team && point.rivals(p.Team) == 0 &&
			(best == nil || p.Pos.Dist2(m.Points[point.Index].Center) < p.Pos.Dist2(m.Points[best.Index].Center)) {
			best = point
		}
	}
	return best
}
