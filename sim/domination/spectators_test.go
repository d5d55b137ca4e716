package domination

import (
	"os"
	"testing"
)

func TestAStoredMapOfRevision0KeepsSpectators30SecondsLate(t *testing.T) {
	data, err := os.ReadFile("testdata/content-revision0.json")
	if err != nil {
		t.Fatal(err)
	}
	content, err := Game.Open("hot-point", data)
	if err != nil {
		t.Fatal(err)
	}
	if got := content.Shape().SpectatorDelay; got != 30_000 {
		t.Errorf("spectators are %d ms late", got)
	}
}
