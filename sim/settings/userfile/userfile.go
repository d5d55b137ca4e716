// Package userfile handles the files that a user names: it reads them within a bound, and checks their paths. It knows
// no format, and is not for users: it is public so that the server and the tools can import it.
package userfile

import (
	"fmt"
	"io"
	"os"
)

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
