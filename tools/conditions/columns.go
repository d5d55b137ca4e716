package conditions

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// column is what a trace's heading says. Its key is "" if it is not used.
type column struct{ heading, key, unit string }

// knownHeading matches a key and perhaps a unit, as in rtt_ms, RTT (ms) or up.loss %.
var knownHeading = regexp.MustCompile(`(?i)^(at|time|profile|rtt|(?:(?:up|down)[._ ])?(?:delay|jitter|loss|burst|reorder|duplicate|bandwidth|queue|mtu))` +
	`(?:[\pZ_(\[]+([nuµm]?s|m|h|%|pct|[kmg]?(?:bit(?:/s)?|bps|i?b(?:/s)?))[)\]]?)?$`)

// readHeading takes the prefix of the direction that the trace is for, or "".
func readHeading(heading, prefix string) column {
	c := column{heading: strings.TrimSpace(heading)}
	match := knownHeading.FindStringSubmatch(c.heading)
	if match == nil {
		return c
	}
	key := strings.NewReplacer("_", ".", " ", ".").Replace(strings.ToLower(match[1]))
	if key == "time" {
		key = "at"
	}
	if key == "delay" {
		key = prefix + key
	}
	otherWay := strings.Contains(key, ".") && !strings.HasPrefix(key, prefix)
	if key == "delay" || otherWay {
		return c
	}
	c.key = key
	c.unit = strings.ToLower(match[2])
	if strings.Contains(match[2], "Bps") {
		c.unit = match[2] // Rate refuses what may mean bytes
	}
	return c
}

func readHeader(row []string, prefix string) ([]column, error) {
	var columns []column
	seen := map[string]bool{}
	for _, heading := range row {
		c := readHeading(heading, prefix)
		if seen[c.key] {
			return nil, fmt.Errorf("the column %s is there twice", c.key)
		}
		if c.key != "" {
			seen[c.key] = true
		}
		columns = append(columns, c)
	}
	if len(seen) < 2 {
		return nil, fmt.Errorf("no column but at is used; %s", usedColumns)
	}
	return columns, nil
}

const usedColumns = "a trace takes at, profile, rtt, jitter, loss, burst, reorder, duplicate, bandwidth, queue, mtu, up.delay and the like"

func namesTime(row []string) bool {
	return slices.ContainsFunc(row, func(heading string) bool { return readHeading(heading, "").key == "at" })
}

// unusedColumns names those with a heading, and by number those that have only values.
func unusedColumns(columns []column, rows []row) (names []string) {
	filled := make([]bool, len(columns))
	for _, r := range rows {
		for i, field := range r.fields[:min(len(r.fields), len(columns))] {
			filled[i] = filled[i] || field != ""
		}
	}
	for i, c := range columns {
		switch {
		case c.key != "":
		case c.heading != "":
			names = append(names, fmt.Sprintf("%.40q", c.heading))
		case filled[i]:
			names = append(names, fmt.Sprint("column ", i+1))
		}
	}
	return names
}
