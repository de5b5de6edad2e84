package decode

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// maxUnknown is how many names of ignored fields a Decoder remembers.
const maxUnknown = 8

// A review does what the library has no option for. It demands the required fields, names
// every unknown one, and cuts out those that hold nothing, so that they count as left out.
type review struct {
	*Decoder
	text []byte
	// edited stands for the text up to copied. It is nil until something must change.
	edited []byte
	copied int
}

// review returns the text for the library to read.
func (d *Decoder) review(text []byte, f *form) ([]byte, error) {
	d.tokens.Reset(bytes.NewBuffer(text), asGiven)
	r := review{Decoder: d, text: text}
	if err := r.value(f); err != nil || r.edited == nil {
		return text, err
	}
	return append(r.edited, text[r.copied:]...), nil
}

func (r *review) offset() int { return int(r.tokens.InputOffset()) }

func (r *review) replace(from, to int, with string) {
	r.edited = append(append(r.edited, r.text[r.copied:from]...), with...)
	r.copied = to
}

func (r *review) value(f *form) error {
	if f.opens == 0 || r.tokens.PeekKind() != f.opens {
		v, err := r.tokens.ReadValue()
		if err != nil {
			return err
		}
		return r.checkWhole(f, v)
	}
	if _, err := r.tokens.ReadToken(); err != nil {
		return err
	}
	if f.opens == '{' {
		return r.members(f)
	}
	for r.tokens.PeekKind() != ']' {
		if err := r.value(f.item); err != nil {
			return err
		}
	}
	_, err := r.tokens.ReadToken()
	return err
}

// checkWhole refuses a plain value in the place of an object or a list.
func (r *review) checkWhole(f *form, v jsontext.Value) error {
	switch f.opens {
	case '{':
		return at(r.tokens.StackPointer(), needs("an object", v))
	case '[':
		return at(r.tokens.StackPointer(), needs("a list", v))
	}
	return nil
}

// members goes through an object that has been opened.
func (r *review) members(f *form) error {
	var given uint64 // a bit for each field
	for first := true; r.tokens.PeekKind() != '}'; {
		begins := r.offset()
		name, err := r.tokens.ReadValue()
		if err != nil {
			return err
		}
		nameEnds := r.offset()
		nameBegins := nameEnds - len(name)
		number, wanted, err := r.lookUp(f, name)
		if err != nil {
			return err
		}
		if wanted == nil || r.holdsNothing(wanted, f.item != nil) {
			if err := r.tokens.SkipValue(); err != nil {
				return err
			}
			r.replace(begins, r.offset(), "")
			continue
		}
		if first && r.copied == begins {
			r.replace(begins, nameBegins, "") // the comma after those that were cut
		}
		first = false
		if number >= 0 {
			given |= 1 << number
			r.respell(nameBegins, nameEnds, f.fields[number].name)
		}
		if err := r.value(wanted); err != nil {
			return err
		}
	}
	if _, err := r.tokens.ReadToken(); err != nil {
		return err
	}
	return r.checkRequired(f, given)
}

// lookUp returns the form of a member, and its number if it is a struct's. One that is to be ignored has no form.
func (r *review) lookUp(f *form, name jsontext.Value) (number int, wanted *form, err error) {
	if f.item != nil {
		return -1, f.item, nil
	}
	if number := f.find(name, r.Tolerant); number >= 0 {
		return number, f.fields[number].form, nil
	}
	if !r.Tolerant {
		return -1, nil, at(r.tokens.StackPointer(), invalid("is not one of the fields %s", f.names()))
	}
	if unknown := shown(unquote(name)); len(r.Unknown) < maxUnknown && !slices.Contains(r.Unknown, unknown) {
		r.Unknown = append(r.Unknown, unknown)
	}
	return -1, nil, nil
}

// holdsNothing looks at the next value. Only a table that was exported as JSON has gaps in its maps, or blank cells.
func (r *review) holdsNothing(wanted *form, inMap bool) bool {
	switch r.tokens.PeekKind() {
	case 'n':
		return !wanted.keepsNull && (r.Tolerant || !inMap)
	case '"':
		if !r.Tolerant || wanted.keepsBlank {
			return false
		}
		_, rest, _ := bytes.Cut(r.text[r.offset():], []byte(`"`))
		return bytes.HasPrefix(bytes.TrimSpace(rest), []byte(`"`))
	}
	return false
}

func (r *review) respell(from, to int, name string) {
	if string(r.text[from+1:to-1]) != name {
		r.replace(from, to, strconv.Quote(name))
	}
}

func (r *review) checkRequired(f *form, given uint64) error {
	for i, field := range f.fields {
		if field.required && given>>i&1 == 0 {
			return at(r.tokens.StackPointer().AppendToken(field.name), invalid("is missing"))
		}
	}
	return nil
}

// unquote returns the text of a JSON string, with U+FFFD for what is no character.
func unquote(quoted jsontext.Value) string {
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return string(text)
}

// bare returns a number or a word as it is written, or from inside its quotes.
func bare(v jsontext.Value) string {
	if v.Kind() == '"' {
		return strings.TrimSpace(unquote(v))
	}
	return string(v)
}
