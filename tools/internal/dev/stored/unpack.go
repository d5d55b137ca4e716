package stored

import (
	"archive/zip"
	"encoding/json"
	"os"
)

// Unpack copies an archive into a folder, since a server writes to what it opens.
func Unpack(archive, dir string) error {
	files, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer files.Close()
	return os.CopyFS(dir, files)
}

// ReadFacts reads a file that the capture wrote.
func ReadFacts(path string) (facts Facts, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return facts, err
	}
	err = json.Unmarshal(data, &facts)
	return facts, err
}
