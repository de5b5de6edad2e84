package decode

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A form is the objects, lists and field names that a Go type wants.
type form struct {
	// opens is '{' for a struct or a map, '[' for a slice, and zero for a value that is read whole.
	opens  jsontext.Kind
	fields []field // of a struct, up to 64
	item   *form   // of a slice or a map
	// Null and a blank string stand for a field that was left out, unless its form keeps them.
	keepsNull, keepsBlank bool
}

type field struct {
	name     string
	required bool
	form     *form
}

var forms sync.Map // by reflect.Type

func formOf(t reflect.Type) *form {
	f, ok := forms.Load(t)
	if !ok {
		f, _ = forms.LoadOrStore(t, newForm(t))
	}
	return f.(*form)
}

func newForm(t reflect.Type) *form {
	switch {
	case t == reflect.TypeFor[jsontext.Value]():
		return &form{keepsNull: true}
	case t == reflect.TypeFor[json.RawMessage](), t.Kind() == reflect.String:
		return &form{keepsBlank: true}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return new(form)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return newForm(t.Elem())
	case reflect.Slice:
		return &form{opens: '[', item: newForm(t.Elem())}
	case reflect.Map:
		return &form{opens: '{', item: newForm(t.Elem())}
	case reflect.Struct:
		return &form{opens: '{', fields: fieldsOf(t)}
	}
	return new(form)
}

// fieldsOf heeds a decode tag of "optional", or of "never" for a field that only the engine sets.
func fieldsOf(t reflect.Type) (all []field) {
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		optional := strings.Contains(options, "omit") || strings.Contains(f.Tag.Get("decode"), "optional")
		if name != "" && name != "-" && f.Tag.Get("decode") != "never" {
			all = append(all, field{name, !optional, newForm(f.Type)})
		}
	}
	return all
}

// find returns the number of the field that a name in quotes stands for, or -1.
func (f *form) find(quoted jsontext.Value, tolerant bool) int {
	for i := range f.fields {
		if f.fields[i].name == string(quoted[1:len(quoted)-1]) {
			return i
		}
	}
	name := unquote(quoted)
	return slices.IndexFunc(f.fields, func(known field) bool {
		return known.name == name || tolerant && strings.EqualFold(known.name, strings.TrimSpace(name))
	})
}

func (f *form) names() string {
	names := make([]string, len(f.fields))
	for i := range f.fields {
		names[i] = f.fields[i].name
	}
	return strings.Join(names, ", ")
}
