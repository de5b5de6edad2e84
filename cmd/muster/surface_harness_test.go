//go:build !race

package main

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/types"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// hiddenFormats are the types, out of an embedder's sight, whose tags users depend on.
var hiddenFormats = map[string]struct{ name, tag, line string }{
	"bench/internal/scenario": {"Scenario", "yaml", "scenario "},
	"bench/internal/tune":     {"findings", "json", "json tune "},
	"bench/history":           {"Result", "json", "json rate "},
	"bench/load":              {"figures", "json", "json bench load "},
}

// addHarness adds scenario keys, JSON fields and table columns. It reads them from the source, since the experiments take minutes.
func (s surface) addHarness(t *testing.T, api goAPI) {
	for line := range strings.Lines(goList(t, "-f", `{{.ImportPath}} {{join .GoFiles " "}}`, module+"bench/...")) {
		path, names, _ := strings.Cut(strings.TrimPrefix(line, module), " ")
		var source []*ast.File
		for name := range strings.FieldsSeq(names) {
			file, err := parser.ParseFile(api.files, filepath.Join("../..", path, name), nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			source = append(source, file)
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		pkg, err := (&types.Config{Importer: api.importer}).Check(module+path, api.files, source, info)
		if err != nil {
			t.Fatal(err)
		}
		if format, ok := hiddenFormats[path]; ok {
			s.addKeys(format.line, "", pkg.Scope().Lookup(format.name).Type(), format.tag)
		}
		for expression := range info.Types {
			if call, ok := expression.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "report.NewTable" {
				name, columns := info.Types[call.Args[0]].Value, info.Types[call.Args[2]].Value
				if name == nil || columns == nil {
					t.Fatalf("%v: a table's name and columns must be constants, to be listed", api.files.Position(call.Pos()))
				}
				s.addTable(constant.StringVal(name), constant.StringVal(columns))
			}
		}
	}
}

// addTable passes over one with no name, which only feeds a plot.
func (s surface) addTable(name, columns string) {
	for column := range strings.FieldsSeq(columns) {
		if name != "" {
			s.add("table %s.%s", name, column)
		}
	}
}

func (s surface) addKeys(line, path string, t types.Type, tag string) {
	switch inner := t.Underlying().(type) {
	case *types.Struct:
		for i := range inner.NumFields() {
			field := inner.Field(i)
			key, _, _ := strings.Cut(reflect.StructTag(inner.Tag(i)).Get(tag), ",")
			switch {
			case key == "" && field.Embedded():
				s.addKeys(line, path, field.Type(), tag)
			case key != "-" && field.Exported():
				s.addKeys(line, path+"."+key, field.Type(), tag)
			}
		}
	case *types.Map:
		s.addKeys(line, path+".*", inner.Elem(), tag)
	case *types.Slice:
		s.addKeys(line, path+"[]", inner.Elem(), tag)
	default:
		s.add("%s%s %s", line, path[1:], spell(t))
	}
}
