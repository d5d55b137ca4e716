package engine

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/schema/wire"
	"github.com/tickhold/tickhold/server/internal/replicate"
	"github.com/tickhold/tickhold/sim"
)

// A checkpoint is its version in one byte and then a wire sequence: the room's epoch and its restores as 32-bit
// words; the roster as JSON, or nothing while it is the setup's; each seat's event queue; and from version 2 on,
// the seats' credits as JSON.
const checkpointVersion = 2

// maxRestores is how many epochs back a client can have slept and still get its events exactly once.
const maxRestores = 8

// restore is where an epoch ended: the tick that the next went on from, and each seat's next event number then.
type restore struct {
	epoch, tick uint32
	events      []uint32
}

var errCheckpoint = errors.New("the room's checkpoint is damaged")

func (r *room) appendCheckpoint(dst []byte) []byte {
	le := binary.LittleEndian
	dst = le.AppendUint32(append(dst, checkpointVersion), uint32(4+4*len(r.restores)*(2+len(r.seats))))
	dst = le.AppendUint32(dst, r.epoch)
	for _, past := range r.restores {
		dst = le.AppendUint32(le.AppendUint32(dst, past.epoch), past.tick)
		for _, n := range past.events {
			dst = le.AppendUint32(dst, n)
		}
	}
	dst = wire.AppendItem(dst, r.savedRoster)
	for i := range r.seats {
		at := len(dst)
		dst = r.seats[i].events.Append(le.AppendUint32(dst, 0))
		le.PutUint32(dst[at:], uint32(len(dst)-at-4))
	}
	return wire.AppendItem(dst, r.creditsJSON())
}

func (r *room) loadCheckpoint(data []byte) (err error) {
	if len(data) == 0 || data[0] == 0 || data[0] > checkpointVersion {
		return fmt.Errorf("the room's checkpoint is not of version %d or earlier", checkpointVersion)
	}
	version := data[0]
	items := make([][]byte, 2+len(r.seats))
	data = data[1:]
	for i := range items {
		if items[i], data, err = wire.NextItem(data); err != nil {
			return errCheckpoint
		}
	}
	if err := errors.Join(r.loadRestores(items[0]), r.loadRoster(items[1])); err != nil {
		return err
	}
	for i := range r.seats {
		s := &r.seats[i]
		s.presence = r.world.Seat(sim.Seat(i)).Presence
		if s.human() {
			s.inputs = replicate.NewInputs(&r.layout.Input, r.shape, r.tick)
			s.known = true
		}
		if err := s.events.Load(items[2+i]); err != nil {
			return err
		}
	}
	r.listRoster()
	r.startCredits()
	if version == 1 {
		return nil
	}
	return r.loadCredits(data)
}

func (r *room) loadCredits(rest []byte) error {
	text, _, err := wire.NextItem(rest)
	if err != nil || json.Unmarshal(text, &r.credits) != nil || len(r.credits) != len(r.seats) {
		return errCheckpoint
	}
	return nil
}

func (r *room) loadRestores(data []byte) error {
	words, size := make([]uint32, len(data)/4), 2+len(r.seats)
	if _, err := binary.Decode(data, binary.LittleEndian, words); err != nil || len(words)%size != 1 {
		return errCheckpoint
	}
	r.epoch = words[0]
	for words = words[1:]; len(words) > 0; words = words[size:] {
		r.restores = append(r.restores, restore{words[0], words[1], words[2:size]})
	}
	return nil
}

func (r *room) loadRoster(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	var saved []Finisher
	if err := json.Unmarshal(data, &saved); err != nil || len(saved) != len(r.seats) {
		return errCheckpoint
	}
	for i, f := range saved {
		r.seats[i].player, r.seats[i].left = f.Player, f.Left
		if int(f.Seat) != i {
			return errCheckpoint
		}
	}
	r.rosterChanged()
	return nil
}

// resume puts a new room where an old one stopped. Stepping the turns again also brings back their events.
func (r *room) resume(from *Resume) error {
	if err := r.world.Restore(from.Tick, from.State); err != nil {
		return err
	}
	r.tick = from.Tick
	if err := r.loadCheckpoint(from.Checkpoint); err != nil {
		return err
	}
	r.history.Push(r.tick, r.world.Packed(), r.world.Sight())
	for i := range from.Turns {
		for j := range from.Turns[i].Notices {
			r.apply(&from.Turns[i].Notices[j])
		}
		r.step(&from.Turns[i])
		if i < len(from.Hashes) && r.world.Hash() != from.Hashes[i] {
			return fmt.Errorf("tick %d does not play as the journal says; have the rules changed without their version?", r.tick)
		}
	}
	if r.world.Room().Phase >= sim.End && r.world.Result() == nil {
		return errors.New("the match is already over")
	}
	ended := restore{epoch: max(r.epoch, from.Epoch-1), tick: r.tick}
	for i := range r.seats {
		ended.events = append(ended.events, r.seats[i].events.Next())
	}
	r.restores = append(r.restores[max(len(r.restores)+1-maxRestores, 0):], ended)
	r.epoch = ended.epoch + 1
	return nil
}
