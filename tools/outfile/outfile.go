// Package outfile writes the files that commands make. A command replaces only a file of the kind that it writes, and
// only with a whole one. It knows no format, and is not for users: it is public so that the bench can import it.
package outfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/tickhold/tickhold/sim/settings/userfile"
)

// headBytes is how much of a file is read to tell its kind.
const headBytes = 64 << 10

// Kind is a kind of file, known by its content and never by its name.
type Kind struct {
	// Name follows "is not", as in "an earlier export".
	Name string
	// Is judges the start of a file, as userfile.Text gives it.
	Is func(head []byte) bool
	// Private keeps a new file from other users. One that is replaced keeps its permissions.
	Private bool
}

// Starts is a Kind's Is for files that start with a prefix.
func Starts(prefix string) func([]byte) bool {
	return func(head []byte) bool { return bytes.HasPrefix(head, []byte(prefix)) }
}

// Matches is a Kind's Is for text that matches a regular expression.
func Matches(pattern string) func([]byte) bool { return regexp.MustCompile(pattern).Match }

// Check fails unless path is free, or is an empty file or one of this kind. It lets a command refuse before its work.
func (k Kind) Check(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s is a link to nothing; remove it, or write elsewhere", path)
		}
		return nil
	case err != nil:
		return cannotWrite(path, err)
	case info.IsDir():
		return fmt.Errorf("%s is a folder, where a file is to be written", path)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file; write elsewhere", path)
	case info.Size() == 0:
		return nil
	}
	head, err := readHead(path)
	if err != nil {
		return fmt.Errorf("%s cannot be read, so it is not replaced: %w", path, cause(err))
	}
	if !k.Is(head) {
		return fmt.Errorf("%s is not %s, so it is not replaced; move it, or write elsewhere", path, k.Name)
	}
	return nil
}

func readHead(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	return userfile.Text(head), err
}

// Folder makes a folder, and those above it.
func Folder(dir string) error {
	dir = filepath.Clean(dir)
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		return nil
	}
	if blocker := fileOnTheWay(dir); blocker != "" {
		return notAFolder(blocker)
	}
	return fmt.Errorf("cannot make the folder %s: %w", dir, cause(err))
}

// fileOnTheWay names the part of a folder's path that is no folder, if there is one.
func fileOnTheWay(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return dir
		}
	}
	return ""
}

func notAFolder(path string) error {
	return fmt.Errorf("%s is a file, where a folder is needed; choose another name", path)
}

func cannotWrite(path string, err error) error {
	dir := filepath.Dir(path)
	if blocker := fileOnTheWay(dir); blocker != "" {
		return notAFolder(blocker)
	}
	return fmt.Errorf("cannot write in the folder %s: %w", dir, cause(err))
}

// cause leaves out the name of the system call, and that of a draft.
func cause(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
