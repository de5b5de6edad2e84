//go:build !race

package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// surfaceFile lists everything that a release has promised, a line each. Lines are only ever added or loosened.
const surfaceFile = "../../.ci/surface.txt"

// A surface is a set of such lines. Each is written so that any incompatible change alters one.
type surface map[string]bool

func (s surface) add(format string, args ...any) { s[fmt.Sprintf(format, args...)] = true }

var requirement = regexp.MustCompile(`^(.* requires )\[(.*)\](.*)$`)

// keeps reports whether a promise holds. A request may come to require less.
func (s surface) keeps(promise string) bool {
	was := requirement.FindStringSubmatch(promise)
	if s[promise] || was == nil {
		return s[promise]
	}
	for line := range s {
		if is := requirement.FindStringSubmatch(line); is != nil && is[1] == was[1] && is[3] == was[3] {
			return !slices.ContainsFunc(strings.Fields(is[2]), func(field string) bool { return !slices.Contains(strings.Fields(was[2]), field) })
		}
	}
	return false
}

func TestARequestMayComeToRequireLessButNotMore(t *testing.T) {
	now := surface{"schema Player requires [id mmr]": true}
	for promise, kept := range map[string]bool{
		"schema Player requires [id mmr]": true, "schema Player requires [id latency_ms mmr]": true,
		"schema Player requires [id]": false, "schema Player requires [id name]": false, "schema Seat requires [id mmr]": false,
	} {
		if now.keeps(promise) != kept {
			t.Errorf("%s: want kept to be %v", promise, kept)
		}
	}
}

func TestThePublicSurfaceOnlyGrows(t *testing.T) {
	now := surface{}
	files := token.NewFileSet()
	paths, packages := compiled(t, files)
	now.addGo(t, paths, packages)
	now.addHarness(t, files, packages)
	now.addHTTP(t)
	now.addCommands("muster", newApp().Commands)
	recorded, err := os.ReadFile(surfaceFile)
	if err != nil {
		t.Fatal(err)
	}
	added := maps.Clone(now)
	for line := range strings.Lines(string(recorded)) {
		if line = strings.TrimSpace(line); !now.keeps(line) {
			t.Errorf("incompatible change; this was promised: %s", line)
		}
		delete(added, line)
	}
	if len(added) == 0 || t.Failed() {
		return
	}
	if os.Getenv("UPDATE") == "" {
		t.Fatalf("these are new; if they are to be kept for good, record them with UPDATE=1:\n%s", strings.Join(slices.Sorted(maps.Keys(added)), "\n"))
	}
	if err := os.WriteFile(surfaceFile, []byte(strings.Join(slices.Sorted(maps.Keys(now)), "\n")+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
}

func (s surface) addCommands(path string, commands []*cli.Command) {
	for _, c := range commands {
		s.add("command %s %s", path, c.Name)
		s.addCommands(path+" "+c.Name, c.Subcommands)
		for _, flag := range c.Flags {
			doc := flag.(cli.DocGenerationFlag)
			s.add("%s", strings.TrimSpace(fmt.Sprintf("command %s %s --%s %T %s", path, c.Name, flag.Names()[0], flag, strings.Join(doc.GetEnvVars(), " "))))
		}
	}
}

// compiled lists the module's packages and those that they use, and reads their types.
func compiled(t *testing.T, files *token.FileSet) ([]string, types.Importer) {
	exports := map[string]string{}
	for line := range strings.Lines(goList(t, "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", module+"...")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	return slices.Collect(maps.Keys(exports)), importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
}

// addGo adds the exported names. Their fields' tags are the JSON fields and the rules keys.
func (s surface) addGo(t *testing.T, paths []string, packages types.Importer) {
	for _, path := range paths {
		if !strings.HasPrefix(path, module) || strings.Contains(path, "/internal/") || strings.HasPrefix(path, module+"cmd/") {
			continue
		}
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				s.addObject("go "+strings.TrimPrefix(path, module)+"."+name, object)
			}
		}
	}
}

func (s surface) addObject(name string, object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		s.add("%s const %s = %s", name, spell(object.Type()), object.Val().ExactString())
	case *types.TypeName:
		s.addType(name, object.Type())
	default:
		s.add("%s %s", name, spell(object.Type()))
	}
}

func (s surface) addType(name string, t types.Type) {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		s.add("%s struct", name)
		for i := range fields.NumFields() {
			if f, tag := fields.Field(i), strings.Fields(fields.Tag(i)+" "); f.Exported() {
				s.add("%s.%s %s", name, f.Name(), strings.Join(append([]string{spell(f.Type())}, tag[:min(1, len(tag))]...), " "))
			}
		}
	} else {
		s.add("%s type %s", name, spell(t.Underlying())) // for an interface this is every method, since one more breaks its implementers
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if method.Obj().Exported() {
			s.add("%s.%s %s", name, method.Obj().Name(), spell(method.Type()))
		}
	}
}

// spell writes a type without the names of its parameters, which callers cannot see.
func spell(t types.Type) string {
	if f, ok := t.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var vars []*types.Var
			for v := range tuple.Variables() {
				vars = append(vars, types.NewParam(token.NoPos, nil, "", v.Type()))
			}
			return types.NewTuple(vars...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}
