//go:build !windows

package recorder

import "os"

// OpenShared opens a file for reading, and leaves it free to be deleted meanwhile.
func OpenShared(path string) (*os.File, error) { return os.Open(path) }
