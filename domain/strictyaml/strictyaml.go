// Package strictyaml reads a YAML file over a struct of defaults. It forgives
// letter case, and refuses an unknown key with its line and the nearest right name.
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package strictyaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// version finds a directive for YAML 1.2, which the parser would refuse. Scalars
// are read here by their field's type, so the two versions mean the same.
var version = regexp.MustCompile(`\A(\x{feff}?(?:[ \t]*(?:#.*|%TAG.*)?\r?\n)*%YAML[ \t]+1\.)2\b`)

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

// Read reads text over the struct that into points to. A new element of a map or list starts as a copy of
// the one of defaults that has its type. Each warning has its line.
func Read(text []byte, into any, defaults ...any) (lines Lines, warnings []string, err error) {
	var document, second yaml.Node
	parser := yaml.NewDecoder(bytes.NewReader(version.ReplaceAll(text, []byte("${1}1"))))
	if err := parser.Decode(&document); errors.Is(err, io.EOF) {
		return Lines{}, nil, nil
	} else if err != nil {
		return nil, nil, syntaxError(text, err)
	}
	if err := parser.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isNull(second.Content[0])) {
		return nil, nil, fmt.Errorf("line %d: more follows the end of the document; keep one", max(second.Line, 1))
	}
	d := decoder{lines: Lines{}, defaults: defaults, work: new(0)}
	err = d.value(document.Content[0], reflect.ValueOf(into).Elem(), "", "")
	return d.lines, d.warnings, err
}

// syntaxError adds the likely cause where that is invisible.
func syntaxError(text []byte, err error) error {
	hint := ""
	if bytes.Contains(text, []byte("\u00a0")) {
		hint = "; the file has a no-break space, where YAML needs a plain one"
	} else if bytes.Contains(text, []byte("\n\t")) {
		hint = "; indent with spaces, not tabs"
	} else if bytes.Contains(text, []byte("```")) {
		hint = "; take out the ``` lines of Markdown around it"
	}
	return fmt.Errorf("not YAML: %.200s%s", strings.TrimPrefix(err.Error(), "yaml: "), hint)
}

// A Reader is a type that has more than one written form, and tells them apart itself.
type Reader interface {
	ReadYAML(Node) error
}

// A Node is the value that a [Reader] is to read. It is never null.
type Node struct {
	d    *decoder
	node *yaml.Node
	path string
}

// IsScalar reports whether the node is a single value.
func (n Node) IsScalar() bool { return n.node.Kind == yaml.ScalarNode }

// IsList reports whether the node is a list.
func (n Node) IsList() bool { return n.node.Kind == yaml.SequenceNode }

// IsNumber reports whether the node is a number without quotes.
func (n Node) IsNumber() bool { return n.node.ShortTag() == "!!int" || n.node.ShortTag() == "!!float" }

// Read reads the node over what into points to.
func (n Node) Read(into any) error {
	return n.d.value(n.node, reflect.ValueOf(into).Elem(), n.path, "")
}

// Errorf returns an error with the node's line and key.
func (n Node) Errorf(format string, args ...any) error { return wrong(n.node, n.path, format, args...) }
