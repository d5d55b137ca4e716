package wire

import (
	"time"

	"github.com/tickhold/tickhold/schema/delta"
	"github.com/tickhold/tickhold/schema/internal/fb"
)

// ReadJoin reads a Join.
func ReadJoin(msg []byte) (Join, error) {
	buf, root, err := verify(msg, KindJoin, joinShape)
	if err != nil {
		return Join{}, err
	}
	var t fb.Join
	t.Init(buf, root)
	return Join{
		Version: t.Version(), Step: min(Step(t.Step()), Forced), Epoch: t.Epoch(), Tick: t.Tick(), NextEvent: t.NextEvent(),
		DeclarationHash: string(t.DeclarationHash()), ContentHash: string(t.ContentHash()),
	}, nil
}

// ReadInput reads an Input.
func ReadInput(msg []byte) (Input, error) {
	buf, root, err := verify(msg, KindInput, inputShape)
	if err != nil {
		return Input{}, err
	}
	var t fb.Input
	var head fb.InputHead
	t.Init(buf, root)
	t.Head(&head)
	return Input{
		First: head.First(), Data: t.DataBytes(), Ack: head.Ack(), AckDelay: time.Duration(head.AckDelay()) * timeUnit,
		NextEvent: head.NextEvent(), Frames: head.Frames(), Mismatches: t.Mismatches(), Loading: t.Loading(),
	}, nil
}

// ReadWelcome reads a Welcome.
func ReadWelcome(msg []byte) (Welcome, error) {
	buf, root, err := verify(msg, KindWelcome, welcomeShape)
	if err != nil {
		return Welcome{}, err
	}
	var t fb.Welcome
	t.Init(buf, root)
	if t.TickRate() == 0 || t.SendEvery() == 0 {
		return Welcome{}, ErrMalformed
	}
	return Welcome{
		Version: t.Version(), Room: string(t.Room()), Game: string(t.Game()), Rules: string(t.Rules()), Map: string(t.Map()),
		Seat: int(t.Seat()), Seats: int(t.Seats()), TickRate: int(t.TickRate()), SendEvery: int(t.SendEvery()),
		Epoch: t.Epoch(), Tick: t.Tick(), RestoredTick: t.RestoredTick(),
		NextEvent: t.NextEvent(), MissedEvents: t.MissedEvents(), Step: Step(t.Step()),
		DeclarationHash: string(t.DeclarationHash()), ContentHash: string(t.ContentHash()),
		Declaration: t.DeclarationBytes(), Content: t.ContentBytes(), Roster: t.RosterBytes(), Bundle: t.BundleBytes(),
	}, nil
}

// ReadFrame reads a Frame. Only the low half of its tick travels, so it is taken to be the one nearest to near.
func ReadFrame(msg []byte, near uint32) (Frame, error) {
	buf, root, err := verify(msg, KindFrame, frameShape)
	if err != nil {
		return Frame{}, err
	}
	var t fb.Frame
	var head fb.FrameHead
	t.Init(buf, root)
	t.Head(&head)
	tick := near + uint32(int16(head.Tick()-uint16(near)))
	f := Frame{Frame: delta.Frame{Tick: tick, Age: head.Age(), Hash: head.Hash(), Data: t.DataBytes()}}
	f.Acked = head.InputAck() != noAck
	if f.Acked {
		f.InputAck = tick + uint32(head.InputAck())
		f.Lead = time.Duration(head.Lead()) * timeUnit
	}
	return f, nil
}

// ReadEvents reads an Events.
func ReadEvents(msg []byte) (Events, error) {
	buf, root, err := verify(msg, KindEvents, eventsShape)
	if err != nil {
		return Events{}, err
	}
	var t fb.Events
	var head fb.EventsHead
	t.Init(buf, root)
	t.Head(&head)
	return Events{First: head.First(), Tick: head.Tick(), Data: t.DataBytes()}, nil
}

// ReadData reads a Command, a Roster or a Result.
func ReadData(msg []byte) ([]byte, error) {
	buf, root, err := verify(msg, KindOf(msg), dataShape)
	if err != nil {
		return nil, err
	}
	var t fb.Command
	t.Init(buf, root)
	return t.DataBytes(), nil
}
