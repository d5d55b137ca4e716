package server

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/server/internal/store"
	"github.com/tickhold/tickhold/sim/settings/userfile"
)

var (
	// template matches ${KEY}, $(cat key) and {{ .Key }}, which chance does not put into a password.
	template = regexp.MustCompile(`\$\{[A-Za-z_][\w.]+(:?[-?=:][^}]*)?\}|\$\(([A-Z_][A-Z0-9_]+|[a-z]+ [^)]+)\)|\{\{[- ]*[.$]?[A-Za-z_].*\}\}`)
	// blank matches $KEY, $api_key, %KEY%, <your key>, [YOUR-KEY] and {key}. A password may hold such a run, so it
	// counts only as a whole value, or a whole part of a URL.
	blank = regexp.MustCompile(`^(\$[A-Z_][A-Z0-9_]*|\$[a-z]+(_[a-z0-9]+)+|\$env:\w+|\$\(\w+\)|%[A-Za-z_]\w*%|` +
		`<[A-Za-z][\w .-]*>|\[[A-Z][A-Z_ -]*\]|\$?\{[A-Za-z_][\w.-]*\})$`)
)

// isPlaceholder reports whether text was written for another program to fill in.
func isPlaceholder(text string) bool {
	parts := []string{text}
	if strings.Contains(text, "://") {
		parts = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(":/@?&=,", r) })
	}
	return template.MatchString(text) || slices.ContainsFunc(parts, blank.MatchString)
}

// checkFilled reports each text that is not the value that its writer meant, and whether there was none.
func (c *Config) checkFilled(at reporter) (filled bool) {
	paths := []*string{&c.Data, &c.Maps, &c.TLS.Cert, &c.TLS.Key, &c.Login.KeyFile}
	// Anything that could be a connection string may hold a password, which a message about a path would show.
	if !store.IsPostgres(c.Database) && !strings.ContainsAny(c.Database, "@=") && !strings.Contains(c.Database, "://") {
		paths = append(paths, &c.Database)
	}
	filled = true
	for _, s := range c.settings() {
		for _, text := range s.texts() {
			switch err := userfile.CheckPath(*text); {
			case err != nil && slices.Contains(paths, text):
				at(text, "%s is %v, or set %s", s.key(), err, s.variable())
			case isPlaceholder(*text):
				at(text, "%s holds a placeholder, which nothing has filled in; put the real value in the variable %s", s.key(), s.variable())
			case strings.Trim(*text, "\u00a0") != *text:
				at(text, "%s starts or ends with a no-break space; take that out", s.key())
			default:
				continue
			}
			filled = false
		}
	}
	return filled
}

// texts points to a setting's text, or to each item of its list.
func (s setting) texts() (all []*string) {
	switch value := s.value.Addr().Interface().(type) {
	case *string:
		all = append(all, value)
	case *[]string:
		for i := range *value {
			all = append(all, &(*value)[i])
		}
	}
	return all
}
