package conditions

import (
	"errors"
	"strconv"
	"strings"
)

// Percent is a share from 0 to 100.
type Percent float64

// SetText implements settings.Scalar.
func (p *Percent) SetText(text string) error {
	n, ok := quantity(text, map[string]float64{"": 1, "%": 1, "pct": 1})
	*p = Percent(n)
	if !ok {
		return errors.New("a percentage such as 5 or 0.5%, with a point for decimals")
	}
	return nil
}

func (p *Percent) set(share *float64) {
	if p != nil {
		*share = float64(*p) / 100
	}
}

// Rate is in bits a second. Zero is unlimited.
type Rate int

// SetText implements settings.Scalar. A bare number is refused, since it might be of bits or of kilobits,
// and so is MBps, which may mean bytes.
func (r *Rate) SetText(text string) error {
	bytes := strings.Contains(text, "Bps")
	text = strings.TrimSuffix(strings.Replace(strings.ToLower(text), "bps", "bit", 1), "/s")
	if text == "0" || text == "unlimited" {
		*r = 0
		return nil
	}
	n, ok := quantity(text, map[string]float64{"bit": 1, "kbit": 1e3, "mbit": 1e6, "gbit": 1e9})
	*r = Rate(n)
	if !ok || bytes || n < 1e3 || n > 2e9 {
		return errors.New("a rate from 1kbit to 2Gbit, such as 256kbit or 1.5Mbit, or unlimited")
	}
	return nil
}

// Size is in bytes.
type Size int

// SetText implements settings.Scalar.
func (s *Size) SetText(text string) error {
	n, ok := quantity(text, map[string]float64{"": 1, "b": 1, "kb": 1 << 10, "kib": 1 << 10, "mb": 1 << 20, "mib": 1 << 20})
	*s = Size(n)
	if !ok || n < 1 || n > 4<<20 {
		return errors.New("a number of bytes up to 4MB, such as 3000 or 64KB")
	}
	return nil
}

func quantity(text string, units map[string]float64) (float64, bool) {
	end := strings.LastIndexAny(text, "0123456789") + 1
	n, err := strconv.ParseFloat(text[:end], 64)
	unit, known := units[strings.ToLower(strings.TrimSpace(text[end:]))]
	return n * unit, known && err == nil
}
