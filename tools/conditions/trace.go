package conditions

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/sim/settings"
	"github.com/tickhold/tickhold/sim/settings/userfile"
)

// maxTraceMB is about a day of samples at one a second.
const maxTraceMB = 8

// Load turns a trace, named relative to dir, into changes.
func (n *Network) Load(dir string) error {
	if n.Trace == "" {
		return nil
	}
	name := n.Trace
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	data, err := userfile.Read(name, maxTraceMB)
	if err == nil {
		n.Changes, err = ParseTrace(name, data)
	}
	return err
}

// ParseTrace reads a table whose columns are the keys of a change. An empty field keeps the value before it.
func ParseTrace(name string, data []byte) ([]Change, error) {
	r := csv.NewReader(bytes.NewReader(userfile.Text(data)))
	r.FieldsPerRecord, r.TrimLeadingSpace, r.LazyQuotes = -1, true, true
	var header []string
	var changes []Change
	for {
		row, err := r.Read()
		switch {
		case errors.Is(err, io.EOF) && len(changes) == 0:
			return nil, fmt.Errorf("%s has no rows; it needs a header such as at,rtt,loss and a row such as 0s,80ms,1", name)
		case errors.Is(err, io.EOF):
			return changes, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", name, err)
		case strings.TrimSpace(strings.Join(row, "")) == "", header == nil && strings.HasPrefix(row[0], "#"):
			// Further down, a # may begin a spreadsheet's #N/A.
			continue
		}
		line, _ := r.FieldPos(0)
		if header == nil {
			header, err = row, checkHeader(row)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, line, err)
			}
			continue
		}
		c, err := parseRow(header, row)
		if err == nil && len(changes) > 0 && c.At <= changes[len(changes)-1].At {
			err = fmt.Errorf("at is %v; it must be later than in the row before", c.At)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, line, err)
		}
		changes = append(changes, c)
	}
}

func checkHeader(header []string) error {
	seen := map[string]bool{}
	for _, heading := range header {
		key, _ := splitUnit(heading)
		if strings.ContainsAny(strings.TrimSpace(heading), ";\t\r") {
			return errors.New("columns must have commas between them, and lines must end in LF or CRLF")
		}
		if seen[key] && key != "" {
			return fmt.Errorf("the column %s is there twice", key)
		}
		seen[key] = true
	}
	if !seen["at"] {
		return errors.New("the first row must name the columns, one of them at, with commas between; save the file as CSV in UTF-8")
	}
	return nil
}

// splitUnit reads a heading such as rtt_ms, whose fields are bare numbers.
func splitUnit(heading string) (key, unit string) {
	key, unit, _ = strings.Cut(strings.ToLower(strings.TrimSpace(heading)), "_")
	return key, unit
}

func parseRow(header, row []string) (c Change, err error) {
	var values []settings.File
	for i, field := range row {
		field = strings.TrimSpace(field)
		if field == "" {
			continue
		}
		if i >= len(header) {
			return c, fmt.Errorf("the row has %d fields, and the header %d", len(row), len(header))
		}
		key, unit := splitUnit(header[i])
		if n, err := strconv.ParseFloat(field, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			field = strconv.FormatFloat(n, 'f', -1, 64) + unit
		}
		values = append(values, Value(key, field))
	}
	err = settings.Read(&c, values...)
	return c, err
}
