package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

// SQLite lays a -wal file over whatever database has its name. To tell whether the two belong together, transactions
// count themselves in the database's user_version, and a start compares the counts in both files.

// Places and sizes in SQLite's file formats.
const (
	atWriteVersion = 18
	atUserVersion  = 60
	databaseHead   = 100
	walHead        = 32
	frameHead      = 24
	walMagic       = 0x377f0682
	maxPage        = 64 << 10
)

func (q querier) countTransaction() error {
	var count int32
	if err := q.get(`PRAGMA user_version`, nil, &count); err != nil {
		return err
	}
	return q.exec(fmt.Sprintf(`PRAGMA user_version = %d`, count+1))
}

// follows reports whether a -wal file can have been written on the database that has this header. A checkpoint may
// have brought the database to any count that the -wal holds.
func follows(wal io.Reader, header []byte) bool {
	const inWALMode = 2
	if header[atWriteVersion] != inWALMode {
		return false
	}
	counts := committedCounts(bufio.NewReader(wal))
	if len(counts) == 0 {
		return true
	}
	before := counts[0] - 1
	return binary.BigEndian.Uint32(header[atUserVersion:])-before <= counts[len(counts)-1]-before
}

// committedCounts reads as far as SQLite would: to the last commit before a frame that is cut, stale or torn.
func committedCounts(wal io.Reader) []uint32 {
	be := binary.BigEndian
	head := make([]byte, walHead)
	if _, err := io.ReadFull(wal, head); err != nil {
		return nil
	}
	page := be.Uint32(head[8:])
	if be.Uint32(head)&^1 != walMagic || page < databaseHead || page > maxPage || page%8 != 0 {
		return nil
	}
	sum := walSum{order: binary.LittleEndian}
	if be.Uint32(head)&1 != 0 {
		sum.order = be
	}
	sum.add(head[:24])
	var counts []uint32
	committed := 0
	frame := make([]byte, frameHead+page)
	for {
		if _, err := io.ReadFull(wal, frame); err != nil || !bytes.Equal(frame[8:16], head[16:24]) {
			break
		}
		sum.add(frame[:8])
		sum.add(frame[frameHead:])
		if sum.a != be.Uint32(frame[16:]) || sum.b != be.Uint32(frame[20:]) {
			break
		}
		if be.Uint32(frame) == 1 {
			counts = append(counts, be.Uint32(frame[frameHead+atUserVersion:]))
		}
		if be.Uint32(frame[4:]) != 0 {
			committed = len(counts)
		}
	}
	return counts[:committed]
}

// walSum is the running checksum of a -wal file.
type walSum struct {
	order binary.ByteOrder
	a, b  uint32
}

func (s *walSum) add(data []byte) {
	for ; len(data) > 0; data = data[8:] {
		s.a += s.order.Uint32(data) + s.b
		s.b += s.order.Uint32(data[4:]) + s.a
	}
}
