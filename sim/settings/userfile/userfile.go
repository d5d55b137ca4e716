// Package userfile handles the files that a user names: it reads them within a bound, decodes their text and checks
// their paths. It knows no format, and is not for users: it is public so that the server and the tools can import it.
package userfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text turns a file as an editor saved it into UTF-8 with no byte order mark. Bytes that are not UTF-8 stay as they are,
// for the file's parser to refuse.
func Text(saved []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), saved) // it replaces what it cannot decode
	return text
}

// ReadText is Read for a file of text.
func ReadText(name string, mb int64) ([]byte, error) {
	data, err := Read(name, mb)
	return Text(data), err
}

// Read gives a whole file of at most mb megabytes. The bound holds for a device or a pipe too.
func Read(name string, mb int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	limit := mb << 20
	tooLarge := fmt.Errorf("%s is over %d MB, the most for a file of its kind; check that it is the right file", name, mb)
	if info.Size() > limit {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, err
}
