package conditions

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	fraction = regexp.MustCompile(`^\d*([.,])\d+[^.,]*$`)
	// thousands matches a number whose mark may as well group digits.
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}(\D|$)`)
)

// decimalMark gives the mark that a table's plain cases use: "." or ",", or "" if they leave it open.
func decimalMark(columns []column, rows []row, separator rune) string {
	seen := map[string]bool{}
	for _, r := range rows {
		for i, field := range r.fields[:min(len(r.fields), len(columns))] {
			match := fraction.FindStringSubmatch(field)
			if match != nil && columns[i].key != "" && !thousands.MatchString(field) {
				seen[match[1]] = true
			}
		}
	}
	switch {
	case seen[","] && !seen["."]:
		return ","
	case !seen[","] && (seen["."] || separator == ','):
		return "."
	}
	return ""
}

// withPoint writes a field's decimals with a point.
func withPoint(field, mark string) (string, error) {
	match := fraction.FindStringSubmatch(field)
	if match == nil {
		return field, nil
	}
	if match[1] != mark && thousands.MatchString(field) {
		return "", fmt.Errorf("is %s, where %q may mark thousands or decimals; save it with no thousands separator, or with a fourth decimal", field, match[1])
	}
	return strings.Replace(field, ",", ".", 1), nil
}
