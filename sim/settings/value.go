package settings

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Value is one setting from outside a file, to be laid over files like another. A key such as limits.rooms reaches into
// a block. Messages about it start with source, such as a variable's name, unless that is "".
func Value(source, key, text string) File {
	return File{Name: source, path: strings.Split(key, "."), value: literal(text)}
}

// List is Value for a list.
func List(source, key string, items []string) File {
	f := File{Name: source, path: strings.Split(key, "."), value: &yaml.Node{Kind: yaml.SequenceNode}}
	for _, item := range items {
		f.value.Content = append(f.value.Content, literal(item))
	}
	return f
}

// Inline is Value for what a user wrote in YAML, such as [{at: 5s, for: 1s}].
func Inline(source, key, text string) File {
	return File{Name: source, path: strings.Split(key, "."), Data: []byte(text)}
}

// literal is text that stays text, even if it reads "null".
func literal(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// tree gives all that f sets, from the top. It is nil for an empty file.
func (f File) tree() (node *yaml.Node, err error) {
	node = f.value
	if node == nil {
		node, err = parse(f)
	}
	if node == nil {
		return nil, err
	}
	for _, key := range slices.Backward(f.path) {
		node = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{literal(key), node}}
	}
	return node, nil
}

// where starts a message about a line of f, or with 0 about all of it. A value has no lines.
func (f File) where(line int) string {
	switch {
	case f.Name == "":
		return ""
	case f.path != nil || line == 0:
		return f.Name + ": "
	}
	return fmt.Sprintf("%s:%d: ", f.Name, line)
}
