package compat

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// The lobby's own tests hold its handlers to this description.
func TestRoutesAreAsRecorded(t *testing.T) {
	data, err := os.ReadFile("../../../../server/internal/lobby/openapi.yaml")
	var api struct{ Paths map[string]map[string]any }
	if err == nil {
		err = yaml.Unmarshal(data, &api)
	}
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for path, methods := range api.Paths {
		for method := range methods {
			if method != "parameters" {
				lines = append(lines, path+" "+strings.ToUpper(method))
			}
		}
	}
	Check(t, "testdata/routes.txt", lines)
}
