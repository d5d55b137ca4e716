package settings

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// decoder walks one file.
type decoder struct {
	*Problems
	file *File
	game string
	// given holds the keys at the top that any file has set.
	given         map[string]bool
	values, depth int
	// whole is above 0 inside an item of a list or a new entry of a map, which no earlier file can have filled.
	whole int
}

func (d *decoder) at(n *yaml.Node, path string) place {
	return place{file: d.file, path: path, line: n.Line}
}

// value reads n into v, which is called name and lies under path.
func (d *decoder) value(n *yaml.Node, v reflect.Value, path, name string, tag reflect.StructTag) {
	at := d.at(n, path)
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if !d.enter(at) {
		return
	}
	defer func() { d.depth-- }()
	at.value = v
	d.places = append(d.places, at)
	inner := path + name + ": "
	if name == "" {
		inner, name = "", "the file"
	}
	_, scalar := v.Addr().Interface().(Scalar)
	tuple, isTuple := v.Addr().Interface().(Tuple)
	switch kind := v.Kind(); {
	case n.Tag == "!!null" && kind == reflect.Slice:
		v.SetZero()
	case n.Tag == "!!null" && (scalar || isTuple || kind != reflect.Struct && kind != reflect.Map):
		d.add(at, "%s has no value; give one or leave the key out", name)
	case n.Tag == "!!null":
	case n.Value == hidden && tag.Get("secret") == "true":
		d.add(at, "%s is %s, which is printed in place of a secret; give the real value or leave the key out", name, hidden)
	case kind == reflect.Pointer:
		if v.IsNil() {
			v.Set(fresh(v.Type().Elem()).Addr())
		}
		d.value(n, v.Elem(), path, name, tag)
	case isTuple:
		items := []string{}
		for _, item := range n.Content {
			items = append(items, strings.TrimSpace(item.Value))
		}
		if n.Kind != yaml.SequenceNode {
			items = nil
		}
		if err := tuple.SetList(items); err != nil {
			d.add(at, "%s must be %v", name, err)
		}
	case kind == reflect.Interface:
		var anything any
		if err := n.Decode(&anything); err != nil {
			d.add(at, "%s: %v", name, err)
		} else {
			v.Set(reflect.ValueOf(anything))
		}
	case n.Kind == yaml.ScalarNode && (scalar || !slices.Contains(containers, kind)):
		if err := setScalar(v, n.Value, tag); err != nil {
			d.add(at, "%s is %s; it must be %v", name, shown(n.Value), err)
		}
	case n.Kind == yaml.MappingNode && kind == reflect.Struct:
		d.places[len(d.places)-1].path = inner
		d.fields(n, v, inner)
	case n.Kind == yaml.MappingNode && kind == reflect.Map:
		d.entries(n, v, inner, tag)
	case n.Kind == yaml.SequenceNode && (kind == reflect.Slice || kind == reflect.Array):
		d.items(n, v, at, name, tag)
	case kind == reflect.Slice || kind == reflect.Array:
		d.add(at, "%s must be a list, as in [a, b] or one \"- item\" a line", name)
	case kind == reflect.Struct && !scalar || kind == reflect.Map:
		d.add(at, "%s must be lines of \"key: value\"", name)
	default:
		d.add(at, "%s must be a single value; put it in quotes if it holds brackets or a colon", name)
	}
}

var containers = []reflect.Kind{reflect.Struct, reflect.Map, reflect.Slice, reflect.Array}

func (d *decoder) enter(at place) bool {
	d.values++
	if d.values > maxValues || d.depth >= maxDepth {
		if d.values <= maxValues+1 {
			d.add(at, "the file holds over %d values, or nests deeper than %d", maxValues, maxDepth)
		}
		d.values = maxValues + 1
		return false
	}
	d.depth++
	return true
}

func fresh(t reflect.Type) reflect.Value {
	v := reflect.New(t)
	if d, ok := v.Interface().(Defaulter); ok {
		d.Defaults()
	}
	return v.Elem()
}

func shown(text string) string {
	if len(text) > 60 {
		text = strings.ToValidUTF8(text[:60], "") + "..."
	}
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Sprintf("%q", text)
	}
	return text
}

// pairs calls each for the keys of a mapping: first those merged in with "<<", then its own.
func (d *decoder) pairs(n *yaml.Node, path string, each func(k, v *yaml.Node)) {
	if !d.enter(d.at(n, path)) {
		return
	}
	defer func() { d.depth-- }()
	for i := 0; i < len(n.Content); i += 2 {
		if k, v := n.Content[i], n.Content[i+1]; k.Tag == "!!merge" {
			if v.Alias == nil || v.Alias.Kind != yaml.MappingNode {
				d.add(d.at(k, path), "<< takes one alias of a block of keys")
				continue
			}
			d.pairs(v.Alias, path, each)
		}
	}
	seen := map[string]int{}
	for i := 0; i < len(n.Content); i += 2 {
		k := n.Content[i]
		if k.Kind != yaml.ScalarNode {
			d.add(d.at(k, path), "a key must be a single value")
		} else if first, twice := seen[strings.ToLower(k.Value)]; twice {
			d.add(d.at(k, path), "%s is given twice; the first is on line %d", shown(k.Value), first)
		} else {
			seen[strings.ToLower(k.Value)] = k.Line
			if k.Tag != "!!merge" {
				each(k, n.Content[i+1])
			}
		}
	}
}

func (d *decoder) fields(n *yaml.Node, v reflect.Value, path string) {
	fields := slices.DeleteFunc(reflect.VisibleFields(v.Type()), func(f reflect.StructField) bool { return key(f) == "" })
	given, top := map[string]bool{}, d.depth == 1
	if top {
		given = d.given
	}
	d.pairs(n, path, func(k, value *yaml.Node) {
		name := strings.ToLower(strings.TrimSpace(k.Value))
		i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return strings.EqualFold(key(f), name) })
		switch {
		case i >= 0:
			given[key(fields[i])] = true
			d.value(value, v.FieldByIndex(fields[i].Index), path, key(fields[i]), fields[i].Tag)
		case top && name == "version":
			if value.Value != "1" {
				d.add(d.at(k, path), "version is %s; this build reads version 1", shown(value.Value))
			}
		case top && name == "game" && d.game != "":
			if !strings.EqualFold(value.Value, d.game) {
				d.add(d.at(k, path), "game is %s; this must be a map of %s", shown(value.Value), d.game)
			}
		default:
			var keys []string
			for _, f := range fields {
				keys = append(keys, key(f))
			}
			hint := ""
			if near := nearest(name, keys); near != "" {
				hint, given[near] = " (did you mean "+near+"?)", true
			}
			if group, rest, dotted := strings.Cut(name, "."); dotted && slices.Contains(keys, group) {
				hint = fmt.Sprintf(" (write %s: {%s: ...})", group, shown(rest))
			}
			d.add(d.at(k, path), "%s is not a key%s; the keys here are %s", shown(k.Value), hint, strings.Join(keys, ", "))
		}
	})
	if d.whole > 0 {
		d.require(d.at(n, path), v.Type(), given)
	}
}

func (d *decoder) entries(n *yaml.Node, v reflect.Value, path string, tag reflect.StructTag) {
	if v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	}
	d.pairs(n, path, func(k, value *yaml.Node) {
		name, item := reflect.ValueOf(k.Value).Convert(v.Type().Key()), fresh(v.Type().Elem())
		if old := v.MapIndex(name); old.IsValid() {
			item.Set(old)
		} else {
			d.whole++
			defer func() { d.whole-- }()
		}
		d.value(value, item, path, shown(k.Value), tag)
		v.SetMapIndex(name, item)
	})
}

func (d *decoder) items(n *yaml.Node, v reflect.Value, at place, name string, tag reflect.StructTag) {
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(n.Content), len(n.Content)))
	}
	err := inRange(reflect.ValueOf(len(n.Content)), tag.Get("range"))
	if v.Len() != len(n.Content) {
		err = fmt.Errorf("%d", v.Len())
	}
	if err != nil {
		d.add(at, "%s has %d items; their number must be %v", name, len(n.Content), err)
		return
	}
	d.whole++
	for i, item := range n.Content {
		v.Index(i).Set(fresh(v.Type().Elem()))
		if item.Tag == "!!null" {
			d.add(d.at(item, at.path), "%s #%d has no value; give one or take the item out", name, i+1)
			continue
		}
		d.value(item, v.Index(i), at.path, name+" "+cmp.Or(label(item), fmt.Sprint("#", i+1)),
			reflect.StructTag(fmt.Sprintf("oneof:%q", tag.Get("oneof"))))
	}
	d.whole--
}

// label is the id or name of an item, in quotes, or "".
func label(item *yaml.Node) string {
	for i := 0; item.Kind == yaml.MappingNode && i < len(item.Content); i += 2 {
		if k := strings.ToLower(item.Content[i].Value); k == "id" || k == "name" {
			return fmt.Sprintf("%.60q", item.Content[i+1].Value)
		}
	}
	return ""
}
