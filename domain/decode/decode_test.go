package decode_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

type order struct {
	Rows []struct {
		ID    string `json:"id"`
		Games *int   `json:"games,omitempty"`
	} `json:"rows"`
	For   time.Duration   `json:"for,omitempty"`
	Until time.Time       `json:"until,omitzero"`
	Again bool            `json:"again,omitempty"`
	Data  json.RawMessage `json:"data,omitempty"`
}

func TestABodyIsReadByItsTags(t *testing.T) {
	got, err := decode.Body[order](new(decode.Decoder), []byte("\ufeff"+`{"rows":[{"id":"a","games":3},{"id":"b","games":null}],
		"for":"2m","until":"2026-01-01T01:00:00+01:00","again":true,"data":{"\u0001":"\ud800"}}`))
	if err != nil || *got.Rows[0].Games != 3 || got.Rows[1].ID != "b" || got.Rows[1].Games != nil || got.For != 2*time.Minute ||
		!got.Until.Equal(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)) || !got.Again || string(got.Data) != `{"\u0001":"\ud800"}` {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		`[]`:                                "needs an object, not a list",
		`{"rows":[]} x`:                     "not JSON",
		``:                                  "not JSON: it is empty",
		`{"rows":null}`:                     "rows: is missing",
		`{"rows":[],"rows":[]}`:             "rows: is given twice",
		`{"Rows":[]}`:                       "Rows: is not one of the fields rows, for, until, again, data",
		`{"rows":[{"id":"a"},{}]}`:          "rows[1].id: is missing",
		`{"rows":[{"id":1}]}`:               "rows[0].id: needs a string",
		`{"rows":[{"id":"a","games":1.5}]}`: "rows[0].games: needs a whole number",
		`{"rows":[],"for":120}`:             "for: needs a duration",
		`{"rows":[],"again":"true"}`:        "again: needs true or false",
	} {
		if _, err := decode.Body[order](new(decode.Decoder), []byte(text)); !errors.Is(err, domain.ErrInvalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestTheSizeLimitCanBeRaised(t *testing.T) {
	text := []byte(`{"rows":[` + strings.Repeat(`{"id":"a"},`, 9999) + `{"id":"z"}]}`)
	if _, err := decode.Body[order](new(decode.Decoder), text); !errors.Is(err, domain.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if got, err := decode.Body[order](&decode.Decoder{MaxBytes: 1 << 20}, text); err != nil || len(got.Rows) != 10000 || got.Rows[9999].ID != "z" {
		t.Errorf("got %d rows, %v", len(got.Rows), err)
	}
}

func TestALineAsATableExportsIt(t *testing.T) {
	want, err := new(decode.Decoder).Ticket([]byte(`{"join_running":false,"players":[{"id":"7","pings":{"iad":20},"tags":{"a":"x"}}]}`))
	got, tolerated := (&decode.Decoder{Tolerant: true}).Ticket([]byte(
		`{"Join_Running":"FALSE","players":[{"ID":7,"mmr":"","latency_ms":null,"pings":{"iad":"20","fra":""},"tags":{"a":"x","b":null},"avoid":""}]}`))
	if diff := cmp.Diff(want, got); err != nil || tolerated != nil || diff != "" {
		t.Errorf("%v, %v\n%s", err, tolerated, diff)
	}
}

func TestEveryUnknownFieldIsNamedAndTheRestIsRead(t *testing.T) {
	d := decode.Decoder{Tolerant: true}
	got, err := d.Ticket([]byte(`{"note":{"a":1,"a":2}, "Data": [1, ""] ,
		"players":[{"x":null," MMR ":"9","id":"p","y":1}]}`))
	if err != nil || *got.Players[0].MMR != 9 || string(got.Data) != `[1,""]` || fmt.Sprint(d.Unknown) != "[note x y]" {
		t.Errorf("got %+v without %v, %v", got, d.Unknown, err)
	}
}

// FuzzBody wants a refusal with a code for any text, and never "not JSON" for JSON that the review has cut.
func FuzzBody(f *testing.F) {
	f.Add(`{"x":1, "for":"", "ROWS":[{"games":null,"id":7,"y":[]}],"until":null,"data":{"a":""}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range []*decode.Decoder{{}, {Tolerant: true}} {
			_, err := decode.Body[order](d, []byte(text))
			refusal, coded := errors.AsType[*domain.Error](err)
			switch valid := json.Valid([]byte(strings.TrimPrefix(text, "\ufeff"))); {
			case err == nil && !valid, err != nil && !coded,
				coded && valid && strings.HasPrefix(refusal.Message, "not JSON"):
				t.Fatalf("%q gave %v", text, err)
			}
		}
	})
}

func TestAGameHasAnyNumberOfTeams(t *testing.T) {
	d := decode.Decoder{Tolerant: true}
	g, err := d.Game([]byte(`{"teams":[["a"],["b","c"],["d"]],"ranks":[2,"1",2],"winner":null}`))
	if err != nil || fmt.Sprint(g.Result) != fmt.Sprint(domain.Result{Ranks: []int{2, 1, 2}}) {
		t.Errorf("got %+v, %v", g, err)
	}
	if _, err := d.Game([]byte(`{"teams":[["a"],["b"],["c"]],"ranks":[1,2]}`)); err == nil {
		t.Error("two ranks were taken for three teams")
	}
	if _, err := new(decode.Decoder).Result([]byte(`{"ranks":[1,2],"winner":null}`)); err == nil {
		t.Error("a draw was taken beside ranks")
	}
}

func BenchmarkArrival(b *testing.B) {
	line := []byte(`{"id":"t1","region":"EU","queued_at":"2026-01-01T00:00:00.5Z","players":[{"id":"p1","mmr":1512,"latency_ms":31,"primary_role":"mid","secondary_role":"top"}]}`)
	d, rules := decode.Decoder{Tolerant: true}, domain.DefaultRules()
	a, _ := d.Arrival(line)
	a.Queue = "ranked"
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			if _, err := d.Arrival(line); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("decode without the fast path", func(b *testing.B) {
		for b.Loop() {
			if _, err := decode.Body[domain.Arrival](&d, line); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("normalise", func(b *testing.B) {
		for b.Loop() {
			if _, err := rules.Normalise(a.TicketRequest); err != nil {
				b.Fatal(err)
			}
		}
	})
}
