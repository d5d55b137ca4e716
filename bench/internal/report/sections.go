package report

import (
	"html/template"

	"github.com/tickhold/tickhold/bench/internal/results"
)

// section is a part of the page, between the plots and the table of every figure. One with no title is left out.
type section struct {
	Title      string
	Paragraphs []string
	Tables     []grid
	// Body follows the tables. It is the output of an html/template, and each table in it stands in a div.scroll.
	Body template.HTML
}

// grid is a table of text. Its first column names the rows, and stays in view while the others scroll.
type grid struct {
	Caption string
	Head    []string
	Rows    [][]string
}

// sections gives the page's sections in order. Each is made in a file of its own.
func sections(r *results.Results) []section {
	makers := []func(*results.Results) section{truthSection, publishedSection, bandwidthSection}
	var all []section
	for _, build := range makers {
		if s := build(r); s.Title != "" {
			all = append(all, s)
		}
	}
	return all
}
