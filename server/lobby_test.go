package server

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAKeyURLIsNotRedirectedToPlainHTTP(t *testing.T) {
	for _, c := range []struct {
		from, to string
		followed bool
	}{
		{"https://id.example/keys", "https://cdn.example/keys", true},
		{"https://id.example/keys", "http://id.example/keys", false},
		{"http://127.0.0.1/keys", "http://localhost/jwks", true},
		{"http://127.0.0.1/keys", "http://id.example/keys", false},
	} {
		err := secureRedirect(httptest.NewRequest("GET", c.to, nil), []*http.Request{httptest.NewRequest("GET", c.from, nil)})
		if (err == nil) != c.followed {
			t.Errorf("from %s to %s: %v", c.from, c.to, err)
		}
	}
}
