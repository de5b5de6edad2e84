package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/domain"
	"golang.org/x/text/encoding/unicode"
)

const (
	first  = `{"id":"1","region":"KR","queued_at":"2026-01-01T00:00:01.25Z","players":[{"id":"7","mmr":1500,"latency_ms":30.5,"primary_role":"mid"}]}`
	second = `{"id":"2","region":"KR","queued_at":"2026-01-01T00:00:02Z","players":[{"id":"8","latency_ms":30,"primary_role":"sup","data":{"a":["}\"",1]}}]}`
	clean  = first + "\n" + second + "\n"
)

func tickets(text string) (File[domain.Arrival], error) {
	return Tickets(iotest.HalfReader(strings.NewReader(text)), domain.DefaultRules())
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, _ := tickets(clean)
	var pretty bytes.Buffer
	_ = json.Indent(&pretty, []byte("["+first+","+second+"]"), "", "  ")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	at := func(spelling string) string { return with(`"2026-01-01T00:00:01.25Z"`, spelling) }
	for _, text := range []string{
		"\ufeff" + first + "\r\n\r\n  \r\n\ufeff" + second, with("\n", "\r"), second + "\n" + first, utf16,
		"[" + first + "," + second + "]", "\ufeff" + pretty.String(),
		with(`"id":"1"`, `"id":1`, `"id":"7"`, `"id":7.0`, "1500", `" 1500"`, "30.5", `"3.05e1"`),
		with("KR", " kr", "mid", "Middle", `"region"`, `"Region"`, `"id":"8"`, `"id":"8","mmr":null,"secondary_role":""`, `"id":"2"`, `"id":"2","cancel_at":""`),
		at(`"2026-01-01 00:00:01.25Z"`), at(`"2026-01-01T00:00:01.250"`), at(`"2026-01-01 09:00:01.25 +0900"`), at(`"2026-01-01t00:00:01.25z"`),
		at("1767225601.25"), at("1767225601250"), at(`"1767225601250"`),
	} {
		got, err := tickets(text)
		if diff := cmp.Diff(want.Items, got.Items); err != nil || diff != "" || len(got.Items) != 2 || got.Warnings != nil {
			t.Errorf("%q: %v %v\n%s", text, err, got.Warnings, diff)
		}
	}
	got, err := tickets(with(`"region"`, `"skin":1,"region"`, `"id":"2",`, ""))
	if err != nil || len(got.Warnings) != 1 || got.Items[1].ID != "line-2" {
		t.Errorf("unknown fields and a missing id: %+v, %v", got, err)
	}
}

func TestABadLineIsNamed(t *testing.T) {
	with := func(old, replacement string) string {
		return first + "\r\n\r\n" + strings.Replace(second, old, replacement, 1) + "\n" + first
	}
	for text, want := range map[string]string{
		with("30", "-1"):                         "line 3: players[0].latency_ms: -1 is not from 0 to 1000",
		with("30", `"1,5"`):                      `line 3: players[0].latency_ms: "1,5" is not a number`,
		with("30", `"NaN"`):                      `line 3: players[0].latency_ms: "NaN" is not a number`,
		with(`"latency_ms":30,`, ""):             "line 3: players[0].latency_ms: is missing",
		with("2026-01-01T00:00:02Z", "01/02/26"): `line 3: queued_at: "01/02/26" is not a time`,
		with("2026", "1926"):                     "line 3: queued_at",
		with(`"id"`, `"cancel_at":1,"id"`):       "line 3: cancel_at: 1970-01-01T00:00:01Z is before queued_at",
		with(`"id"`, `"tags":[],"id"`):           "line 3: tags: needs an object",
		with(`"id"`, `"id":"x","id"`):            "line 3: id: is given twice",
		with(`}]}`, `}]`):                        "line 3: not JSON",
		with(`"KR"`, `KR`):                       "line 3: not JSON",
		with(`"KR"`, `"KR`):                      "line 3: not JSON",
		with(second, "id,region"):                "line 3: \"id,region\" is not a JSON object",
		with("KR", strings.Repeat("K", 70_000)):  "line 3: it is over the limit of 64 KiB",
		"[" + first + ",\n" + second:             "line 2: the array has no closing ]",
	} {
		if _, err := tickets(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALongFileKeepsItsOrderAndItsFirstError(t *testing.T) {
	lines := make([]string, 9000)
	for i := range lines {
		lines[i] = strings.Replace(first, `"id":"1",`, "", 1)
	}
	got, err := tickets(strings.Join(lines, "\r\n"))
	for i, a := range got.Items {
		if a.ID != fmt.Sprint("line-", i+1) || got.Lines[i] != i+1 {
			t.Fatalf("item %d is %s, from line %d", i, a.ID, got.Lines[i])
		}
	}
	if err != nil || len(got.Items) != len(lines) {
		t.Fatalf("%d items, %v", len(got.Items), err)
	}
	lines[4000], lines[8000], lines[8500] = "{}", "{}", "x"
	if _, err := tickets(strings.Join(lines, "\n")); err == nil || !strings.HasPrefix(err.Error(), "line 4001: ") {
		t.Errorf("got %v", err)
	}
}

// FuzzFiles wants any text to be refused with a code and a line, or read as what encodes and reads back the same.
func FuzzFiles(f *testing.F) {
	f.Add(clean)
	f.Add("[" + first + "]")
	f.Fuzz(func(t *testing.T, text string) {
		got, noTickets := tickets(text)
		if err := noTickets; err != nil && (!strings.HasPrefix(err.Error(), "line ") || !errors.Is(err, domain.ErrInvalid) && !errors.Is(err, domain.ErrTooLarge)) {
			t.Fatalf("unclear error: %v", err)
		}
		if noTickets != nil || len(got.Items) == 0 {
			return
		}
		once, err := json.Marshal(got.Items)
		if err != nil {
			t.Fatal(err)
		}
		again, err := tickets(string(once))
		if twice, _ := json.Marshal(again.Items); !errors.Is(err, domain.ErrTooLarge) && !bytes.Equal(once, twice) {
			t.Fatalf("%v\n%s\n%s", err, once, twice)
		}
	})
}
