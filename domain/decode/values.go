package decode

import (
	"bytes"
	stdjson "encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/muster/muster/domain"
)

var (
	strictOptions   = reading{tolerant: false}.options()
	tolerantOptions = reading{tolerant: true}.options()
	// asGiven is for what is passed over or passed on, which need only have the syntax of JSON.
	asGiven = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
)

// A reading is how the library is to read single values.
type reading struct{ tolerant bool }

func (r reading) options() json.Options {
	return json.JoinOptions(
		jsontext.AllowInvalidUTF8(true), // so that readText can name the field
		json.WithUnmarshalers(json.JoinUnmarshalers(
			json.UnmarshalFunc(r.readText),
			json.UnmarshalFunc(r.readNumber),
			json.UnmarshalFunc(r.readInt),
			json.UnmarshalFunc(r.readBool),
			json.UnmarshalFunc(r.readTime),
			json.UnmarshalFunc(readDuration),
			json.UnmarshalFromFunc(readData),
			json.UnmarshalFromFunc(readPlayer),
			json.UnmarshalFromFunc(readTag),
		)),
	)
}

func (r reading) readText(v []byte, text *string) error {
	switch kind := jsontext.Value(v).Kind(); {
	case kind == '0' && r.tolerant:
		*text = strings.TrimSuffix(string(v), ".0") // as spreadsheets write whole numbers
		return nil
	case kind == 'n':
		return nil
	case kind != '"':
		return needs("a string", v)
	}
	unquoted, err := jsontext.AppendUnquote(make([]byte, 0, 64), v)
	if err != nil && bytes.Contains(v, []byte(`\u`)) {
		return invalid("%s has half of a character", describe(v))
	}
	if err != nil {
		return invalid("%s is not text in UTF-8", describe(v))
	}
	*text = string(unquoted)
	return nil
}

func (r reading) readNumber(v []byte, n *float64) (err error) {
	kind := jsontext.Value(v).Kind()
	if quoted := kind == '"' && r.tolerant; kind != '0' && !quoted {
		return needs("a number", v)
	}
	*n, err = strconv.ParseFloat(bare(v), 64)
	if err != nil || math.IsNaN(*n) || math.IsInf(*n, 0) {
		return invalid("%.40q is not a number such as 1500 or 27.5", bare(v))
	}
	return nil
}

// readInt takes 3.0 and 1e3 too.
func (r reading) readInt(v []byte, whole *int) error {
	var n float64
	if err := r.readNumber(v, &n); err != nil {
		return err
	}
	if math.Abs(n) > 1<<53 || n != float64(int(n)) {
		return invalid("needs a whole number, not %v", n)
	}
	*whole = int(n)
	return nil
}

func (r reading) readBool(v []byte, on *bool) (err error) {
	kind := jsontext.Value(v).Kind()
	*on, err = strconv.ParseBool(bare(v))
	isBool := kind == 't' || kind == 'f'
	if err != nil || !isBool && !r.tolerant {
		return needs("true or false", v)
	}
	return nil
}

func readDuration(v []byte, length *time.Duration) (err error) {
	*length, err = time.ParseDuration(unquote(v))
	if err != nil {
		return needs(`a duration such as "90s" or "2m"`, v)
	}
	return nil
}

// readData keeps a game's own JSON as it was written, but for its spacing.
func readData(in *jsontext.Decoder, data *stdjson.RawMessage) error {
	var v jsontext.Value
	if err := json.UnmarshalDecode(in, &v, asGiven); err != nil {
		return err
	}
	err := v.Compact()
	*data = stdjson.RawMessage(v)
	return err
}

// readPlayer tells a latency that was left out from one of 0.
func readPlayer(in *jsontext.Decoder, p *domain.Player) error {
	type fields domain.Player // which this function does not read
	p.LatencyMS = domain.NoLatency
	err := json.UnmarshalDecode(in, (*fields)(p))
	if p.Pings != nil && p.LatencyMS == domain.NoLatency {
		p.LatencyMS = 0
	}
	return err
}

func readTag(in *jsontext.Decoder, tag *domain.Tag) error {
	switch in.PeekKind() {
	case '0':
		return json.UnmarshalDecode(in, &tag.Number)
	case '"':
		tag.Values = make([]string, 1)
		return json.UnmarshalDecode(in, &tag.Values[0])
	case '[':
		tag.List = true
		return json.UnmarshalDecode(in, &tag.Values)
	}
	v, err := in.ReadValue()
	if err != nil {
		return err
	}
	return needs("a string, a list of strings or a number", v)
}
