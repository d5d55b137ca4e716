// Package cert supplies a server's TLS certificate: a self-signed one that browsers accept by its hash and that
// rotates by itself, or a real one from files that are read again when they change. It runs no goroutine.
package cert

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"sync"
	"time"
)

// A Source gives the certificate in force. Any goroutine may call it, though it may wait for the disk.
type Source struct {
	selfSigned bool
	// refresh returns the certificates for now, the one to show first. It may return some with an error.
	refresh func(held []*tls.Certificate, now time.Time) ([]*tls.Certificate, error)

	mu      sync.Mutex
	held    []*tls.Certificate
	checked time.Time
	err     error
}

// checkInterval keeps a rush of handshakes off the disk.
const checkInterval = time.Second

func (s *Source) current() ([]*tls.Certificate, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// The wall clock counts here, since certificates age while a machine sleeps.
	if now := time.Now().Round(0); now.Sub(s.checked).Abs() >= checkInterval {
		var fresh []*tls.Certificate
		fresh, s.err = s.refresh(s.held, now)
		if fresh != nil {
			s.held = fresh
		}
		s.checked = now
	}
	return s.held, s.err
}

// start returns s once it has a certificate.
func (s *Source) start() (*Source, error) {
	if err := s.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

// GetCertificate fits tls.Config.
func (s *Source) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	held, _ := s.current() // the last good certificate is better than none
	return held[0], nil
}

// Hashes is what transport.Endpoint.CertHashes should hold: the digests of the self-signed certificate in force and
// of the next, so that the list holds good for at least five days. It is nil for certificates from files.
func (s *Source) Hashes() []string {
	if !s.selfSigned {
		return nil
	}
	held, _ := s.current()
	hashes := make([]string, len(held))
	for i, c := range held {
		sum := sha256.Sum256(c.Certificate[0])
		hashes[i] = hex.EncodeToString(sum[:])
	}
	return hashes
}

// Err reports why changed files cannot be loaded, or a rotation cannot be saved. The source goes on serving
// meanwhile, and tries again.
func (s *Source) Err() error {
	_, err := s.current()
	return err
}
