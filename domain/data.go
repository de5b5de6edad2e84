package domain

import (
	"encoding/json"
	"unicode/utf8"
)

// CheckData returns an error, for the given field, unless data is empty or is
// JSON that can be stored and read again, as a ticket's data or a connection must be.
func CheckData(field string, data json.RawMessage) error {
	if err := checkData(data); err != nil {
		return err.In(field)
	}
	return nil
}

func checkData(data json.RawMessage) *Error {
	switch {
	case len(data) == 0:
	case nestsTooDeep(data):
		return ErrInvalid.Errorf("nests deeper than the limit of %d", MaxDataDepth)
	case !json.Valid(data) || !utf8.Valid(data):
		return ErrInvalid.Errorf("is not JSON in UTF-8")
	}
	return nil
}

func nestsTooDeep(data []byte) bool {
	depth := 0
	quoted := false
	for i := 0; i < len(data) && depth <= MaxDataDepth; i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > MaxDataDepth
}
