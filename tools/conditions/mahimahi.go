package conditions

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	// maxOpportunities is more than a file of maxTraceMB holds once its times have five digits.
	maxOpportunities = 12_000_000
	maxTraceMillis   = 24 * 60 * 60 * 1000
)

// isMahimahi tells a list of numbers from a table, which has a header before its first number.
func isMahimahi(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		_, err := strconv.ParseFloat(line, 64)
		_, _, isTable := findHeader(text)
		return err == nil && !isTable
	}
	return false
}

// parseMahimahi reads a time in milliseconds from each line.
func parseMahimahi(name, text string) ([]uint32, error) {
	var times []uint32
	var number int
	var last uint64
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		ms, err := strconv.ParseUint(line, 10, 64)
		switch {
		case err != nil || ms > maxTraceMillis:
			return nil, fmt.Errorf("%s:%d: %.40q must be whole milliseconds from the trace's start, up to 24 hours", name, number, line)
		case ms < last:
			return nil, fmt.Errorf("%s:%d: %d comes after %d; the times must not fall", name, number, ms, last)
		case len(times) == maxOpportunities:
			return nil, fmt.Errorf("%s:%d: a trace has at most %d times; cut it shorter", name, number, maxOpportunities)
		}
		times = append(times, uint32(ms))
		last = ms
	}
	if last == 0 {
		return nil, fmt.Errorf("%s:%d: the last time must be above 0, since the trace starts over after it", name, number)
	}
	return times, nil
}
