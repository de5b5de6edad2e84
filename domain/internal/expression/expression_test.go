package expression

import (
	"fmt"
	"strings"
	"testing"
)

// lineup is two teams of three, in which the levels run from 1 to 6.
func lineup(p *Program) (seats []Seat) {
	for i := range 6 {
		tags := map[string]any{"level": float64(i + 1), "clan": []string{"a", "b"}[i/3], "maps": []string{"dust", fmt.Sprint("m", i)}}
		player := Player{ID: fmt.Sprint("p", i), Ticket: fmt.Sprint("t", i/2), MMR: 1500 + 10*float64(i), PartySize: 2}
		view := p.View(player, func(name string) any { return tags[name] })
		seats = append(seats, Seat{View: &view, Role: []string{"tank", "dps", "dps"}[i%3], LatencyMS: 30, Team: i / 3})
	}
	return seats
}

var teamNames = []string{"red", "blue"}

func verdictOf(t testing.TB, source string) Verdict {
	t.Helper()
	p, err := compile(Check, source, strings.ToLower)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return p.NewRunner().Check(lineup(p), Everyone, teamNames)
}

var breaches = map[string]float32{
	`any(players, .role == 'tank' || .tags.Clan == 'x')`:                         0,
	`all(teams, len(uniq(map(.players, .tags.clan))) == 1)`:                      0,
	`teams[1].name == 'blue' && mean(map(teams[1].players, .mmr)) == 1540`:       0,
	`count(players, .tags.level % 2 == 0) == 3`:                                  0,
	`all(players, let p = #; count(players, # == p) == 1)`:                       0,
	`all(flatten(map(teams, .players)), 'dust' in .tags['maps'])`:                0,
	`keys(groupBy(players, .ticket)) == ['t0', 't1', 't2']`:                      0,
	`all(values(groupBy(players, .ticket)), len(#) == #[0].party_size)`:          0,
	`all(players, .id matches '^p[0-9]$' && .latency_ms in 1..50)`:               0,
	`{'a': 1, 'b': 2}[teams[0].players[0].tags.clan] == 1`:                       0,
	`reduce(players, #acc + .tags.level, 0) == 21`:                               0,
	`find(players, .tags.level > 9)?.tags.level ?? true`:                         0,
	`all(players, .tags.clan == 'a')`:                                            3,
	`none(players, .role == 'dps') && !any(players, .role == 'tank')`:            6,
	`count(players, .role == 'tank') >= 6 || count(players, .role == 'dps') < 3`: 2,
	`let clans = uniq(map(players, .tags.clan)); len(clans) == len(players)`:     4,
	`false`: 1,
}

func TestACheckSaysHowFarItIsFromTrue(t *testing.T) {
	for source, want := range breaches {
		if v := verdictOf(t, source); v.Breach != want || v.Err != nil {
			t.Errorf("%s: got %+v, want %v", source, v, want)
		}
	}
}

func TestATagOfOneStringIsAListOfOneWhereAListIsWanted(t *testing.T) {
	for source, want := range map[string]bool{
		`'a' in teams[0].players[0].tags.clan`:                         true,
		`all(players, 'c' not in .tags.clan)`:                          true,
		`all(players, any(.tags.clan, # in ['a', 'b']))`:               true,
		`all(players, none(.tags.clan, # == 'b'))`:                     false,
		`all(players, first(.tags.clan) == .tags.clan)`:                true,
		`all(players, len(uniq(concat(.tags.maps, .tags.clan))) == 3)`: true,
	} {
		if v := verdictOf(t, source); v.Err != nil || (v.Breach == 0) != want {
			t.Errorf("%s: got %+v, want %v", source, v, want)
		}
	}
}

// doubling makes variables of which each holds the last twice.
func doubling(first, twice string) string {
	text := "let v0 = " + first + "; "
	for i := range 60 {
		text += fmt.Sprintf("let v%d = %s; ", i+1, strings.ReplaceAll(twice, "V", fmt.Sprint("v", i)))
	}
	return text
}

var costly = []string{
	`len(1..1000000000) > 0`,
	`let l = 1..300; all(l, all(l, all(l, all(l, true))))`,
	strings.Repeat("all(players, ", 40) + "true" + strings.Repeat(")", 40),
	`let l = 1..5000; all(l, # in l)`,
	`len(uniq(1..20000)) > 0`,
	`let l = 1..2000; all(l, sum(l) > 0)`,
	`len(reduce(1..100, [#acc, #acc], 0)) == 1`,
	`len(reduce(1..100, let sofar = #acc; map(players, sofar), 0)) == 1`,
	doubling("[1]", "[V, V]") + "v60 == v60",
	doubling("[1]", "{a: V, b: V}") + "len(v60) > 0",
	doubling("[1]", "concat(V, V)") + "len(v60) > 0",
	doubling("'ab'", "V + V") + "len(v60) > 0",
	doubling("players", "map(players, V)") + "len(flatten(v60)) > 0",
}

func TestACostlyRunIsStoppedAndCountsAsFalse(t *testing.T) {
	for _, source := range costly {
		if v := verdictOf(t, source); v.Breach != 1 || v.Err == nil || !strings.Contains(v.Err.Error(), "budget") {
			t.Errorf("%.80s: got %+v", source, v)
		}
	}
}

func TestAWrongExpressionIsRefusedWithItsPlace(t *testing.T) {
	for source, want := range map[string]string{
		"a.mmr > 1 &&\n  b.mrr > 1":            `line 2, column 5 of the expression: there is no field "mrr"`,
		"a.mmr >":                              "line 1, column 7",
		"a.mmr + b.mmr":                        "must give true or false",
		"a.mmr > 'high'":                       "mismatched types",
		"player.mmr > 1":                       "unknown name player",
		"a.role == 'tank'":                     "has no field role",
		"now().Year() > 2000":                  "only a function can be called",
		"now() != nil":                         "no function now",
		"date('2020-01-01') != nil":            "no function date",
		"len(repeat('a', 99)) > 0":             "no function repeat",
		"string(a) == ''":                      "no function string",
		"$env['the meter'] != nil":             "unknown name $env",
		"len(a.tags) > 0":                      "tags must be followed by the name of one",
		"a.tags[b.id] == 1":                    "tags must be followed by the name of one",
		"a.id matches b.id":                    "needs a pattern in quotes",
		"a.id matches '(ab){900}'":             "too large",
		strings.Repeat("!", MaxDepth) + "true": "nested more than 200 deep",
		strings.Repeat(" ", MaxBytes) + "true": "the limit is 4096",
	} {
		if _, err := Compile(Pair, source, strings.ToLower); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", source, err, want)
		}
	}
}

// No text panics or passes its budget, and a verdict hangs neither on the order of seats nor on what was asked before.
func FuzzExpression(f *testing.F) {
	for source := range breaches {
		f.Add(source)
	}
	for _, source := range costly {
		f.Add(source)
	}
	f.Add("a.tags.clan != b.tags.clan || abs(a.mmr - b.mmr) < 20")
	f.Add("player.tags.level >= 3 and player.id[0:1] != lower('X')")
	f.Fuzz(func(t *testing.T, source string) {
		for _, kind := range []Kind{Each, Pair, Check} {
			p, err := compile(kind, source, strings.ToLower)
			if err != nil {
				continue
			}
			ask := func(r *Runner, seats []Seat) Verdict {
				switch kind {
				case Each:
					return r.Each(seats[3].View)
				case Pair:
					return *r.Pair(seats[0].View, seats[5].View)
				}
				return r.Check(seats, Everyone, teamNames)
			}
			seats, used := lineup(p), p.NewRunner()
			first := ask(p.NewRunner(), seats)
			ask(used, append(lineup(p)[1:], seats[1]))
			seats[0], seats[5] = seats[5], seats[0]
			second := ask(used, seats)
			const mostSteps = 2 * (checkBudget + 36*checkBudgetPerPair + failureSteps)
			if first.Breach != second.Breach || first.Steps != second.Steps || first.Steps > mostSteps {
				t.Errorf("%s gave %+v, and then %+v", kind, first, second)
			}
		}
	})
}
