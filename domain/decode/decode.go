// Package decode turns JSON into tickets, results and games, with errors that
// name the field at fault. Request bodies are read strictly, and the lines of
// files as people really write them.
package decode

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/valyala/fastjson"
)

// maxUnknown bounds how many names of ignored fields a Decoder remembers.
const maxUnknown = 8

// A Decoder reads one value at a time, and reuses its memory. The zero value is strict.
type Decoder struct {
	// Tolerant takes numbers written as strings, numeric ids, field names in
	// any letter case, and unknown fields.
	Tolerant bool
	// Unknown names the first few fields that were ignored.
	Unknown []string

	parser fastjson.Parser
	words  map[string]string
	digits []byte
}

type value = fastjson.Value

func invalid(format string, args ...any) *domain.Error {
	return domain.ErrInvalid.Errorf(format, args...)
}

// parse checks the syntax too, since the parser itself lets bad strings and numbers through.
// The check comes second, as it has no limit on depth and takes quadratic time to fail.
func (d *Decoder) parse(text []byte) (*value, *domain.Error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if len(text) > domain.MaxRequestBytes {
		return nil, domain.ErrTooLarge.Errorf("%d bytes is over the limit of 64 KiB", len(text))
	}
	v, err := d.parser.ParseBytes(text)
	if err != nil || fastjson.ValidateBytes(text) != nil {
		if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
			return nil, invalid("not JSON: %v", err)
		}
	}
	if err != nil {
		return nil, invalid("the JSON nests deeper than %d", fastjson.MaxDepth)
	}
	return v, nil
}

// object calls read for each of the fields that v has, and wants those that are required.
func (d *Decoder) object(v *value, fields []string, required int, read func(field string, v *value) *domain.Error) (err *domain.Error) {
	object, notObject := v.Object()
	if notObject != nil {
		return invalid("needs an object, not %s", kind(v))
	}
	var seen uint
	object.Visit(func(key []byte, v *value) {
		if err != nil {
			return
		}
		switch i := d.field(fields, key); {
		case i < 0:
			err = d.unknown(key, fields)
		case seen>>i&1 == 1:
			err = invalid("is given twice").In(fields[i])
		case i < required && v.Type() == fastjson.TypeNull:
			err = invalid("is missing").In(fields[i])
		default:
			seen |= 1 << i
			if err = read(fields[i], v); err != nil && !strings.HasPrefix(err.Field, fields[i]+"[") {
				err = err.In(fields[i])
			}
		}
	})
	for i := 0; i < required && err == nil; i++ {
		if seen>>i&1 == 0 {
			err = invalid("is missing").In(fields[i])
		}
	}
	return err
}

func (d *Decoder) field(fields []string, key []byte) int {
	for i, field := range fields {
		if field == string(key) {
			return i
		}
	}
	if !d.Tolerant {
		return -1
	}
	name := string(bytes.TrimSpace(key))
	return slices.IndexFunc(fields, func(field string) bool { return strings.EqualFold(field, name) })
}

func (d *Decoder) unknown(key []byte, fields []string) *domain.Error {
	name := strings.ToValidUTF8(string(key[:min(len(key), domain.MaxNameBytes)]), "?")
	if !d.Tolerant {
		return invalid("is not one of the fields %s", strings.Join(fields, ", ")).In(name)
	}
	if len(d.Unknown) < maxUnknown && !slices.Contains(d.Unknown, name) {
		d.Unknown = append(d.Unknown, name)
	}
	return nil
}

// list reads an array under the given field name. Null is an empty one.
func list[T any](v *value, field string, read func(*value) (T, *domain.Error)) ([]T, *domain.Error) {
	if v.Type() == fastjson.TypeNull {
		return nil, nil
	}
	items, notArray := v.Array()
	if notArray != nil {
		return nil, invalid("needs a list, not %s", kind(v))
	}
	all := make([]T, len(items))
	for i, item := range items {
		var err *domain.Error
		if all[i], err = read(item); err != nil {
			return nil, err.In(fmt.Sprintf("%s[%d]", field, i))
		}
	}
	return all, nil
}

// text reads a string. Null is the empty one.
func (d *Decoder) text(v *value) (string, *domain.Error) {
	switch t := v.Type(); {
	case t == fastjson.TypeString:
		return string(v.GetStringBytes()), nil
	case t == fastjson.TypeNull:
		return "", nil
	case t == fastjson.TypeNumber && d.Tolerant:
		return strings.TrimSuffix(v.String(), ".0"), nil // as spreadsheets write whole numbers
	}
	return "", invalid("needs a string, not %s", kind(v))
}

// word reads a string that many values share, such as a role, without a new copy each time.
func (d *Decoder) word(v *value) (string, *domain.Error) {
	if word, ok := d.words[string(v.GetStringBytes())]; ok {
		return word, nil
	}
	word, err := d.text(v)
	if word != "" && len(word) <= domain.MaxNameBytes && len(d.words) < domain.MaxRegions {
		if d.words == nil {
			d.words = map[string]string{}
		}
		d.words[word] = word
	}
	return word, err
}

// blank reports whether an optional value was left out.
func (d *Decoder) blank(v *value) bool {
	return v.Type() == fastjson.TypeNull ||
		d.Tolerant && v.Type() == fastjson.TypeString && len(bytes.TrimSpace(v.GetStringBytes())) == 0
}

func (d *Decoder) number(v *value) (float64, *domain.Error) {
	var digits []byte
	switch t := v.Type(); {
	case t == fastjson.TypeNumber:
		d.digits = v.MarshalTo(d.digits[:0])
		digits = d.digits
	case t == fastjson.TypeString && d.Tolerant:
		digits = bytes.TrimSpace(v.GetStringBytes())
	default:
		return 0, invalid("needs a number, not %s", kind(v))
	}
	n, err := strconv.ParseFloat(string(digits), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, invalid("%.40q is not a number such as 1500 or 27.5", string(digits))
	}
	return n, nil
}

func data(v *value) json.RawMessage {
	if v.Type() == fastjson.TypeNull {
		return nil
	}
	return v.MarshalTo(nil)
}

func kind(v *value) string {
	switch v.Type() {
	case fastjson.TypeObject:
		return "an object"
	case fastjson.TypeArray:
		return "a list"
	}
	return fmt.Sprintf("%.40s", v.String())
}

// asError keeps a nil refusal from becoming a non-nil error.
func asError(err *domain.Error) error {
	if err == nil {
		return nil
	}
	return err
}
