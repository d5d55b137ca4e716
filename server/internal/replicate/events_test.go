package replicate

import (
	"bytes"
	"testing"
)

func TestEventsAreKeptUntilAcknowledgedOrOld(t *testing.T) {
	var q Events
	q.StartAt(start)
	for n := range 10 {
		q.Add(at(n), []byte{byte('a' + n)})
	}
	q.Ack(at(2))
	q.Expire(at(4))
	run, after := q.Run(nil, q.Seek(at(1)), at(6), 100)
	if run.First != at(4) || run.Tick != at(4) || !bytes.Equal(run.Data, []byte("\x00e\x01f\x01g")) || after.Number != at(7) {
		t.Errorf("got %+v, then %d", run, after.Number-start)
	}
}

func TestQueueOfAClientThatNeverAcknowledgesIsBounded(t *testing.T) {
	var q Events
	cursor := q.First()
	for n := range 5000 {
		q.Add(uint32(n), make([]byte, 1000))
	}
	if size := len(q.data) - q.start; size > MaxEventBytes || cap(q.data) > 3*MaxEventBytes || q.Holds(cursor) || q.Next() != 5000 {
		t.Errorf("it holds %d bytes in %d", size, cap(q.data))
	}
}
