package ticket

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ring(secret string) *Ring {
	r := new(Ring)
	r.Set([]Key{{ID: "1", Secret: []byte(secret)}})
	return r
}

func TestTheSecretFollowsFromTheTicketAndTheKeyAlone(t *testing.T) {
	claims := Claims{Use: Play, Account: "ada", Room: "r", Seat: -1}
	token, secret, _ := ring("key").Sign(claims, time.Minute)
	if got, again, err := ring("key").Check(token, Play); err != nil || got != claims || again != secret {
		t.Errorf("after a restart: %+v, %v", got, err)
	}
	if _, _, err := ring("another").Check(token, Play); !errors.Is(err, ErrForged) {
		t.Errorf("under another key: %v", err)
	}
	claims.Seat = 0
	if _, other, _ := ring("key").Sign(claims, time.Minute); other == secret {
		t.Error("two seats share a secret")
	}
}

// It pins the format: tokens that are out there must stay good after an upgrade.
func TestATokenOfTheFirstFormatIsStillRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		claims, secret, err := ring("key").Check("eyJhbGciOiJIUzI1NiIsImtpZCI6IjEifQ.eyJ1c2UiOiJwbGF5Iiwic3ViI"+
			"joiYWRhIiwicm9vbSI6InIiLCJzZWF0IjozLCJleHAiOjk0NjY4ODQwMH0.RwJyKDg3W3Lug3ZEbPURlyFxdkrica3HZM4gPFlb62o", Play)
		if err != nil || claims != (Claims{Play, "ada", "r", 3}) || [4]byte(secret[:]) != [4]byte{48, 105, 176, 71} {
			t.Errorf("got %+v, %x, %v", claims, secret, err)
		}
	})
}

func FuzzCheck(f *testing.F) {
	r, claims := ring("key"), Claims{Use: Play, Account: "ada"}
	good, _, _ := r.Sign(claims, time.Hour)
	f.Add(good)
	f.Add("eyJhbGciOiJub25lIiwia2lkIjpbXX0.e30.")
	f.Fuzz(func(t *testing.T, text string) {
		if got, _, err := r.Check(text, Play); err == nil && got != claims {
			t.Errorf("%q passes as %+v", text, got)
		}
	})
}

func login(method jwt.SigningMethod, key any, id string, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{"sub": "ada", "iss": "studio", "aud": "game", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	token := jwt.NewWithClaims(method, claims)
	token.Header["kid"] = id
	return must(token.SignedString(key))
}

func wantLogin(t *testing.T, s *Studio, token string, want error) {
	t.Helper()
	if account, _, err := s.Check(t.Context(), token); !errors.Is(err, want) || err == nil && account != "ada" {
		t.Errorf("got %q, %v; want %v", account, err, want)
	}
}

func TestLoginsAgainstAPublicKey(t *testing.T) {
	key, other := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	public := pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))})
	s, es := must(NewStudio(StudioOptions{PublicKeyPEM: public, Issuer: "studio", Audience: "game"})), jwt.SigningMethodES256
	wantLogin(t, s, login(es, key, "", nil), nil)
	wantLogin(t, s, login(es, other, "", nil), ErrForged)
	wantLogin(t, s, login(es, key, "", jwt.MapClaims{"exp": time.Now().Add(-time.Minute).Unix()}), ErrExpired)
	wantLogin(t, s, login(es, key, "", jwt.MapClaims{"exp": nil}), jwt.ErrTokenRequiredClaimMissing)
	wantLogin(t, s, login(es, key, "", jwt.MapClaims{"iss": "rival"}), jwt.ErrTokenInvalidIssuer)
	if _, _, err := s.Check(t.Context(), login(es, key, "", jwt.MapClaims{"aud": "forum"})); !errors.As(err, new(*OtherAudience)) {
		t.Errorf("a token for another app: %v", err)
	}
	wantLogin(t, s, login(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, "", nil), ErrUnsigned)
	wantLogin(t, s, login(jwt.SigningMethodHS256, public, "", nil), ErrUnsigned)
}

// jwks is a studio's key server.
type jwks struct {
	keys    []any
	fetches int
}

func (j *jwks) RoundTrip(*http.Request) (*http.Response, error) {
	if j.fetches++; j.keys == nil {
		return nil, errors.New("down")
	}
	body := must(json.Marshal(map[string]any{"keys": append(j.keys, map[string]string{"kty": "future"})}))
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(body)))}, nil
}

func TestLoginsFollowAJWKSAsItRotates(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pair := func(id string) (any, string) {
			public, private, _ := ed25519.GenerateKey(nil)
			return jose.JSONWebKey{Key: public, KeyID: id}, login(jwt.SigningMethodEdDSA, private, id, nil)
		}
		firstKey, first := pair("a")
		secondKey, second := pair("b")
		studio := new(jwks)
		s := must(NewStudio(StudioOptions{Audience: "game", JWKS: "https://studio.test/jwks", Client: &http.Client{Transport: studio}}))
		wantLogin(t, s, first, ErrKeysAway)

		studio.keys = []any{firstKey}
		time.Sleep(11 * time.Second)
		for range 5 {
			wantLogin(t, s, first, nil)
			wantLogin(t, s, second, ErrForged)
		}
		if studio.fetches != 2 {
			t.Errorf("%d fetches, want 2", studio.fetches)
		}

		studio.keys = []any{secondKey}
		time.Sleep(11 * time.Second)
		wantLogin(t, s, second, nil)
		wantLogin(t, s, first, ErrForged)

		studio.keys = nil
		time.Sleep(11 * time.Minute)
		wantLogin(t, s, second, nil)
	})
}

func TestEveryGoodKeyOfAJWKSCounts(t *testing.T) {
	studio := &jwks{keys: []any{map[string]string{"kty": "RSA", "kid": "malformed"}}}
	var tokens []string
	for range 2 {
		public, private, _ := ed25519.GenerateKey(nil)
		studio.keys = append(studio.keys, jose.JSONWebKey{Key: public, KeyID: "shared"})
		tokens = append(tokens, login(jwt.SigningMethodEdDSA, private, "shared", nil))
	}
	s := must(NewStudio(StudioOptions{Audience: "game", JWKS: "https://studio.test/jwks", Client: &http.Client{Transport: studio}}))
	for _, token := range tokens {
		wantLogin(t, s, token, nil)
	}
}
