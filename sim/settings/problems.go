package settings

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Problems collects what is wrong with a file.
type Problems struct {
	list []error
	// places records where each value was read from, by its memory.
	places []place
	last   place
}

type place struct {
	file *File
	path string
	line int
	// value keeps the memory alive, so that its address stays its own.
	value reflect.Value
}

// At reports a problem with the value that field points to. The message gets that value's line, or the line of the
// nearest thing around it that a file gave.
func (p *Problems) At(field any, format string, args ...any) {
	v, best := reflect.ValueOf(field), p.last
	size, want := ^uintptr(0), v.Type().Elem().Size()
	for _, c := range p.places {
		start, n := c.value.Addr().Pointer(), c.value.Type().Size()
		if v.Pointer() >= start && v.Pointer()+want <= start+n && n <= size {
			best, size = c, n
		}
	}
	p.add(best, format, args...)
}

func (p *Problems) add(at place, format string, args ...any) {
	if len(p.list) < maxProblems {
		p.list = append(p.list, fmt.Errorf("%s%s%s", at.file.where(at.line), at.path, fmt.Sprintf(format, args...)))
	}
}

func (p *Problems) require(at place, t reflect.Type, given map[string]bool) {
	for _, f := range reflect.VisibleFields(t) {
		if f.Tag.Get("required") == "true" && !given[key(f)] {
			p.add(at, "%s is missing", key(f))
		}
	}
}

// nearest is the word that a misspelt one most likely stands for, or "".
func nearest(word string, words []string) string {
	best, least := "", min(len(word)/2, 2)+1
	// No key is this long, and the cost of a comparison grows with the length.
	word = strings.ToLower(word[:min(len(word), 64)])
	for _, w := range words {
		if d := levenshtein.ComputeDistance(word, w); d < least {
			best, least = w, d
		}
	}
	return best
}
