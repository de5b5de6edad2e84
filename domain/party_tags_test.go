package domain_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestRulesSeeAPartysValueOfATag(t *testing.T) {
	for _, c := range []struct{ keys, first, second, want string }{
		{"party_tags: [{tag: X, by: mean}]", `{"x":1}`, `{"x":4}`, `{"x":2.5}`},
		{"party_tags: [{tag: x, by: mean}], tags: {x: 7}", `{"x":1}`, `{}`, `{"x":4}`},
		{"party_tags: [{tag: x, by: min}, {tag: x, by: max, as: top}]", `{"x":3}`, `{"x":2}`, `{"top":3,"x":2}`},
		{"party_tags: [{tag: x, by: union}]", `{"x":["b","a"]}`, `{"x":["A","c"]}`, `{"x":["b","a","c"]}`},
		{"party_tags: [{tag: x, by: union}], exact_tags: [x]", `{"x":"a"}`, `{"x":"A"}`, `{"x":["a","A"]}`},
		{"party_tags: [{tag: x, by: intersection}]", `{"x":["b","b","a"]}`, `{"x":["A","c"]}`, `{"x":["a"]}`},
		{"party_tags: [{tag: x, by: mean}]", `{"x":1}`, `{"x":"high"}`, `{"x":1}`},
		{"party_tags: [{tag: x, by: max, as: top}]", `{"top":99}`, `{"x":1}`, `{}`},
	} {
		_, q := queue(t, c.keys)
		var ticket domain.TicketRequest
		players := `{"players":[{"tags":` + c.first + `},{"tags":` + c.second + `}]}`
		if err := json.Unmarshal([]byte(players), &ticket); err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(q.ResolvedPlayer(&ticket, 0).Tags); string(got) != c.want {
			t.Errorf("%s of %s: the rules see %s, want %s", c.keys, players, got, c.want)
		}
		if got, _ := json.Marshal(q.SeatTags(&ticket, 0)); string(got) != c.first {
			t.Errorf("%s of %s: the seat has %s", c.keys, players, got)
		}
	}
}

func TestAPartyTagThatMakesNoSenseIsRefused(t *testing.T) {
	for keys, want := range map[string]string{
		"party_tags: [{tag: x}]":                                    "party_tags[0].by",
		"party_tags: [{tag: x, by: sum}]":                           "party_tags[0].by",
		"party_tags: [{by: min}]":                                   "party_tags[0].tag",
		"party_tags: [{tag: x, by: min}, {tag: X, by: max}]":        "another name with as",
		"party_tags: [{tag: x, by: union, as: y}], avoid: {tag: x}": "ids to avoid",
		"party_tags: [{tag: x, by: union, as: y}], exact_tags: [x]": "exact_tags needs both",
		"party_tags: [{tag: x, by: min}], search: classic":          "needs search: credit",
	} {
		_, err := domain.ParseRules([]byte("queues: {q: {" + keys + "}}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}
