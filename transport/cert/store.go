package cert

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	storeName    = "self-signed.json"
	storeVersion = 1
)

// store is the file that keeps self-signed certificates.
type store struct {
	Version int `json:"version"`
	// Certificates are the one in force and the next, each as PEM with its key.
	Certificates []string `json:"certificates"`
}

// load returns nothing if there is no file yet.
func load(name string) ([]*tls.Certificate, error) {
	text, err := readFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	held, err := decode(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; delete the file to get new certificates", name, err)
	}
	return held, nil
}

func decode(text []byte) ([]*tls.Certificate, error) {
	var s store
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, err
	}
	if s.Version != storeVersion {
		return nil, fmt.Errorf("version is %d, and this server reads %d", s.Version, storeVersion)
	}
	if len(s.Certificates) != 2 {
		return nil, fmt.Errorf("it holds %d certificates instead of 2", len(s.Certificates))
	}
	var held []*tls.Certificate
	for _, both := range s.Certificates {
		pair, err := tls.X509KeyPair([]byte(both), []byte(both))
		if err != nil {
			return nil, err
		}
		held = append(held, &pair)
	}
	return held, nil
}

func save(name string, held []*tls.Certificate) error {
	s := store{Version: storeVersion}
	for _, c := range held {
		key, err := x509.MarshalPKCS8PrivateKey(c.PrivateKey)
		if err != nil {
			return err
		}
		s.Certificates = append(s.Certificates,
			string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Certificate[0]}))+
				string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	}
	if err := replace(name, s); err != nil {
		return fmt.Errorf("saving the self-signed certificates: %w", err)
	}
	return nil
}

// replace leaves the old file or the new one, whenever the machine stops. Only its owner can read it.
func replace(name string, s store) error {
	dir := filepath.Dir(name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, storeName+".*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(json.NewEncoder(f).Encode(s), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), name)
}
