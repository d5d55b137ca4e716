package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A room's subject holds pieces of its journal. Each says who wrote it and at which offset; the journal then ends with
// it. An empty piece is a claim. Every piece names the one before it, so once a node has claimed a journal, JetStream
// refuses the last writer's next piece.
const (
	offsetHeader = "Offset"
	writerHeader = "Writer"
	maxPiece     = 256 << 10
	// maxJournal bounds what a node reads into memory: some ten hours of a busy room.
	maxJournal = 512 << 20
)

var errTaken = errors.New("another node has written to the journal")

// put appends a piece after the one with sequence number last, or as the first for 0.
func (c *Cluster) put(room string, last uint64, offset int64, piece []byte) (sequence uint64, err error) {
	ctx, cancel := c.within(2 * callTime)
	defer cancel()
	ack, err := c.js.PublishMsg(ctx, &nats.Msg{
		Subject: journalSubject + key(room), Data: piece,
		Header: nats.Header{offsetHeader: {strconv.FormatInt(offset, 10)}, writerHeader: {c.id}},
	}, jetstream.WithExpectLastSequencePerSubject(last))
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence {
		return 0, errTaken
	} else if err != nil {
		return 0, err
	}
	c.shipped.WithLabelValues().Add(float64(len(piece)))
	return ack.Sequence, nil
}

// newest gives a journal's last piece, or nil.
func (c *Cluster) newest(ctx context.Context, room string) (*jetstream.RawStreamMsg, error) {
	m, err := c.stream.GetLastMsgForSubject(ctx, journalSubject+key(room))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	}
	return m, err
}

// fetch reads a whole journal, and the sequence number of its last piece. One that has lost its start to the stream's
// age limit reads as empty.
func (c *Cluster) fetch(room string) (data []byte, last uint64, err error) {
	ctx, cancel := c.within(slowTime)
	defer cancel()
	end, err := c.newest(ctx, room)
	if err != nil || end == nil {
		return nil, 0, err
	}
	reader, err := c.stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{
		FilterSubjects: []string{journalSubject + key(room)}, InactiveThreshold: slowTime,
	})
	if err != nil {
		return nil, 0, err
	}
	pieces, err := reader.Messages()
	if err != nil {
		return nil, 0, err
	}
	defer pieces.Stop()
	for last < end.Sequence {
		m, err := pieces.Next(jetstream.NextContext(ctx))
		if err != nil {
			return nil, 0, err
		}
		meta, err := m.Metadata()
		offset, errOffset := strconv.ParseUint(m.Headers().Get(offsetHeader), 10, 63)
		if err := errors.Join(err, errOffset); err != nil || offset > maxJournal {
			return nil, 0, fmt.Errorf("a piece of the journal is malformed, or lies past %d MB", maxJournal>>20)
		}
		if offset > uint64(len(data)) {
			return nil, end.Sequence, nil
		}
		data = append(data[:offset], m.Data()...)
		last = meta.Sequence.Stream
	}
	return data, last, nil
}

type replay struct{ *bytes.Reader }

func (replay) Close() error { return nil }

// Journal implements node.Fleet.
func (f Fleet) Journal(room string) (io.ReadSeekCloser, error) {
	data, _, err := f.c.fetch(room)
	if err != nil {
		return nil, unavailable()
	} else if len(data) == 0 {
		return nil, fs.ErrNotExist
	}
	return replay{bytes.NewReader(data)}, nil
}

// DeleteJournal implements node.Fleet.
func (f Fleet) DeleteJournal(room string) error {
	ctx, cancel := f.c.within(callTime)
	defer cancel()
	return f.c.stream.Purge(ctx, jetstream.WithPurgeSubject(journalSubject+key(room)))
}
