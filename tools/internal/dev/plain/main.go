// Command plain is the part of the lint that golangci-lint has no check for: one statement does one thing. It reads the
// Go source below the working folder, but for tests and generated code, and exits with 1 if it finds a breach.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxValues is how many plain values one statement may assign, such as the parts of a vector.
const maxValues = 3

func main() {
	var found []string
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules" || entry.Name() == "testdata":
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		breaches, err := check(path, nil)
		found = append(found, breaches...)
		return err
	})
	if err != nil {
		found = append(found, err.Error())
	}
	if len(found) > 0 {
		fmt.Println(strings.Join(found, "\n"))
		os.Exit(1)
	}
}

// check reads the file at path, or source if that is not nil.
func check(path string, source any) (found []string, err error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.ParseComments)
	if err != nil || ast.IsGenerated(file) {
		return nil, err
	}
	for node := range ast.Preorder(file) {
		if why := breach(node); why != "" {
			found = append(found, fmt.Sprintf("%s: %s", files.Position(node.Pos()), why))
		}
	}
	return found, nil
}

func breach(node ast.Node) string {
	const header = "a header only fetches what it tests; put this step on a line of its own"
	switch n := node.(type) {
	case *ast.IfStmt:
		if !fetches(n.Init) {
			return header
		}
	case *ast.SwitchStmt:
		if !fetches(n.Init) {
			return header
		}
	case *ast.AssignStmt:
		hides := len(n.Rhs) > maxValues || len(n.Rhs) > 1 && slices.ContainsFunc(n.Rhs, callsMethod)
		if n.Tok == token.ASSIGN && hides {
			return "this assignment takes several steps; give each a line"
		}
	}
	return ""
}

// fetches reports whether a header's statement declares variables, or keeps the results of one call that ends in err.
func fetches(init ast.Stmt) bool {
	assign, ok := init.(*ast.AssignStmt)
	if !ok {
		return init == nil
	}
	last, named := assign.Lhs[len(assign.Lhs)-1].(*ast.Ident)
	return assign.Tok == token.DEFINE || len(assign.Rhs) == 1 && named && last.Name == "err"
}

func callsMethod(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		if call, ok := node.(*ast.CallExpr); ok {
			if _, ok := call.Fun.(*ast.SelectorExpr); ok {
				return true
			}
		}
	}
	return false
}
