package userfile

import (
	"fmt"
	"os"
	"regexp"
	"strings"
)

// variable matches what a shell or a template would have filled in. The $ that ends a Windows share's name is none.
var variable = regexp.MustCompile(`\$[A-Za-z_{(]|%[A-Za-z_]\w+%([/\\]|$)|\{\{`)

// CheckPath refuses a path that was written for a shell to expand, since it would name a folder called "~" or "$HOME".
// Its error starts with the path.
func CheckPath(path string) error {
	if variable.MatchString(path) {
		return fmt.Errorf("%q, and no variable in a path is expanded; write the path out", path)
	}
	if !strings.HasPrefix(path, "~") {
		return nil
	}
	home, err := os.UserHomeDir()
	if err != nil || path != "~" && !os.IsPathSeparator(path[1]) {
		return fmt.Errorf("%q, and ~ is not expanded; write the path out", path)
	}
	return fmt.Errorf("%q, and ~ is not expanded; write %s", path, home+path[1:])
}
