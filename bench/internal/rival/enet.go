package rival

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed enet/rival.c
var enetSource string

// BuildENet compiles ENet's rival into dir with the compiler that CC names, and gives the program.
func BuildENet(ctx context.Context, dir string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	program := filepath.Join(dir, "enet")
	compiler := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc"))
	cmd := exec.CommandContext(ctx, compiler[0], append(compiler[1:], "-O2", "-o", program, "-x", "c", "-", "-lenet")...)
	cmd.Stdin = strings.NewReader(enetSource)
	if said, err := cmd.CombinedOutput(); err != nil {
		first, _, _ := strings.Cut(string(said), "\n")
		return "", fmt.Errorf("it needs a C compiler and ENet (on Debian, apt-get install gcc libenet-dev): %s", cmp.Or(first, err.Error()))
	}
	return program, nil
}
