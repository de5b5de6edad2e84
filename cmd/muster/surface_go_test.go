//go:build !race

package main

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A goAPI is the types of the packages that another module can import.
type goAPI struct {
	files    *token.FileSet
	importer types.Importer
	packages map[string]*types.Package // by name
}

func readGoAPI(t *testing.T) goAPI {
	exports := map[string]string{}
	for line := range strings.Lines(goList(t, "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", module+"...")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	api := goAPI{files: token.NewFileSet(), packages: map[string]*types.Package{}}
	open := func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }
	api.importer = importer.ForCompiler(api.files, "gc", open)
	for path, file := range exports {
		if file == "" || !isImportable(path) { // a package of tests alone has no file
			continue
		}
		pkg, err := api.importer.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		api.packages[pkg.Name()] = pkg
	}
	return api
}

func isImportable(path string) bool {
	folder, ours := strings.CutPrefix(path, module)
	return ours && !strings.Contains(folder, "/internal/") && !strings.HasPrefix(folder, "cmd/")
}

// exported yields each exported name at the top of a package.
func (api goAPI) exported(yield func(types.Object) bool) {
	for _, pkg := range api.packages {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() && !yield(object) {
				return
			}
		}
	}
}

// methodsOf lists the exported methods that a type declares, if the object is one.
func methodsOf(object types.Object) []*types.Func {
	named, ok := types.Unalias(object.Type()).(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !ok {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return !m.Exported() })
}

// addGo adds the exported names that are wanted. Their fields' tags are the JSON fields and the rules keys.
func (s surface) addGo(api goAPI, wanted func(types.Object) bool) {
	for object := range api.exported {
		if !wanted(object) {
			continue
		}
		name := "go " + strings.TrimPrefix(object.Pkg().Path(), module) + "." + object.Name()
		switch object := object.(type) {
		case *types.Const:
			s.add("%s const %s = %s", name, spell(object.Type()), object.Val().ExactString())
		case *types.TypeName:
			s.addType(name, object.Type())
		default:
			s.add("%s %s", name, spell(object.Type()))
		}
		for _, method := range methodsOf(object) {
			if wanted(method) {
				s.add("%s.%s %s", name, method.Name(), spell(method.Type()))
			}
		}
	}
}

func (s surface) addType(name string, t types.Type) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		// For an interface this is every method, since one more breaks its implementers.
		s.add("%s type %s", name, spell(t.Underlying()))
		return
	}
	s.add("%s struct", name)
	for i := range fields.NumFields() {
		if field := fields.Field(i); field.Exported() {
			firstTag, _, _ := strings.Cut(fields.Tag(i), " ")
			s.add("%s.%s %s", name, field.Name(), strings.TrimSpace(spell(field.Type())+" "+firstTag))
		}
	}
}

// spell writes a type without the names of its parameters, which callers cannot see.
func spell(t types.Type) string {
	if f, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var vars []*types.Var
	for v := range tuple.Variables() {
		vars = append(vars, types.NewParam(token.NoPos, nil, "", v.Type()))
	}
	return types.NewTuple(vars...)
}

// shown is the Go names that the manual shows, with all that those expose.
type shown struct {
	api   goAPI
	words map[string]bool // the names that the page on embedding gives without a package
	names map[types.Object]bool
}

var (
	goBlock   = regexp.MustCompile("(?s)```go\n(.*?)```")
	codeSpan  = regexp.MustCompile("`[^`\n]+`")
	qualified = regexp.MustCompile(`\b([a-z]+)\.([A-Z]\w*)`)
	bareName  = regexp.MustCompile("^`([A-Z]\\w*)")
	// calledByLibraries are the methods that a program uses without naming them.
	calledByLibraries = []string{"Error", "Unwrap", "ServeHTTP", "MarshalJSON", "UnmarshalJSON"}
)

// readManual finds the names in the manual under a root, and in the examples that it links to.
func readManual(t *testing.T, api goAPI, root string) shown {
	m := shown{api: api, words: map[string]bool{}, names: map[types.Object]bool{}}
	embedding := readPages(t, root, "docs/embedding.md")["embedding.md"]
	for _, span := range codeSpan.FindAllString(embedding, -1) {
		if name := bareName.FindStringSubmatch(span); name != nil {
			m.words[name[1]] = true
		}
	}
	for word := range m.words {
		m.add(api.packages["actors"].Scope().Lookup(word))
	}
	pages := readPages(t, root, "README.md", "docs/*.md")
	delete(pages, "architecture.md") // it describes the inside, for those who work on Muster
	for page, text := range pages {
		m.addQualified(t, page, text)
	}
	m.addUses(t, map[string]string{"embedding.md": goBlock.FindStringSubmatch(embedding)[1]})
	examples := readPages(t, root, "actors/example*_test.go")
	// They borrow one helper from the tests beside them.
	examples["must.go"] = "package actors_test; func must[T any](v T, _ error) T { return v }"
	m.addUses(t, examples)
	return m
}

// readPages returns the text of some files, by their base names.
func readPages(t *testing.T, root string, patterns ...string) map[string]string {
	pages := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		if len(paths) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			pages[filepath.Base(path)] = string(text)
		}
	}
	return pages
}

// addQualified adds each name that a page gives with its package.
func (m shown) addQualified(t *testing.T, page, text string) {
	spans := strings.Join(codeSpan.FindAllString(text, -1), " ")
	for _, name := range qualified.FindAllStringSubmatch(spans, -1) {
		pkg, ours := m.api.packages[name[1]]
		if !ours {
			continue
		}
		object := pkg.Scope().Lookup(name[2])
		if object == nil {
			t.Errorf("%s shows %s, which does not exist", page, name[0])
		}
		m.add(object)
	}
}

// addUses compiles the files of one package, and adds the names that they use.
func (m shown) addUses(t *testing.T, sources map[string]string) {
	var files []*ast.File
	for name, text := range sources {
		file, err := parser.ParseFile(m.api.files, name, text, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	if _, err := (&types.Config{Importer: m.api.importer}).Check("example", m.api.files, files, info); err != nil {
		t.Fatal(err)
	}
	for _, object := range info.Uses {
		m.add(object)
	}
}

// add notes a name of Muster's, and the types that it exposes. It passes over nil.
func (m shown) add(object types.Object) {
	if object == nil || m.names[object] || object.Pkg() == nil || !strings.HasPrefix(object.Pkg().Path(), module) {
		return
	}
	m.names[object] = true
	m.expose(object.Type())
	if _, isType := object.(*types.TypeName); !isType {
		return
	}
	m.expose(object.Type().Underlying())
	for other := range m.api.exported {
		if _, isConstant := other.(*types.Const); isConstant && other.Type() == object.Type() {
			m.add(other)
		}
	}
	// A bare name means a method of the engine or of a handle, and never one of domain's many.
	isData := object.Pkg().Name() == "domain"
	for _, method := range methodsOf(object) {
		if m.words[method.Name()] && !isData || slices.Contains(calledByLibraries, method.Name()) {
			m.add(method)
		}
	}
}

// expose adds the named types that a caller can reach from a value of some type.
func (m shown) expose(t types.Type) {
	switch t := t.(type) {
	case *types.Alias:
		m.add(t.Obj())
	case *types.Named:
		m.add(t.Obj())
	case *types.Map:
		m.expose(t.Key())
		m.expose(t.Elem())
	case interface{ Elem() types.Type }:
		m.expose(t.Elem())
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			m.expose(v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() {
				m.expose(field.Type())
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			m.expose(method.Type())
		}
	}
}

func (m shown) has(object types.Object) bool { return m.names[object] }
