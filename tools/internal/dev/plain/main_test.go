package main

import "testing"

func TestOneStatementDoesOneThing(t *testing.T) {
	for statement, want := range map[string]int{
		"if n := count(); n > 0 {}":         0,
		"if n, err = read(); err != nil {}": 0,
		"a, b = b, a":                       0,
		"if h.Teleport(); clock > 0 {}":     1,
		"if n++; n > 1 {}":                  1,
		"if s.left = true; dropIn {}":       1,
		"switch n = next(); n {}":           1,
		"a, b = r.take(), 0":                1,
		"a, b, c, d = 1, 2, 3, 4":           1,
	} {
		if found, err := check("f.go", "package p\nfunc f() {\n"+statement+"\n}"); err != nil || len(found) != want {
			t.Errorf("%s: got %q, %v", statement, found, err)
		}
	}
}
