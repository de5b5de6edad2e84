package strictyaml

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	maxMergeDepth = 16
	maxWarnings   = 20
)

// An entry is a key of a mapping, its own or merged in with <<.
type entry struct {
	name       string
	key, value *yaml.Node
	// hidden are the merged values that this one replaces, strongest first.
	hidden []*yaml.Node
}

// entries lists a mapping's keys as YAML merges them: an own key replaces the
// whole of a merged one's value, and an earlier merge that of a later one.
func (d *decoder) entries(node *yaml.Node, path string, depth int) ([]*entry, error) {
	switch {
	case depth > maxMergeDepth:
		return nil, wrong(node, path, "merges nest too deeply")
	case node.Kind != yaml.MappingNode:
		return nil, wrong(node, path, "needs keys with values, such as key: value")
	}
	var all []*entry
	var sources []*yaml.Node
	byName := map[string]*entry{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := resolve(pair[0]), resolve(pair[1])
		if err := d.charge(key, ""); err != nil {
			return nil, err
		}
		name := strings.TrimSpace(key.Value)
		switch first := byName[strings.ToLower(name)]; {
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			sources = slices.Concat(value.Content, sources)
			*d.work += len(sources)
		case key.ShortTag() == "!!merge":
			sources = slices.Insert(sources, 0, value)
			*d.work += len(sources)
		case len(name) > maxKeyBytes:
			return nil, wrong(pair[0], path, "the key %.32q… is %d bytes long", name, len(name))
		case first != nil:
			return nil, wrong(pair[0], path, "%q was given on line %d already", name, first.key.Line)
		default:
			all = append(all, &entry{name: name, key: pair[0], value: value})
			byName[strings.ToLower(name)] = all[len(all)-1]
		}
	}
	for _, source := range sources {
		merged, err := d.entries(resolve(source), path, depth+1)
		if err != nil {
			return nil, err
		}
		for _, e := range merged {
			*d.work += 1 + len(e.hidden)
			if stronger := byName[strings.ToLower(e.name)]; stronger != nil {
				stronger.hidden = append(append(stronger.hidden, e.value), e.hidden...)
			} else {
				all = append(all, e)
				byName[strings.ToLower(e.name)] = e
			}
		}
	}
	return all, d.charge(node, path)
}

// readDeeply returns what a field would be if its value were laid over those
// that it hides, as people often expect of <<, or nothing if it hides none.
func (d *decoder) readDeeply(e *entry, field reflect.Value, path string, tag reflect.StructTag) (deep reflect.Value) {
	if len(e.hidden) == 0 || d.lines == nil || len(d.warnings) == maxWarnings {
		return reflect.Value{}
	}
	deep = reflect.New(field.Type()).Elem()
	deep.Set(field)
	quiet := decoder{defaults: d.defaults, work: d.work}
	for _, layer := range slices.Backward(slices.Concat([]*yaml.Node{e.value}, e.hidden)) {
		if quiet.value(layer, deep, path, tag) != nil {
			return reflect.Value{}
		}
	}
	return deep
}

func (d *decoder) warn(e *entry, path string) {
	const warning = "replaces the whole value that << merges in from line %d, " +
		"so what it leaves out has its default; repeat that here to keep it"
	d.warnings = append(d.warnings, wrong(e.key, path, warning, e.hidden[0].Line).Error())
}
