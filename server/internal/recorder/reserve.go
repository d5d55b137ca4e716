package recorder

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const (
	// reserveFile holds no data. It keeps space for rooms' last records.
	reserveFile = "reserve"
	minReserve  = 256 << 10
	maxReserve  = 128 << 20
	// slack covers a file system's rounding to blocks, and a new file's entry in its folder.
	slack = 16 << 10
)

// reserveWanted is about what the rooms would have to write after a long time on a full disk.
func (s *Store) reserveWanted() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := int64(minReserve)
	for _, r := range s.rooms {
		r.mu.Lock()
		wanted += int64(r.limit() + r.roomy/2 + 2*slack)
		r.mu.Unlock()
	}
	return min(wanted, maxReserve)
}

// reserve grows the reserve towards a size, by no more than half of what is spare.
func (f *folder) reserve(size, spare int64) error {
	f.reserving.Lock()
	defer f.reserving.Unlock()
	path := filepath.Join(f.dir, reserveFile)
	if info, err := os.Stat(path); err == nil {
		size -= info.Size()
	}
	if size <= 0 {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		// Zeros would take no space on a file system that compresses.
		_, err = io.CopyN(file, rand.Reader, min(size, spare/2))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("no space can be kept back on the disk: %w", err)
	}
	return nil
}

func (f *folder) Spend(bytes int) {
	f.reserving.Lock()
	defer f.reserving.Unlock()
	path := filepath.Join(f.dir, reserveFile)
	if info, err := os.Stat(path); err == nil {
		_ = os.Truncate(path, max(0, info.Size()-int64(bytes)-slack)) // the write that follows reports a failure
	}
}
