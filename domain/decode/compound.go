package decode

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// firstItems is the room that a list gets before any of it is known to be right.
const firstItems = 16

type field struct {
	name     string
	index    []int
	required bool
	form     *form
}

// of is FieldByIndex without its search for pointers.
func (f *field) of(v reflect.Value) reflect.Value {
	for _, i := range f.index {
		v = v.Field(i)
	}
	return v
}

// fields are those of one struct, of which there may be up to 64.
type fields []field

func fieldsOf(t reflect.Type) (all fields) {
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if hints := f.Tag.Get("decode"); name != "" && name != "-" {
			optional := strings.Contains(options, "omit") || strings.Contains(hints, "optional")
			all = append(all, field{name, f.Index, !optional, newForm(f.Type, strings.Contains(hints, "word"))})
		}
	}
	return all
}

func (all fields) read(d *Decoder, v *value, into reflect.Value) (err *domain.Error) {
	object, notObject := v.Object()
	if notObject != nil {
		return invalid("needs an object, not %s", kind(v))
	}
	var seen, filled uint64
	object.Visit(func(key []byte, v *value) {
		if err != nil {
			return
		}
		i := all.find(key, d.Tolerant)
		if i < 0 {
			err = d.unknown(key, all)
			return
		}
		var given bool
		f := &all[i]
		if seen>>i&1 == 1 {
			err = invalid("is given twice")
		} else if given, err = f.form.given(d, v); given && err == nil {
			filled, err = filled|1<<i, f.form.read(d, v, f.of(into))
		}
		if seen |= 1 << i; err != nil {
			err = in(f.name, err)
		}
	})
	for i := 0; i < len(all) && err == nil; i++ {
		if all[i].required && filled>>i&1 == 0 {
			err = invalid("is missing").In(all[i].name)
		}
	}
	return err
}

func (all fields) find(key []byte, tolerant bool) int {
	for i := range all {
		if name := all[i].name; len(name) == len(key) && name[0] == key[0] && name == string(key) {
			return i
		}
	}
	if !tolerant {
		return -1
	}
	name := string(bytes.TrimSpace(key))
	return slices.IndexFunc(all, func(f field) bool { return strings.EqualFold(f.name, name) })
}

func (d *Decoder) unknown(key []byte, all fields) *domain.Error {
	if d.Tolerant {
		if len(d.Unknown) < maxUnknown && !slices.Contains(d.Unknown, shown(key)) {
			d.Unknown = append(d.Unknown, shown(key))
		}
		return nil
	}
	names := make([]string, len(all))
	for i, f := range all {
		names[i] = f.name
	}
	return invalid("is not one of the fields %s", strings.Join(names, ", ")).In(shown(key))
}

// shown makes a user's key fit for a message.
func shown(key []byte) string {
	return strings.ToValidUTF8(string(key[:min(len(key), domain.MaxNameBytes)]), "?")
}

// in names the field at fault. No dot comes before an index.
func in(name string, err *domain.Error) *domain.Error {
	if strings.HasPrefix(err.Field, "[") {
		err.Field = name + err.Field
		return err
	}
	return err.In(name)
}

func listReader(item *form) reader {
	return func(d *Decoder, v *value, into reflect.Value) *domain.Error {
		items, notArray := v.Array()
		if notArray != nil {
			return invalid("needs a list, not %s", kind(v))
		}
		if len(items) == 0 {
			into.Set(reflect.MakeSlice(into.Type(), 0, 0))
		}
		into.Grow(min(len(items), firstItems))
		for i, v := range items {
			if i >= firstItems {
				into.Grow(1)
			}
			into.SetLen(i + 1)
			_, err := item.given(d, v)
			if err == nil {
				err = item.read(d, v, into.Index(i))
			}
			if err != nil {
				return in(fmt.Sprintf("[%d]", i), err)
			}
		}
		return nil
	}
}

// mapReader lets a tolerant decoder pass over the empty cells of a table.
func mapReader(entry *form) reader {
	return func(d *Decoder, v *value, into reflect.Value) (err *domain.Error) {
		object, notObject := v.Object()
		if notObject != nil {
			return invalid("needs an object, not %s", kind(v))
		}
		into.Set(reflect.MakeMapWithSize(into.Type(), min(object.Len(), domain.MaxSites)))
		name, element := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
		object.Visit(func(key []byte, v *value) {
			if err != nil {
				return
			}
			if _, err = entry.given(d, v); err == nil && (!d.Tolerant || !d.blank(v)) {
				before := into.Len()
				element.SetZero()
				name.SetString(d.intern(key))
				err = entry.read(d, v, element)
				if into.SetMapIndex(name, element); into.Len() == before {
					err = invalid("is given twice")
				}
			}
			if err != nil {
				err = in(shown(key), err)
			}
		})
		return err
	}
}
