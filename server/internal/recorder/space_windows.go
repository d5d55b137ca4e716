package recorder

import (
	"errors"
	"syscall"

	"golang.org/x/sys/windows"
)

// space gives the bytes that are free on a folder's disk, and its size.
func space(dir string) (free, size int64, err error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, 0, err
	}
	var ours, all uint64
	err = windows.GetDiskFreeSpaceEx(name, &ours, &all, nil)
	return int64(ours), int64(all), err
}

func isFull(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL) || errors.Is(err, syscall.ENOSPC)
}
