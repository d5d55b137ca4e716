//go:build !linux

package child

import (
	"errors"
	"os/exec"
	"time"
)

func start(cmd *exec.Cmd, s Spec) error {
	if s.Isolate {
		return errors.New("network namespaces need Linux")
	}
	return cmd.Start()
}

// Cores is empty, since only Linux pins.
func Cores() []int { return nil }

// CPU is measured on Linux only.
func CPU() time.Duration { return 0 }

// Resident is measured on Linux only.
func Resident() int64 { return 0 }

// Processor is known on Linux only.
func Processor() string { return "" }

// Tether does nothing here: a command's Cancel kills it alone.
func Tether(*exec.Cmd) {}
