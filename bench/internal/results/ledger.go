package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickhold/tickhold/bench/internal/figure"
	"github.com/tickhold/tickhold/sim/settings/userfile"
	"github.com/tickhold/tickhold/tools/outfile"
)

// Ledger keeps each trial's outcome as soon as it is known, until the run is whole. One goroutine owns it.
type Ledger struct {
	// Outcomes are by a key that covers all that a trial depends on, the program included, and so the format too.
	Outcomes map[string]figure.Outcome
	file     *os.File
}

type entry struct {
	Key     string         `json:"key"`
	Outcome figure.Outcome `json:"outcome"`
}

// OpenLedger reads what an unfinished run left in dir. With no dir it keeps nothing on disk.
func OpenLedger(dir string) (*Ledger, error) {
	l := &Ledger{Outcomes: map[string]figure.Outcome{}}
	if dir == "" {
		return l, nil
	}
	if err := outfile.Folder(dir); err != nil {
		return nil, err
	}
	name := filepath.Join(dir, "unfinished.jsonl")
	kind := outfile.Kind{Name: "what an unfinished run left", Is: outfile.Matches(`^\s*\{"key":"`)}
	if err := kind.Check(name); err != nil {
		return nil, err
	}
	data, err := userfile.ReadText(name, maxFileMB)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range bytes.Lines(data) {
		// A line that a crash cut short is a trial to run again.
		if e := new(entry); json.Unmarshal(line, e) == nil {
			l.Outcomes[e.Key] = e.Outcome
		}
	}
	l.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	return l, err
}

// Put adds an outcome. Its line starts with a line break, which ends one that was cut short.
func (l *Ledger) Put(key string, o figure.Outcome) error {
	l.Outcomes[key] = o
	if l.file == nil {
		return nil
	}
	line, err := json.Marshal(entry{key, o})
	if err == nil {
		_, err = l.file.Write(append([]byte{'\n'}, line...))
	}
	return err
}

// Close closes the file, and removes that of a whole run, so that the next one measures afresh.
func (l *Ledger) Close(whole bool) error {
	if l.file == nil {
		return nil
	}
	if err := l.file.Close(); err != nil || !whole {
		return err
	}
	return os.Remove(l.file.Name())
}
