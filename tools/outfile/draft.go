package outfile

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write makes the file at path from what fill writes. If anything fails, path is left as it was.
func (k Kind) Write(path string, fill func(io.Writer) error) error {
	d, err := k.draft(path)
	if err != nil {
		return err
	}
	if err := fill(d); err != nil {
		d.discard()
		return err
	}
	return d.Close()
}

// WriteBytes is Write for data that is at hand.
func (k Kind) WriteBytes(path string, data []byte) error {
	return k.Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream opens a recording, whose start is of use without its end. Where there is nothing to lose, as in a pipe or a
// new file, it writes straight to path. An earlier recording stays until Close, and for good if a write has failed.
func (k Kind) Stream(path string) (io.WriteCloser, error) {
	info, err := os.Stat(path)
	if err == nil && !holdsNothing(info) {
		d, err := k.draft(path)
		if err != nil {
			return nil, err
		}
		return d, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, k.permissions())
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return file, nil
}

func holdsNothing(info fs.FileInfo) bool {
	if info.Mode().IsRegular() {
		return info.Size() == 0
	}
	return info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0
}

func (k Kind) permissions() fs.FileMode {
	if k.Private {
		return 0o600
	}
	return 0o644
}

// draft is a hidden file beside path, whose place it takes on Close.
type draft struct {
	kind Kind
	path string
	file *os.File
	// err is that of the first write that failed.
	err error
}

func (k Kind) draft(path string) (*draft, error) {
	if err := k.Check(path); err != nil {
		return nil, err
	}
	// A link stays a link, and the file behind it is replaced.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	name := filepath.Join(filepath.Dir(path), ".tickhold-draft-"+rand.Text())
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, k.permissions())
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return &draft{kind: k, path: path, file: file}, nil
}

func (d *draft) Write(data []byte) (int, error) {
	n, err := d.file.Write(data)
	if err != nil && d.err == nil {
		d.err = fmt.Errorf("cannot write %s: %w", d.path, cause(err))
	}
	return n, d.err
}

// Close checks the kind again, since another file may have come to path meanwhile.
func (d *draft) Close() error {
	defer d.discard()
	if err := cmp.Or(d.err, d.file.Sync(), d.file.Close(), d.kind.Check(d.path)); err != nil {
		return err
	}
	if old, err := os.Stat(d.path); err == nil {
		_ = os.Chmod(d.file.Name(), old.Mode().Perm()) // some file systems have no permissions
	}
	return os.Rename(d.file.Name(), d.path)
}

func (d *draft) discard() {
	_ = d.file.Close()           // it may be closed already
	_ = os.Remove(d.file.Name()) // or renamed
}
