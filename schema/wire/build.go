package wire

import (
	"encoding/binary"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/tickhold/tickhold/schema/internal/fb"
	"github.com/tickhold/tickhold/schema/protocol1"
)

// Builder builds messages. Each holds until its next use. The zero value is ready, and one goroutine owns it.
type Builder struct{ b flatbuffers.Builder }

func (w *Builder) start() *flatbuffers.Builder {
	w.b.Reset()
	return &w.b
}

func (w *Builder) finish(kind Kind, root flatbuffers.UOffsetT) []byte {
	w.b.Finish(root)
	w.b.PrependByte(byte(kind))
	return w.b.FinishedBytes()
}

// Join builds a Join.
func (w *Builder) Join(m Join) []byte {
	b := w.start()
	declaration, content := b.CreateString(m.DeclarationHash), b.CreateString(m.ContentHash)
	fb.JoinStart(b)
	fb.JoinAddDeclarationHash(b, declaration)
	fb.JoinAddContentHash(b, content)
	fb.JoinAddEpoch(b, m.Epoch)
	fb.JoinAddTick(b, m.Tick)
	fb.JoinAddNextEvent(b, m.NextEvent)
	fb.JoinAddVersion(b, m.Version)
	fb.JoinAddStep(b, byte(m.Step))
	return w.finish(KindJoin, fb.JoinEnd(b))
}

// Input builds an Input.
func (w *Builder) Input(m *Input) []byte {
	b := w.start()
	data := b.CreateByteVector(m.Data)
	fb.InputStart(b)
	fb.InputAddData(b, data)
	delay := uint16(min(max(m.AckDelay/protocol1.TimeUnit, 0), 1<<16-1))
	fb.InputAddHead(b, fb.CreateInputHead(b, m.First, m.Ack, m.NextEvent, delay, m.Frames))
	fb.InputAddMismatches(b, m.Mismatches)
	fb.InputAddLoading(b, m.Loading)
	return w.finish(KindInput, fb.InputEnd(b))
}

// Welcome builds a Welcome.
func (w *Builder) Welcome(m *Welcome) []byte {
	b := w.start()
	room, game, rules, name := b.CreateString(m.Room), b.CreateString(m.Game), b.CreateString(m.Rules), b.CreateString(m.Map)
	declarationHash, contentHash := b.CreateString(m.DeclarationHash), b.CreateString(m.ContentHash)
	declaration, content := b.CreateByteVector(m.Declaration), b.CreateByteVector(m.Content)
	roster, bundle := b.CreateByteVector(m.Roster), b.CreateByteVector(m.Bundle)
	fb.WelcomeStart(b)
	fb.WelcomeAddRoom(b, room)
	fb.WelcomeAddGame(b, game)
	fb.WelcomeAddRules(b, rules)
	fb.WelcomeAddMap(b, name)
	fb.WelcomeAddDeclarationHash(b, declarationHash)
	fb.WelcomeAddDeclaration(b, declaration)
	fb.WelcomeAddContentHash(b, contentHash)
	fb.WelcomeAddContent(b, content)
	fb.WelcomeAddRoster(b, roster)
	fb.WelcomeAddBundle(b, bundle)
	fb.WelcomeAddEpoch(b, m.Epoch)
	fb.WelcomeAddTick(b, m.Tick)
	fb.WelcomeAddRestoredTick(b, m.RestoredTick)
	fb.WelcomeAddNextEvent(b, m.NextEvent)
	fb.WelcomeAddMissedEvents(b, m.MissedEvents)
	fb.WelcomeAddVersion(b, m.Version)
	fb.WelcomeAddSeat(b, int16(m.Seat))
	fb.WelcomeAddSeats(b, uint16(m.Seats))
	fb.WelcomeAddTickRate(b, uint16(m.TickRate))
	fb.WelcomeAddSendEvery(b, uint16(m.SendEvery))
	fb.WelcomeAddStep(b, byte(m.Step))
	return w.finish(KindWelcome, fb.WelcomeEnd(b))
}

// Frame builds a Frame.
func (w *Builder) Frame(m *Frame) []byte {
	b := w.start()
	ack := int32(m.InputAck - m.Tick)
	if !m.Acked || ack != int32(int16(ack)) {
		ack = protocol1.NoAck
	}
	lead := int16(min(max(m.Lead/protocol1.TimeUnit, -1<<15), 1<<15-1))
	data := b.CreateByteVector(m.Data)
	fb.FrameStart(b)
	fb.FrameAddData(b, data)
	fb.FrameAddHead(b, fb.CreateFrameHead(b, m.Hash, uint16(m.Tick), m.Age, int16(ack), lead))
	return w.finish(KindFrame, fb.FrameEnd(b))
}

// Events builds an Events.
func (w *Builder) Events(m Events) []byte {
	b := w.start()
	data := b.CreateByteVector(m.Data)
	fb.EventsStart(b)
	fb.EventsAddData(b, data)
	fb.EventsAddHead(b, fb.CreateEventsHead(b, m.First, m.Tick))
	return w.finish(KindEvents, fb.EventsEnd(b))
}

// Data builds a Command, a Roster or a Result, whose tables are alike.
func (w *Builder) Data(kind Kind, data []byte) []byte {
	b := w.start()
	vector := b.CreateByteVector(data)
	fb.CommandStart(b)
	fb.CommandAddData(b, vector)
	return w.finish(kind, fb.CommandEnd(b))
}

// Empty builds a Leave or a Resync.
func (w *Builder) Empty(kind Kind) []byte {
	b := w.start()
	fb.LeaveStart(b)
	return w.finish(kind, fb.LeaveEnd(b))
}

// AppendEvent appends to an Events' data a coded message that came so many ticks after the one before it.
func AppendEvent(data []byte, ticks uint32, message []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(ticks)), message...)
}
