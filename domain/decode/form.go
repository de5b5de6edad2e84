package decode

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/muster/muster/domain"
	"github.com/valyala/fastjson"
)

// A reader reads a JSON value into a Go value that can be set.
type reader func(d *Decoder, v *value, into reflect.Value) *domain.Error

// A form is how one Go type is read. It is worked out once, from the type and its
// json tags, so that a new field needs no code here. A field's decode tag may add
// "optional", and "word" for strings that many values share.
type form struct {
	read reader
	// raw forms see every value, null too, exactly as it was written.
	raw bool
	// text forms read strings, in which blanks count and escapes are checked.
	text bool
}

var forms sync.Map // by reflect.Type

func formOf(t reflect.Type) *form {
	f, ok := forms.Load(t)
	if !ok {
		f, _ = forms.LoadOrStore(t, newForm(t, false))
	}
	return f.(*form)
}

// newForm panics on a type that JSON cannot hold, which is a fault of the program.
func newForm(t reflect.Type, word bool) *form {
	switch t {
	case reflect.TypeFor[json.RawMessage]():
		return &form{read: readRaw, raw: true}
	case reflect.TypeFor[winner]():
		return &form{read: readWinner, raw: true}
	case reflect.TypeFor[time.Time]():
		return &form{read: readTime}
	case reflect.TypeFor[time.Duration]():
		return &form{read: readDuration}
	case reflect.TypeFor[domain.Tag]():
		return &form{read: tagReader(listReader(newForm(reflect.TypeFor[string](), true))), text: true}
	case reflect.TypeFor[domain.Player]():
		return &form{read: playerReader(fieldsOf(t).read)}
	}
	switch t.Kind() {
	case reflect.String:
		if word {
			return &form{read: readWord, text: true}
		}
		return &form{read: readText, text: true}
	case reflect.Bool:
		return &form{read: readBool}
	case reflect.Int, reflect.Int64:
		return &form{read: readInt}
	case reflect.Float64:
		return &form{read: readFloat}
	case reflect.Pointer:
		return pointerTo(newForm(t.Elem(), word))
	case reflect.Slice:
		return &form{read: listReader(newForm(t.Elem(), word))}
	case reflect.Map:
		return &form{read: mapReader(newForm(t.Elem(), word))}
	case reflect.Struct:
		return &form{read: fieldsOf(t).read}
	}
	panic("decode: cannot read a " + t.String())
}

// given reports whether v holds a value. Null does not, nor does a tolerated empty cell.
func (f *form) given(d *Decoder, v *value) (bool, *domain.Error) {
	switch {
	case f.raw:
		return true, nil
	case !f.text:
		return !d.blank(v), nil
	case d.surrogates:
		if err := d.checkEscapes(v); err != nil {
			return true, err
		}
	}
	return v.Type() != fastjson.TypeNull, nil
}

func pointer[T any](v reflect.Value) *T {
	p, _ := reflect.TypeAssert[*T](v.Addr())
	return p
}

func pointerTo(target *form) *form {
	f := *target
	f.read = func(d *Decoder, v *value, into reflect.Value) *domain.Error {
		into.Set(reflect.New(into.Type().Elem()))
		return target.read(d, v, into.Elem())
	}
	return &f
}

// readRaw never asks for v's type, after which fastjson would write a string in Go's syntax.
func readRaw(_ *Decoder, v *value, into reflect.Value) *domain.Error {
	if text := v.MarshalTo(nil); string(text) != "null" {
		into.SetBytes(text)
	}
	return nil
}

func readText(d *Decoder, v *value, into reflect.Value) *domain.Error {
	text, err := d.text(v)
	into.SetString(text)
	return err
}

func readWord(d *Decoder, v *value, into reflect.Value) *domain.Error {
	word, err := d.word(v)
	into.SetString(word)
	return err
}

func readBool(d *Decoder, v *value, into reflect.Value) *domain.Error {
	on, err := v.Bool()
	if err != nil && d.Tolerant {
		on, err = strconv.ParseBool(strings.Trim(v.String(), `" `))
	}
	if err != nil {
		return invalid("needs true or false, not %s", kind(v))
	}
	into.SetBool(on)
	return nil
}

func readFloat(d *Decoder, v *value, into reflect.Value) *domain.Error {
	n, err := d.number(v)
	into.SetFloat(n)
	return err
}

func readInt(d *Decoder, v *value, into reflect.Value) *domain.Error {
	n, err := d.number(v)
	if err == nil && (n != math.Trunc(n) || math.Abs(n) > 1<<53 || into.OverflowInt(int64(n))) {
		return invalid("needs a whole number, not %v", n)
	}
	into.SetInt(int64(n))
	return err
}

func readTime(d *Decoder, v *value, into reflect.Value) (err *domain.Error) {
	*pointer[time.Time](into), err = d.time(v)
	return err
}

func readDuration(_ *Decoder, v *value, into reflect.Value) *domain.Error {
	length, err := time.ParseDuration(string(v.GetStringBytes()))
	if err != nil {
		return invalid(`needs a duration such as "90s" or "2m", not %s`, kind(v))
	}
	into.SetInt(int64(length))
	return nil
}
