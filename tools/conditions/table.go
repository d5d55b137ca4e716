package conditions

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/sim/settings"
)

const (
	// maxRows is more than a day of samples at ten a second.
	maxRows = 1_000_000
	// maxTitleLines is how far down the header is looked for.
	maxTitleLines = 1000
)

// row is a table's fields, without the space around them.
type row struct {
	line   int
	fields []string
}

func newReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.TrimLeadingSpace = separator != '\t' // it would swallow empty fields
	return r
}

// findHeader gives the number of lines above the first that has a column at and others, and what is between those.
func findHeader(text string) (above int, separator rune, found bool) {
	for line := range strings.Lines(text) {
		for _, separator := range ",;\t|" {
			fields, _ := newReader(line, separator).Read()
			if len(fields) > 1 && namesTime(fields) && !strings.HasPrefix(line, "#") {
				return above, separator, true
			}
		}
		above++
		if above == maxTitleLines {
			break
		}
	}
	return 0, 0, false
}

// readRows gives the header and all below it that is not blank.
func readRows(name, text string) (rows []row, separator rune, err error) {
	above, separator, found := findHeader(text)
	if !found {
		return nil, 0, fmt.Errorf("%s:1: no row names the columns; a trace is a CSV file with a header such as at,rtt,loss, or Mahimahi's list of times", name)
	}
	r := newReader(strings.SplitN(text, "\n", above+1)[above], separator)
	for {
		fields, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, separator, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, 0, fmt.Errorf("%s:%d: %w; put the field in quotes, and double those inside it", name, bad.StartLine+above, bad.Err)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", name, err)
		}
		line, _ := r.FieldPos(0)
		line += above
		if len(rows) > maxRows {
			return nil, 0, fmt.Errorf("%s:%d: a trace has at most %d rows; cut it shorter", name, line, maxRows)
		}
		for i, field := range fields {
			fields[i] = strings.TrimSpace(field)
		}
		if strings.Join(fields, "") != "" {
			rows = append(rows, row{line, fields})
		}
	}
}

// parseTable reads a table whose columns are the keys of a change. An empty field keeps the value before it.
func parseTable(name, text, prefix string) (changes []Change, notes []string, err error) {
	rows, separator, err := readRows(name, text)
	if err != nil {
		return nil, nil, err
	}
	header := rows[0]
	rows = rows[1:]
	columns, err := readHeader(header.fields, prefix)
	if err == nil && len(rows) == 0 {
		err = errors.New("there are no rows below the header")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s:%d: %w", name, header.line, err)
	}
	mark := decimalMark(columns, rows, separator)
	for _, r := range rows {
		c, err := parseRow(columns, r.fields, mark)
		if err == nil && len(changes) > 0 && c.At <= changes[len(changes)-1].At {
			err = fmt.Errorf("at is %v; it must be later than in the row before", c.At)
		}
		if err != nil {
			// A row may have several problems, one to a line.
			place := fmt.Sprintf("%s:%d: ", name, r.line)
			return nil, nil, errors.New(place + strings.ReplaceAll(err.Error(), "\n", "\n"+place))
		}
		changes = append(changes, c)
	}
	if unused := unusedColumns(columns, rows); unused != nil {
		notes = append(notes, fmt.Sprintf("%s:%d: not used: %s; %s", name, header.line, strings.Join(unused, ", "), usedColumns))
	}
	return changes, notes, nil
}

func parseRow(columns []column, fields []string, mark string) (c Change, err error) {
	var values []settings.File
	for i, field := range fields {
		if field == "" {
			continue
		}
		if i >= len(columns) {
			return c, fmt.Errorf("the row has %d fields, and the header %d", len(fields), len(columns))
		}
		if columns[i].key == "" {
			continue
		}
		field, err = withPoint(field, mark)
		if err != nil {
			return c, fmt.Errorf("%s %w", columns[i].key, err)
		}
		if n, err := strconv.ParseFloat(field, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			field = strconv.FormatFloat(n, 'f', -1, 64) + columns[i].unit
		}
		values = append(values, Value(columns[i].key, field))
	}
	err = settings.Read(&c, values...)
	return c, err
}
