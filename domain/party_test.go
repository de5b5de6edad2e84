package domain_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

// body returns a ticket's JSON from each player's fields. Those without pings get a latency.
func body(ticket string, players ...string) []byte {
	for i, fields := range players {
		if !strings.Contains(fields, "pings") && fields != "-" {
			fields += `,"latency_ms":30`
		}
		players[i] = strings.ReplaceAll(fmt.Sprintf(`{"id":"p%d",%s}`, i, fields), ",,", ",")
		players[i] = strings.ReplaceAll(players[i], ",-}", "}")
	}
	return fmt.Appendf(nil, `{%s"region":"eu","players":[%s]}`, ticket, strings.Join(players, ","))
}

func admit(rules domain.Rules, text []byte) (domain.TicketRequest, error) {
	request, err := new(decode.Decoder).Ticket(text)
	if err != nil {
		return request, err
	}
	return rules.Normalise(request)
}

const (
	noFill = "roles: [tank, tank, dps], max_party: 3, autofill: false"
	sited  = "team_size: 2, sites: [iad, FRA], max_ping: {steps: {0s: 50, 1m: 100}}"
	trio   = "team_size: 3, max_party: 3"
	hunt   = "sides: [{name: h, roles: [h, h]}, {name: m, roles: [m]}], autofill: false"
)

var admissions = []struct {
	keys   string
	ticket []byte
	want   string // the refusal's start, or nothing
}{
	{noFill, body("", `"roles":["tank"]`, `"roles":["tank"]`, `"primary_role":"tank"`), "players: can never be seated"},
	{noFill, body("", `"roles":["tank","dps"]`, `"roles":["dps"]`, `"roles":["Tank"]`), ""},
	{noFill, body("", `"primary_role":"tank","secondary_role":"fill"`, `"roles":["tank"]`, `"roles":["tank"]`), ""},
	{"roles: [tank, dps]", body("", `"roles":["tank"]`, `"roles":["tank"]`), ""},
	{hunt, body("", `"roles":["h"]`, `"roles":["m"]`), "players: can never be seated"},
	{noFill, body("", `"roles":["tank"],"primary_role":"dps"`), "players[0].roles: stands in place of primary_role"},
	{noFill, body("", `"roles":["tnak"]`), `players[0].roles: "tnak" is not one of tank, dps`},
	{noFill, body("", `"roles":["tank","dps"],"role_mmr":{"tank":1}`), "players[0].role_mmr: lacks dps"},
	{noFill + ", rating_by_role: true", body("", `"roles":["tank","dps"],"role_mmr":{"tank":1}`), ""},
	{noFill, body("", `"roles":["tank"],"role_mmr":{"tank":5001}`), "players[0].role_mmr.tank: 5001 is not from"},
	{noFill, body("", `"roles":["tank"],"role_mmr":{"tank":1,"TANK":2}`), "players[0].role_mmr.tank: is given twice"},
	{noFill, body("", `"roles":["tank"],"mmr":7,"role_mmr":{"tank":1}`), ""},
	{"search: classic", body("", `"roles":["top"]`), "players[0].roles: cannot be honoured by search: classic"},
	{"search: classic", body(`"avoid":["x"],`, `"primary_role":"top"`), "avoid: cannot be honoured"},
	{trio + ", max_party_spread: 100", body("", `"mmr":1000`, `"mmr":1101`), "players: their MMR runs from 1000 to 1101"},
	{trio + ", max_party_spread: 100", body("", `"mmr":1000`, `"mmr":1100`, ""), ""},

	{trio, body("", "-"), "players[0].latency_ms: is missing"},
	{trio, body("", `"pings":{"iad":1}`), "players[0].pings: this queue has no sites"},
	{sited, body("", "-"), "players[0].pings: is missing"},
	{sited, body("", `"pings":{}`), "players[0].pings: is missing"},
	{sited, body("", `"pings":{"iad":-1}`), "players[0].pings.iad: -1 is not"},
	{sited, body("", `"pings":{"iad":"fast"}`), "players[0].pings.iad: needs a number"},
	{sited, body("", `"pings":{"iad":null}`), "players[0].pings.iad: needs a number"},
	{sited, body("", `"pings":{"iad":1,"iad":2}`), "players[0].pings.iad: is given twice"},
	{sited, body("", `"pings":{"iad":1,"IAD":2}`), "players[0].pings.iad: is given twice"},
	{sited, body("", `"pings":{"syd":1}`), "players[0].pings: has none of this queue's sites"},
	{sited, body("", `"pings":{"`+strings.ReplaceAll(names("s", 65), ", ", `":1,"`)+`":1}`), "players[0].pings: there are 65"},
	{sited, body("", `"pings":{"iad":101}`), "players[0].pings: no site can ever open"},
	{sited, body("", `"pings":{"iad":1}`, `"pings":{"fra":1}`), "players[1].pings: no site can ever open"},
	{sited, body("", `"pings":{"iad":1,"fra":100}`, `"pings":{"fra":1,"iad":4000,"syd":2}`), ""},

	{trio, body("", `"tags":{"a":true}`), "players[0].tags.a: needs a string, a list of strings or a number"},
	{trio, body("", `"tags":{"a":["x",1]}`), "players[0].tags.a[1]: needs a string"},
	{trio, body("", `"tags":{"a":"x"," A":"y"}`), "players[0].tags.a: is given twice"},
	{trio, body("", `"tags":{"a":" "}`), "players[0].tags.a: a value is missing"},
	{trio, body(`"tags":{"`+strings.ReplaceAll(names("t", 17), ", ", `":1,"`)+`":1},`, ""), "tags: there are 17"},
	{trio, body("", `"tags":{"a":[`+strings.Repeat(`"x",`, 100)+`"x"]}`), "players[0].tags.a: there are 101"},
	{trio, body("", `"avoid":[`+strings.Repeat(`"x",`, 100)+`"x"]`), "players[0].avoid: there are 101"},
	{trio, body("", `"requires":{"a":[]}`), "players[0].requires.a: lists no value"},
	{trio, body(`"requires":{"os":["IOS"]},`, `"tags":{"os":"ios"}`, `"tags":{"os":"pc"}`), `players[0].requires.os: binds everyone in the match, and "p1"`},
	{trio + ", tags: {OS: ios}", body(`"requires":{"os":["IOS "]},`, "", `"tags":{"os":["pc","ios"]}`), ""},
	{trio, body("", "", `"avoid":["p0"]`), `players[1].avoid: names "p0"`},
	{trio + ", avoid: {tag: Blocked}", body("", `"tags":{"blocked":["p1"]}`, ""), `players[0].avoid: names "p1"`},
	{trio + ", avoid: {until: 5s}", body("", `"avoid":["p1"]`, ""), ""},
	{trio + ", constraints: [{same: v, cost: 1}]", body("", ""), `players[0].tags.v: is missing; the constraint "same v" needs it`},
	{trio + ", constraints: [{same: v}]", body("", `"tags":{"v":["1"]}`), "players[0].tags.v: the constraint \"same v\" needs a string or a number"},
	{trio + ", constraints: [{level: v, max: 1}]", body("", `"tags":{"v":"1"}`), "players[0].tags.v: the constraint \"level v\" needs a number"},
	{trio + ", constraints: [{same: v}]", body(`"tags":{"v":"a"},`, "", `"tags":{"v":"b"}`), `players: this ticket by itself breaks the constraint "same v"`},
	{trio + ", constraints: [{same: v}]", body(`"tags":{"v":"a"},`, "", `"tags":{"V":" A"}`), ""},
	{trio + ", constraints: [{same: v}]", body("", `"tags":{"v":0}`, `"tags":{"v":-0.0}`), ""},
	{trio + ", constraints: [{same: v, until: 1m}]", body(`"tags":{"v":"a"},`, "", `"tags":{"v":"b"}`), ""},
	{trio + ", constraints: [{distinct: v, within: team}]", body(`"tags":{"v":1},`, "", ""), "players: this ticket by itself breaks"},
	{trio + ", constraints: [{overlap: v}]", body("", `"tags":{"v":["a","b"]}`, `"tags":{"v":["b","c"]}`, `"tags":{"v":["c","a"]}`), "players: this ticket"},
	{trio + ", constraints: [{overlap: v, min: 2}]", body("", `"tags":{"v":["a","A"]}`), "players: this ticket"},
	{trio + ", constraints: [{overlap: v, min: {steps: {0s: 2, 9s: 0}}}]", body("", `"tags":{"v":[]}`), ""},
	{trio + ", constraints: [{near: v, max: {start: 1, per_second: 1, max: 5}}]", body("", `"tags":{"v":1}`, `"tags":{"v":6}`), ""},
	{trio + ", constraints: [{near: v, max: 5}]", body("", `"tags":{"v":1}`, `"tags":{"v":6.5}`), "players: this ticket"},
	{trio + ", constraints: [{count: v, is: m, max: 1}]", body(`"tags":{"v":["M"]},`, "", ""), "players: this ticket"},
	{trio + ", constraints: [{count: v, is: m, min: 2, within: team}]", body(`"tags":{"v":"x"},`, "", ""), "players: this ticket"},
	{trio + ", constraints: [{count: v, is: m, min: 2}]", body(`"tags":{"v":"x"},`, "", ""), ""},
	{trio + ", sides: [a, b], constraints: [{distinct: v, within: a}]", body(`"tags":{"v":1},`, "", ""), ""},
	{hunt + ", constraints: [{distinct: v, within: h}]", body("", `"roles":["m"]`), ""},
	{hunt + ", constraints: [{distinct: v, within: h}]", body("", `"roles":["m","h"]`), "players[0].tags.v: is missing"},

	{trio, body(`"id":"..",`, ""), `id: ".." cannot be an id`},
	{trio, []byte(`{"region":"eu","players":[{"id":"/","latency_ms":1}]}`), `players[0].id: "/" cannot be an id`},
	{trio, body("", `"name":"\ud83d"`), `players[0].name: "\ud83d" has half of a character`},
	{trio, body("", `"name":"\ud83d\ude00 \\ud800"`), ""},
	{trio, body(`"data":`+nested(domain.MaxDataDepth)+",", `"data":"`+nested(999)+`"`), ""},
	{trio, body("", `"data":`+nested(domain.MaxDataDepth+1)), "players[0].data: nests deeper than the limit of 256"},
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestATicketThatCouldNeverMatchIsRefusedWithItsField(t *testing.T) {
	for _, c := range admissions {
		rules, _ := queue(t, c.keys)
		_, err := admit(rules, c.ticket)
		if c.want == "" && err != nil || c.want != "" && (!errors.Is(err, domain.ErrInvalid) || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%s\n%.200s\n got %v\nwant %s", c.keys, c.ticket, err, c.want)
		}
	}
}

// FuzzTicket wants any body to be refused with a code, or to be admitted as a ticket that stays as it is.
func FuzzTicket(f *testing.F) {
	var rules []domain.Rules
	for i, c := range admissions {
		r, _ := queue(f, c.keys)
		rules = append(rules, r)
		f.Add(uint8(i), c.ticket)
	}
	f.Fuzz(func(t *testing.T, which uint8, text []byte) {
		r := rules[int(which)%len(rules)]
		given, err := (&decode.Decoder{Tolerant: which > 127}).Ticket(text)
		untouched, first := given.Clone(), given
		if err == nil {
			first, err = r.Normalise(given)
		}
		if !reflect.DeepEqual(given, untouched) {
			t.Fatalf("the caller's request became %+v", given)
		}
		if errors.Is(err, domain.ErrInvalid) || errors.Is(err, domain.ErrTooLarge) {
			return
		} else if err != nil {
			t.Fatalf("no code: %v", err)
		}
		if second, err := r.Normalise(first); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("%+v became %+v, %v", first, second, err)
		}
		written, err := json.Marshal(first)
		var stored domain.TicketRequest
		if err := errors.Join(err, json.Unmarshal(written, &stored)); err != nil {
			t.Fatal(err)
		}
		stored, err = r.Normalise(stored)
		if again, _ := json.Marshal(stored); err != nil || string(again) != string(written) {
			t.Fatalf("%s came back as %s, %v", written, again, err)
		}
	})
}

func TestAnAdmittedTicketIsInTheRulesTerms(t *testing.T) {
	rules, q := queue(t, "roles: [tank, dps, sup], sites: [iad, FRA], tags: {OS: pc, v: 1}, avoid: {tag: blocked}")
	got, err := admit(rules, []byte(`{"tags":{"V":2},"avoid":["x"],"data":"\u0001\ud800<","players":[{"id":"p","pings":{"fra":40,"IAD":25,"syd":1},
		"roles":["Support","tank","tank"],"role_mmr":{"TANK":2000,"sup":1200},"tags":{" Hero":" Ox ","blocked":["Y"]}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	resolved, _ := json.Marshal(q.ResolvedPlayer(&got, 0))
	want := `{"id":"p","mmr":1600,"role_mmr":{"sup":1200,"tank":2000},"latency_ms":25,"pings":{"FRA":40,"iad":25},"roles":["sup","tank"],` +
		`"tags":{"hero":"Ox","os":"pc","v":2},"avoid":["x","Y"]}`
	if string(resolved) != want || got.Region != "GLOBAL" || string(got.Data) != `"\u0001\ud800<"` {
		t.Errorf("got %s in %s, with %s", resolved, got.Region, got.Data)
	}
	if shown, _ := json.Marshal(q.WithoutAvoids(got)); strings.Contains(string(shown), `"x"`) || strings.Contains(string(shown), `"Y"`) || got.Players[0].Tags["blocked"].Values == nil {
		t.Errorf("shown as %s", shown)
	}
}

func TestStoredRatingsFillWhatAPlayerLeftOut(t *testing.T) {
	_, q := queue(t, "roles: [tank, dps, sup], rating_by_role: true")
	p := domain.Player{Roles: []string{"tank", "dps"}, RoleMMR: map[string]float64{"tank": 2000}}
	q.FillMMR(&p, func(role string) float64 { return map[string]float64{"tank": 1, "dps": 1000, "sup": 700}[role] })
	if *p.MMR != 1500 || p.MMRAs("tank") != 2000 || p.MMRAs("sup") != 700 {
		t.Errorf("got %v, %v", *p.MMR, p.RoleMMR)
	}
}

func TestATicketOfAnEarlierReleaseStillFits(t *testing.T) {
	rules, q := queue(t, trio)
	old := domain.TicketRequest{ID: "..", Region: "EU", Players: []domain.Player{{ID: "/"}}, Data: []byte(nested(290))}
	if _, err := rules.Normalise(old); err == nil {
		t.Error("it was admitted as a new one")
	}
	if _, err := q.Renormalise(old); err != nil {
		t.Error(err)
	}
}
