// Package decode turns JSON into tickets, results and games, with errors that
// name the field at fault. Request bodies are read strictly, and the lines of
// files as people really write them.
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package decode

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/muster/muster/domain"
)

// A Decoder reads one value at a time, and reuses its memory. The zero value is strict.
type Decoder struct {
	// Tolerant takes numbers written as strings, numeric ids, field names in
	// any letter case, empty cells and unknown fields.
	Tolerant bool
	// Unknown names the first few fields that were ignored.
	Unknown []string
	// MaxBytes is the longest text. At 0 it is [domain.MaxRequestBytes].
	MaxBytes int

	tokens jsontext.Decoder
	words  *[256]string // by hash: see [fastPath.word]
}

// Body reads any plain struct by its json tags. A field is required unless it
// is omitempty or omitzero, or has the tag decode:"optional".
func Body[T any](d *Decoder, text []byte) (body T, err error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if limit := d.maxBytes(); len(text) > limit {
		return body, domain.ErrTooLarge.Errorf("%d bytes is over the limit of %d KiB", len(text), limit>>10)
	}
	text, err = d.review(text, formOf(reflect.TypeFor[T]()))
	if err == nil {
		err = json.Unmarshal(text, &body, d.options())
	}
	if err != nil {
		return body, refusal(err)
	}
	return body, nil
}

func (d *Decoder) maxBytes() int { return cmp.Or(d.MaxBytes, domain.MaxRequestBytes) }

func (d *Decoder) options() json.Options {
	if d.Tolerant {
		return tolerantOptions
	}
	return strictOptions
}

func invalid(format string, args ...any) *domain.Error {
	return domain.ErrInvalid.Errorf(format, args...)
}

// refusal puts the library's error in the words of ours.
func refusal(err error) *domain.Error {
	own, isOwn := errors.AsType[*domain.Error](err)
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		if !isOwn {
			own = invalid("needs another kind of value than this %v", semantic.JSONKind)
		}
		return at(semantic.JSONPointer, own)
	}
	syntactic, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case isOwn:
		return own
	case errors.Is(err, io.EOF):
		return invalid("not JSON: it is empty")
	case !ok:
		return invalid("not JSON: %v", err)
	case errors.Is(err, jsontext.ErrDuplicateName):
		return at(syntactic.JSONPointer, invalid("is given twice"))
	}
	return invalid("not JSON: %v, after %d bytes", syntactic.Err, syntactic.ByteOffset)
}

// at names the field at fault as players[0].mmr, where the library has /players/0/mmr.
func at(pointer jsontext.Pointer, err *domain.Error) *domain.Error {
	var path strings.Builder
	for name := range pointer.Tokens() {
		if _, notIndex := strconv.Atoi(name); notIndex != nil {
			fmt.Fprintf(&path, ".%s", shown(name))
		} else {
			fmt.Fprintf(&path, "[%s]", name)
		}
	}
	err.Field = strings.TrimPrefix(path.String(), ".")
	return err
}

// shown makes a user's key fit for a message.
func shown(key string) string {
	return strings.ToValidUTF8(key[:min(len(key), domain.MaxNameBytes)], "?")
}

// needs refuses a value of the wrong kind.
func needs(wanted string, given jsontext.Value) *domain.Error {
	return invalid("needs %s, not %s", wanted, describe(given))
}

func describe(v jsontext.Value) string {
	switch v.Kind() {
	case '{':
		return "an object"
	case '[':
		return "a list"
	}
	return fmt.Sprintf("%.40s", strings.ToValidUTF8(string(v), "?"))
}
