package settings

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// setScalar's errors finish the sentence "it must be ...".
func setScalar(v reflect.Value, text string, tag reflect.StructTag) error {
	if words := tag.Get("oneof"); words != "" {
		allowed := strings.Split(words, "|")
		i := slices.IndexFunc(allowed, func(w string) bool { return strings.EqualFold(w, strings.TrimSpace(text)) })
		if i < 0 {
			return errors.New("one of " + strings.Join(allowed, ", "))
		}
		text = allowed[i]
	}
	if err := parseScalar(v, text); err != nil {
		return err
	}
	if v.Kind() != reflect.String {
		return inRange(v, tag.Get("range"))
	}
	if err := inRange(reflect.ValueOf(v.Len()), tag.Get("range")); err != nil {
		return fmt.Errorf("%w bytes long", err)
	}
	return nil
}

func parseScalar(v reflect.Value, raw string) error {
	text := strings.TrimSpace(raw)
	if s, ok := v.Addr().Interface().(Scalar); ok {
		return s.SetText(text)
	}
	switch {
	case v.Type() == reflect.TypeFor[time.Duration]():
		d, err := parseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
		if err != nil {
			return errors.New("a time with its unit, such as 400ms, 1.5s, 8m or 30d")
		}
		v.SetInt(int64(d))
	case v.Kind() == reflect.String:
		v.SetString(raw)
	case v.Kind() == reflect.Bool:
		i := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(text))
		if i < 0 {
			return errors.New("true or false")
		}
		v.SetBool(i%2 == 1)
	case v.CanInt():
		n, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("a whole number of at most %d bits", v.Type().Bits())
		}
		v.SetInt(n)
	case v.CanUint():
		n, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("a whole number from 0, of at most %d bits", v.Type().Bits())
		}
		v.SetUint(n)
	case v.CanFloat():
		f, err := strconv.ParseFloat(text, v.Type().Bits())
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			return errors.New("a number, with a point for decimals")
		}
		v.SetFloat(f)
	default:
		panic("settings: cannot read into a " + v.Type().String())
	}
	return nil
}

var inDays = regexp.MustCompile(`^([0-9.]+)d(?:ays?)?([0-9].*)?$`)

// parseDuration adds days of 24 hours to the units of time.ParseDuration.
func parseDuration(text string) (time.Duration, error) {
	match := inDays.FindStringSubmatch(text)
	if match == nil {
		return time.ParseDuration(text)
	}
	days, err := strconv.ParseFloat(match[1], 64)
	if err != nil {
		return 0, err
	}
	return time.ParseDuration(strconv.FormatFloat(24*days, 'f', -1, 64) + "h" + match[2])
}

func inRange(v reflect.Value, bounds string) error {
	low, high, _ := strings.Cut(bounds, "..")
	number := func(v reflect.Value) float64 { return v.Convert(reflect.TypeFor[float64]()).Float() }
	bound := func(text string) float64 {
		b := reflect.New(v.Type()).Elem()
		if err := parseScalar(b, text); err != nil {
			panic(fmt.Sprintf("settings: the bound %q of a range tag must be %v", text, err))
		}
		return number(b)
	}
	switch {
	case (low == "" || number(v) >= bound(low)) && (high == "" || number(v) <= bound(high)):
		return nil
	case low == "":
		return errors.New("at most " + high)
	case high == "":
		return errors.New("at least " + low)
	}
	return fmt.Errorf("from %s to %s", low, high)
}
