package strictyaml

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/agext/levenshtein"
	"go.yaml.in/yaml/v3"
)

const (
	// maxWork bounds what aliases and merges can multiply a small file into. A
	// value costs one, and one more for every bytesAUnit of its text and path.
	maxWork    = 1 << 20
	bytesAUnit = 64
	// maxKeyBytes is well above any name, so that a key a little too long is refused by what knows its limit.
	maxKeyBytes = 1024
)

type decoder struct {
	lines    Lines // nil while a merge's other reading is tried
	warnings []string
	defaults []any
	work     *int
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

func (d *decoder) charge(node *yaml.Node, path string) error {
	*d.work += 1 + (len(node.Value)+len(path))/bytesAUnit
	if *d.work > maxWork {
		return wrong(node, path, "with its aliases and merges, the file comes to more than %d values", maxWork)
	}
	return nil
}

func (d *decoder) note(path string, node *yaml.Node) string {
	if d.lines != nil {
		d.lines[path] = node.Line
	}
	return path
}

func (d *decoder) value(node *yaml.Node, v reflect.Value, path string, tag reflect.StructTag) error {
	node = resolve(node)
	if err := d.charge(node, path); err != nil || isNull(node) {
		return err
	}
	if v.Kind() == reflect.Pointer {
		// What a default points to is shared, so the file is read over a copy.
		own := reflect.New(v.Type().Elem())
		if !v.IsNil() {
			own.Elem().Set(v.Elem())
		}
		v.Set(own)
		v = own.Elem()
	}
	if reader, ok := reflect.TypeAssert[Reader](v.Addr()); ok {
		return reader.ReadYAML(Node{d, node, path})
	}
	switch v.Kind() {
	case reflect.Struct, reflect.Map:
		return d.mapping(node, v, path)
	case reflect.Slice:
		return d.list(node, v, path)
	}
	return scalar(node, v, path, tag)
}

func (d *decoder) list(node *yaml.Node, v reflect.Value, path string) error {
	if node.Kind != yaml.SequenceNode {
		return wrong(node, path, "needs a list, such as [a, b]")
	}
	v.Set(reflect.MakeSlice(v.Type(), 0, len(node.Content)))
	for i, item := range node.Content {
		element, err := d.element(item, v.Type().Elem(), fmt.Sprintf("%s[%d]", path, i), item)
		if err != nil {
			return err
		}
		v.Set(reflect.Append(v, element))
	}
	return nil
}

func (d *decoder) mapping(node *yaml.Node, v reflect.Value, path string) error {
	entries, err := d.entries(node, path, 0)
	if err != nil {
		return err
	}
	if v.Kind() == reflect.Map {
		v.Set(reflect.MakeMap(v.Type()))
	}
	for _, e := range entries {
		if v.Kind() == reflect.Map {
			err = d.mapEntry(e, v, path)
		} else {
			err = d.field(e, v, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func inside(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

func (d *decoder) mapEntry(e *entry, v reflect.Value, path string) error {
	key := reflect.New(v.Type().Key()).Elem()
	if key.Kind() == reflect.String {
		key.SetString(e.name)
	} else {
		if err := scalar(resolve(e.key), key, path, ""); err != nil {
			return err
		}
		if v.MapIndex(key).IsValid() {
			return wrong(e.key, path, "%q was given already, in another spelling", e.name)
		}
	}
	element, err := d.element(e.value, v.Type().Elem(), inside(path, e.name), e.key)
	v.SetMapIndex(key, element)
	return err
}

// element reads a new value of a list or a map over its default. A plain value has none, so it cannot be null.
func (d *decoder) element(node *yaml.Node, t reflect.Type, path string, start *yaml.Node) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	if t.Kind() == reflect.Pointer {
		v.Set(reflect.New(t.Elem()))
	}
	for _, initial := range d.defaults {
		if reflect.TypeOf(initial) == t {
			reflect.Indirect(v).Set(reflect.Indirect(reflect.ValueOf(initial)))
		}
	}
	if _, isReader := reflect.TypeAssert[Reader](v.Addr()); isNull(resolve(node)) && (isReader || v.CanFloat()) {
		return v, wrong(node, path, "needs a value")
	}
	return v, d.value(node, v, d.note(path, start), "")
}

func (d *decoder) field(e *entry, v reflect.Value, path string) error {
	var keys []string
	for field, target := range v.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		keys = append(keys, key)
		if !strings.EqualFold(key, e.name) {
			continue
		}
		path = d.note(inside(path, key), e.key)
		deep := d.readDeeply(e, target, path, field.Tag)
		err := d.value(e.value, target, path, field.Tag)
		if err == nil && deep.IsValid() && !reflect.DeepEqual(deep.Interface(), target.Interface()) {
			d.warn(e, path)
		}
		return err
	}
	return wrong(e.key, path, "unknown key %.64q; the nearest is %q", e.name, nearest(keys, e.name))
}

// nearest returns the key with the least edit distance from a name's first 64 bytes.
func nearest(keys []string, name string) string {
	name = strings.ToLower(name[:min(len(name), 64)])
	best, least := "", -1
	for _, key := range keys {
		if distance := levenshtein.Distance(key, name, nil); least < 0 || distance < least {
			best, least = key, distance
		}
	}
	return best
}
