package recorder

import (
	"os"
	"path/filepath"
)

// OpenShared opens a file for reading, and leaves it free to be deleted meanwhile. Windows allows that only if the
// reader agrees, which a file opened in a root does and one from os.Open does not.
func OpenShared(path string) (*os.File, error) {
	return os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
}
