// Package decode turns JSON into tickets, results and games, with errors that
// name the field at fault. Request bodies are read strictly, and the lines of
// files as people really write them.
package decode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/muster/muster/domain"
	"github.com/valyala/fastjson"
)

// What a Decoder remembers at most: names of ignored fields, and strings that values share.
const (
	maxUnknown = 8
	maxWords   = 1024
)

// A Decoder reads one value at a time, and reuses its memory. The zero value is strict.
type Decoder struct {
	// Tolerant takes numbers written as strings, numeric ids, field names in
	// any letter case, and unknown fields.
	Tolerant bool
	// Unknown names the first few fields that were ignored.
	Unknown []string
	// MaxBytes is the longest text. At 0 it is [domain.MaxRequestBytes].
	MaxBytes int

	parser  fastjson.Parser
	words   map[string]string
	scratch []byte
	// surrogates is set if the text may have an escape for half of a character.
	surrogates bool
	arrival    domain.Arrival // read in place, since a new one would escape to the heap
}

// Body reads any plain struct by its json tags. A field is required unless it is omitempty or omitzero.
func Body[T any](d *Decoder, text []byte) (body T, err error) {
	err = asError(d.read(text, formOf(reflect.TypeFor[T]()), reflect.ValueOf(&body).Elem()))
	return body, err
}

func (d *Decoder) read(text []byte, f *form, into reflect.Value) *domain.Error {
	root, err := d.parse(text)
	if err != nil {
		return err
	}
	return f.read(d, root, into)
}

func (d *Decoder) maxBytes() int { return cmp.Or(d.MaxBytes, domain.MaxRequestBytes) }

type value = fastjson.Value

func invalid(format string, args ...any) *domain.Error {
	return domain.ErrInvalid.Errorf(format, args...)
}

// parse checks the syntax too, since the parser itself lets bad strings and numbers through.
// The check comes second, as it has no limit on depth and takes quadratic time to fail.
func (d *Decoder) parse(text []byte) (*value, *domain.Error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if limit := d.maxBytes(); len(text) > limit {
		return nil, domain.ErrTooLarge.Errorf("%d bytes is over the limit of %d KiB", len(text), limit>>10)
	}
	d.surrogates = bytes.Contains(text, []byte(`\u`))
	v, err := d.parser.ParseBytes(text)
	if err != nil || fastjson.ValidateBytes(text) != nil {
		if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
			return nil, invalid("not JSON: %v", err)
		}
	}
	if err != nil {
		return nil, invalid("the JSON nests too deep; the limit for data is %d", domain.MaxDataDepth)
	}
	return v, nil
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

// escapes matches each escape of a JSON string, with a group for half of a surrogate pair that stands alone.
var escapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

// checkEscapes refuses what has no form in UTF-8. It must see v before anything asks for its type.
func (d *Decoder) checkEscapes(v *value) *domain.Error {
	d.scratch = v.MarshalTo(d.scratch[:0])
	for _, escape := range escapes.FindAllSubmatch(d.scratch, -1) {
		if escape[1] != nil {
			return invalid("%s is half of a character", escape[1])
		}
	}
	return nil
}

// word reads a string that many values share, such as a role, without a new copy each time.
func (d *Decoder) word(v *value) (string, *domain.Error) {
	if v.Type() != fastjson.TypeString {
		return d.text(v)
	}
	return d.intern(v.GetStringBytes()), nil
}

func (d *Decoder) intern(text []byte) string {
	word, known := d.words[string(text)]
	if known {
		return word
	}
	if word = string(text); len(word) <= domain.MaxNameBytes && len(d.words) < maxWords {
		if d.words == nil {
			d.words = map[string]string{}
		}
		d.words[word] = word
	}
	return word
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
		d.scratch = v.MarshalTo(d.scratch[:0])
		digits = d.scratch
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
