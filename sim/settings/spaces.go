package settings

import (
	"bytes"
	"fmt"
	"regexp"
	"unicode/utf8"
)

// oddSpace matches a space that YAML takes for a letter, where it would have to be a plain one: in an indent, after a
// list's dash or after a key. Text that is copied from a web page or a chat has them.
var oddSpace = regexp.MustCompile(`(?m)^(?:[ -]*|[^#"'\n]*?: *)([\x{A0}\x{2000}-\x{200B}\x{202F}\x{3000}])`)

// blameSpace gives the cause of a file's mistakes if that is such a space, and otherwise nil. What the YAML parser makes
// of one points elsewhere.
func blameSpace(f File) error {
	match := oddSpace.FindSubmatchIndex(f.Data)
	if match == nil {
		return nil
	}
	at := match[2]
	line := 1 + bytes.Count(f.Data[:at], []byte("\n"))
	space, _ := utf8.DecodeRune(f.Data[at:])
	return fmt.Errorf("%sthis line has a no-break space or the like (%U); type a plain space in its place", f.where(line), space)
}
