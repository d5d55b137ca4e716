package cli

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/sim"
	"github.com/tickhold/tickhold/sim/simtest/drift"
)

var freePorts = []string{"--http", "127.0.0.1:0", "--udp", "", "--quic", "", "--admin", "", "--shards", "1"}

func TestAHugeOrEndlessFileIsRefusedWithItsBound(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs sparse files and /dev/zero")
	}
	t.Chdir(t.TempDir())
	const huge = "maps/drift/huge.yaml"
	if err := os.CopyFS("maps/drift", os.DirFS(filepath.Dir(writeFile(t, "huge.yaml", "")))); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(huge, 6<<30); err != nil {
		t.Fatal(err)
	}
	for line, bound := range map[string]string{
		"config " + huge:                     "1 MB",
		"config /dev/zero":                   "1 MB",
		"serve --config " + huge:             "1 MB",
		"serve --maps maps":                  "1 MB",
		"bots --settings " + huge:            "1 MB",
		"bench " + huge:                      "1 MB",
		"bench compare " + huge + " " + huge: "256 MB",
		"replay diff match.thj " + huge:      "512 MB",
		"serve --dev --link " + huge:         "1 MB",
		"serve --dev --link trace=/dev/zero": "64 MB",
		"serve --config " + writeFile(t, "a.yaml", "tls: {cert: /dev/zero, key: /dev/zero}"):    "1 MB",
		"serve --config " + writeFile(t, "a.yaml", "login: {key_file: /dev/zero, audience: a}"): "1 MB",
	} {
		args := strings.Fields(line)
		if args[0] == "serve" {
			args = append(args, freePorts...)
		}
		if _, said, failed := runCommand(t, args...); !failed || !strings.Contains(said, "is over "+bound) {
			t.Errorf("%s says %s", line, said)
		}
	}
}

func TestNoCommandMakesAFolderCalledTilde(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, line := range []string{"gen --lang ts --out=~/game", "bots --record=~/bots", "config --data=~/tick"} {
		if _, said, failed := runCommand(t, strings.Fields(line)...); !failed || !strings.Contains(said, "~ is not expanded") {
			t.Errorf("%s says %s", line, said)
		}
	}
}

func TestConfigSaysWhatIsOpenToWhomAndWhereTheDataLies(t *testing.T) {
	t.Chdir(t.TempDir())
	folder, _ := filepath.Abs("data")
	for text, lines := range map[string][]string{
		"": {
			"Lobby     127.0.0.1:7700, for this machine only\n", "Logins    none;", "Studio    its calls are closed",
			"Data      " + folder + " (new and empty)\n",
		},
		"{dev: true, http: ':7700', data: ''}": {
			":7700, open to the network, with no TLS", "anyone, as a guest", "anyone may watch every room",
			"open to this machine with no key, and closed to others", "in memory, and lost",
		},
		"{dev: true, api_keys: [a-key-that-is-hunter2], admin_key: a-key-that-is-hunter2, database: 'postgres://me:hunter2@db/game'}": {
			"its calls need one of api_keys", "needs admin_key", "Accounts  in PostgreSQL\n",
		},
	} {
		out, said, failed := runCommand(t, "config", writeFile(t, "a.yaml", text))
		for _, line := range lines {
			if failed || !strings.Contains(said, line) || strings.Contains(out, line) || strings.Contains(said, "hunter2") {
				t.Errorf("%q lacks %q, or shows too much:\n%s", text, line, said)
			}
		}
	}
}

func TestTheStartSaysSoToo(t *testing.T) {
	folder := t.TempDir()
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for _, data := range []string{folder + " (new and empty)", folder} {
		var out, log strings.Builder
		root := newRoot([]*sim.Game{drift.Game})
		root.SetArgs(append([]string{"serve", "--data", folder}, freePorts...))
		root.SetOut(&out)
		root.SetErr(&log)
		if err := root.ExecuteContext(stopped); err != nil || !strings.Contains(out.String(), "Data      "+data+"\n") {
			t.Errorf("it prints %s, logs %s and ends with %v", &out, &log, err)
		}
	}
}

func TestAnEmptyVariableGetsNoWarning(t *testing.T) {
	if got := strayVariables([]string{"TICKHOLD_DATABASE="}); got != nil {
		t.Errorf("the stray ones are %v", got)
	}
}
