package cert

import (
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Files serves the PEM chain in certFile with the key in keyFile. A change takes effect within a second. While the
// two do not load, as in the middle of a renewal, the last good pair stays in force.
func Files(certFile, keyFile string) (*Source, error) {
	var loadedChain, loadedKey []byte
	return (&Source{refresh: func(held []*tls.Certificate, _ time.Time) ([]*tls.Certificate, error) {
		chain, err := readFile(certFile)
		if err != nil {
			return nil, fmt.Errorf("certificate: %w", err)
		}
		key, err := readFile(keyFile)
		if err != nil {
			return nil, fmt.Errorf("certificate key: %w", err)
		}
		if held != nil && bytes.Equal(chain, loadedChain) && bytes.Equal(key, loadedKey) {
			return held, nil
		}
		pair, err := tls.X509KeyPair(chain, key)
		if err != nil {
			return nil, fmt.Errorf("%s and %s must be a certificate and its key, as PEM in UTF-8: %w", certFile, keyFile, err)
		}
		loadedChain, loadedKey = chain, key
		return []*tls.Certificate{&pair}, nil
	}}).start()
}

// maxFile is hundreds of times a chain of certificates.
const maxFile = 1 << 20

// readFile decodes a file as an editor saved it. Behind a byte order mark, the first block would be skipped without a word.
func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if len(text) > maxFile {
		return nil, fmt.Errorf("%s is over %d MB, the most for a certificate or a key; check that it is the right file", name, maxFile>>20)
	}
	if err != nil {
		return nil, err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}
