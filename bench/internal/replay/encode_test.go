package replay

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

// fill sets every field that it can reach, so that one added later is tested too, and panics at a kind that it does not know.
// A field that may be left out is set rarely, as is a value that needs care.
func fill(v reflect.Value, r *rand.Rand) {
	rare := r.IntN(200) == 0
	switch v.Interface().(type) {
	case time.Time:
		v.Set(reflect.ValueOf(time.UnixMilli(r.Int64N(1e13)).UTC()))
		return
	case json.RawMessage:
		v.SetBytes([]byte(`{"a": "<b>"}`))
		return
	}
	switch v.Kind() {
	case reflect.String:
		if v.SetString("a<b&c"); rare {
			v.SetString([]string{`"`, `\`, "\n", "é", "\u2028", "\xff", "\x7f"}[r.IntN(7)])
		}
	case reflect.Float64:
		if v.SetFloat(float64(r.IntN(5e6)) / math.Pow10(r.IntN(4))); rare {
			v.SetFloat([]float64{0, math.Copysign(0, -1), -1, 1e-7, 1e21, 1e12 - 0.001, r.Float64()}[r.IntN(7)])
		}
	case reflect.Int, reflect.Int64:
		v.SetInt(1 + r.Int64N(200))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, r)
		fill(value, r)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), r)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1+r.IntN(2), 2))
		for i := range v.Len() {
			fill(v.Index(i), r)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if optional := bytes.Contains([]byte(field.Tag), []byte(",omit")); !optional || r.IntN(12) == 0 {
				fill(value, r)
			}
		}
	default:
		panic("fill cannot set a " + v.Type().String())
	}
}

func TestAMatchIsWrittenAsTheStandardEncoderWould(t *testing.T) {
	for seed := range uint64(4000) {
		var m domain.Match
		fill(reflect.ValueOf(&m).Elem(), rand.New(rand.NewPCG(seed, 0)))
		want := bytes.NewBufferString("earlier\n")
		encoder := json.NewEncoder(want)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(&m); err != nil {
			t.Fatal(err)
		}
		if got, err := appendMatch([]byte("earlier\n"), &m); err != nil || !bytes.Equal(got, want.Bytes()) {
			t.Fatalf("seed %d: %v\n got %s\nwant %s", seed, err, got, want)
		}
	}
}
