// Package strictyaml reads a YAML file over a struct of defaults. It forgives
// letter case, and refuses an unknown key with its line and the nearest right name.
package strictyaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"go.yaml.in/yaml/v3"
)

// maxNodes bounds the work that aliases can multiply a small file into.
const maxNodes = 1 << 20

// Lines holds the line of each key that a file gave, by its dotted path.
type Lines map[string]int

// Of returns the line of a key, or of the nearest one around it that was given.
func (l Lines) Of(path string) int {
	for l[path] == 0 {
		dot := strings.LastIndexByte(path, '.')
		if dot < 0 {
			return 1
		}
		path = path[:dot]
	}
	return l[path]
}

// Decode reads text over the struct that into points to. A new element of a
// map or list starts as a copy of the one of defaults that has its type.
func Decode(text []byte, into any, defaults ...any) (Lines, error) {
	var document, second yaml.Node
	parser := yaml.NewDecoder(bytes.NewReader(text))
	if err := parser.Decode(&document); errors.Is(err, io.EOF) {
		return Lines{}, nil
	} else if err != nil {
		return nil, syntaxError(text, err)
	}
	if err := parser.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isNull(second.Content[0])) {
		return nil, fmt.Errorf("line %d: more follows the end of the document; keep one", max(second.Line, 1))
	}
	d := decoder{lines: Lines{}, defaults: defaults}
	return d.lines, d.value(document.Content[0], reflect.ValueOf(into).Elem(), "", "")
}

// syntaxError adds the likely cause where that is invisible.
func syntaxError(text []byte, err error) error {
	hint := ""
	if bytes.Contains(text, []byte("\u00a0")) {
		hint = "; the file has a no-break space, where YAML needs a plain one"
	} else if bytes.Contains(text, []byte("\n\t")) {
		hint = "; indent with spaces, not tabs"
	}
	return fmt.Errorf("not YAML: %s%s", strings.TrimPrefix(err.Error(), "yaml: "), hint)
}

type decoder struct {
	lines    Lines
	defaults []any
	nodes    int
}

func wrong(node *yaml.Node, path, format string, args ...any) error {
	if path != "" {
		path += ": "
	}
	return fmt.Errorf("line %d: %s%s", node.Line, path, fmt.Sprintf(format, args...))
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (d *decoder) value(node *yaml.Node, v reflect.Value, path string, tag reflect.StructTag) error {
	if d.nodes++; d.nodes > maxNodes {
		return wrong(node, path, "aliases expand to more than %d values", maxNodes)
	}
	if node = resolve(node); isNull(node) {
		return nil
	}
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Struct, reflect.Map:
		return d.mapping(node, v, path, 0)
	case reflect.Slice:
		return d.list(node, v, path)
	}
	return scalar(node, v, path, tag)
}

func (d *decoder) list(node *yaml.Node, v reflect.Value, path string) error {
	if node.Kind != yaml.SequenceNode {
		return wrong(node, path, "needs a list, such as [a, b]")
	}
	v.SetZero()
	for i, item := range node.Content {
		element := d.fresh(v.Type().Elem())
		if err := d.value(item, element, fmt.Sprintf("%s[%d]", path, i), ""); err != nil {
			return err
		}
		v.Set(reflect.Append(v, element))
	}
	return nil
}

// mapping applies merge keys first, so that the mapping's own keys win.
func (d *decoder) mapping(node *yaml.Node, v reflect.Value, path string, depth int) error {
	if d.nodes += len(node.Content); depth > 16 || d.nodes > maxNodes {
		return wrong(node, path, "merges nest too deeply")
	}
	if node.Kind != yaml.MappingNode {
		return wrong(node, path, "needs keys with values, such as key: value")
	}
	if v.Kind() == reflect.Map && (v.IsNil() || depth == 0) {
		v.Set(reflect.MakeMap(v.Type()))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].ShortTag() != "!!merge" {
			continue
		}
		sources := []*yaml.Node{pair[1]}
		if pair[1].Kind == yaml.SequenceNode {
			sources = pair[1].Content
		}
		for _, source := range slices.Backward(sources) {
			if err := d.mapping(resolve(source), v, path, depth+1); err != nil {
				return err
			}
		}
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].ShortTag() == "!!merge" {
			continue
		}
		name := strings.TrimSpace(resolve(pair[0]).Value)
		if first := seen[strings.ToLower(name)]; first > 0 {
			return wrong(pair[0], path, "%q was given on line %d already", name, first)
		}
		seen[strings.ToLower(name)] = pair[0].Line
		if err := d.entry(name, pair[0], pair[1], v, path); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) entry(name string, key, value *yaml.Node, v reflect.Value, path string) error {
	enter := func(name string) string {
		inner := strings.TrimPrefix(path+"."+name, ".")
		d.lines[inner] = key.Line
		return inner
	}
	if v.Kind() == reflect.Map {
		element := d.fresh(v.Type().Elem())
		err := d.value(value, element, enter(name), "")
		v.SetMapIndex(reflect.ValueOf(name), element)
		return err
	}
	nearest, least := "", -1
	for field, target := range v.Fields() {
		known, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if strings.EqualFold(known, name) {
			return d.value(value, target, enter(known), field.Tag)
		}
		distance := levenshtein.Distance(known, strings.ToLower(name[:min(len(name), 64)]), nil)
		if least < 0 || distance < least {
			nearest, least = known, distance
		}
	}
	return wrong(key, path, "unknown key %q; the nearest is %q", name, nearest)
}

// fresh returns a settable value of type t, holding its default.
func (d *decoder) fresh(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	if t.Kind() == reflect.Pointer {
		v.Set(reflect.New(t.Elem()))
	}
	for _, initial := range d.defaults {
		if reflect.TypeOf(initial) == t {
			reflect.Indirect(v).Set(reflect.Indirect(reflect.ValueOf(initial)))
		}
	}
	return v
}
