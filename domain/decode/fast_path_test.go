package decode

import (
	"reflect"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

const usualLine = `{"id":"t1","queue":"q","region":"EU","queued_at":"2026-01-01T01:00:00.5+01:00","players":[` +
	`{"id":"p1","name":"A b","mmr":1512.25,"latency_ms":0,"primary_role":"mid","secondary_role":"top"}, {"id": "p2", "latency_ms": 0.1}]}`

// readFast holds the fast path to the library, and reports whether it read some text as a line of a trace.
func readFast(t *testing.T, text string) (read bool) {
	for _, d := range []*Decoder{{}, {Tolerant: true}} {
		var got domain.Arrival
		want, err := Body[domain.Arrival](d, []byte(text))
		read = d.readUsual([]byte(text), &got)
		if read && (err != nil || !reflect.DeepEqual(got, want) || len(d.Unknown) > 0) {
			t.Fatalf("%s\ngave %+v\nnot  %+v, %v", text, got, want, err)
		}
	}
	return read
}

func TestTheFastPathReadsAsTheLibraryDoes(t *testing.T) {
	if !readFast(t, usualLine) {
		t.Error("the usual line was not read by the fast path")
	}
	for at := range usualLine {
		readFast(t, usualLine[:at])
		for _, slip := range strings.Split(`|0|9999999999999999|.|-|e1| |"|\|,|:|{|}|[|]|é|"id":"x",|"mmr":1,|"latency_ms":1,`+"|\n", "|") {
			readFast(t, usualLine[:at]+slip+usualLine[at:])
			readFast(t, usualLine[:at]+slip+usualLine[at+1:])
		}
	}
}

func FuzzFastPath(f *testing.F) {
	f.Add(usualLine)
	f.Add(`{"queued_at":"2026-01-01T00:00:00Z","players":[{"id":"p","mmr":123456789.012345,"latency_ms":3}]}`)
	f.Fuzz(func(t *testing.T, text string) { readFast(t, text) })
}
