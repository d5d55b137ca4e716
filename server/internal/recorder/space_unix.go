//go:build !windows

package recorder

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// space gives the bytes that are free on a folder's disk, and its size. One that can make no more files has none free.
func space(dir string) (free, size int64, err error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); err != nil {
		return 0, 0, os.NewSyscallError("statfs", err)
	}
	block := uint64(disk.Bsize)
	size = int64(disk.Blocks * block)
	if disk.Files > 0 && disk.Ffree == 0 {
		return 0, size, nil
	}
	return int64(disk.Bavail) * int64(block), size, nil
}

func isFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }
