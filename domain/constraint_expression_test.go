package domain_test

import (
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestAnExpressionOrAChoiceThatCannotWorkIsRefusedWithTheRules(t *testing.T) {
	const keys = "sides: [red, blue], roles: [tank, dps], exact_tags: [code], avoid: {tag: blocked}"
	for constraint, want := range map[string]string{
		`each: "player.tags.class == 'Medic'"`:                   `column 22 of the expression: "Medic" can never equal the tag class`,
		`each: "player.tags.class in ['scout', 'Medic']"`:        `write "medic"`,
		`each: "any(player.tags.maps, # startsWith 'De_')"`:      `write "de_"`,
		`check: "let c = map(players, .tags.class); 'A' in c"`:   `write "a"`,
		`check: "any(players, .role == 'Tank')"`:                 "is not one of the roles: tank, dps",
		`check: "any(teams, .name == 'green')"`:                  "is not one of the sides: red, blue",
		`pair: "b.id not in a.tags.blocked"`:                     "holds the ids to avoid",
		`pair: "a.mmr >"`:                                        "constraints[0].pair: line 1, column 7 of the expression",
		`each: "true", between: opponents`:                       "belongs to pair",
		`pair: "true", between: opponents, within: team`:         "no opponents within a team",
		`pair: "true", max: 3`:                                   "max: belongs to",
		`pair: "true", same: clan`:                               "needs exactly one of",
		`same: maps, choose: random`:                             "belongs to overlap",
		`overlap: maps, weights: {dust: 2}`:                      "needs choose: random",
		`overlap: maps, choose: random, weights: {dust: -1}`:     "is not from 0",
		`overlap: maps, choose: random, weights: {a: 1, A: 2}`:   "already",
		`each: "player.tags.code == 'aB' && player.id != 'Bob'"`: "",
		`each: "upper(player.tags.class) == 'MEDIC'"`:            "",
		`pair: "a.tags.motto contains 'go '", between: all`:      "",
	} {
		_, err := domain.ParseRules([]byte("queues: {q: {" + keys + ", constraints: [{" + constraint + "}]}}"))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", constraint, err, want)
		}
	}
}

func TestAnExpressionRefusesOnlyATicketThatCouldNeverPlay(t *testing.T) {
	const veteran = `each: "player.tags.level >= 30"`
	for _, tc := range []struct{ constraint, tags, want string }{
		{veteran, `{"Level": 30}`, ""},
		{veteran, `{"level": 29}`, `does not keep the constraint "each level"`},
		{veteran, `{"level": "high"}`, "fails for"},
		{veteran + ", until: 1m", `{"level": 29}`, ""},
		{veteran + ", cost: 3", `{"level": 29}`, ""},
		{veteran + ", within: red", `{"level": 29}`, ""},
		{veteran + ", within: team", `{"level": 29}`, "does not keep"},
		{`pair: "a.tags.x == b.tags.clan"`, `{"x": 1}`, "players[0].tags.clan: is missing"},
		{`check: "any(players, .tags.clan == 'a')"`, `{}`, "players[0].tags.clan: is missing"},
	} {
		rules, _ := queue(t, "team_size: 2, sides: [red, blue], constraints: [{"+tc.constraint+"}]")
		_, err := admit(rules, []byte(`{"region": "EU", "players": [{"id": "p", "latency_ms": 9, "tags": `+tc.tags+`}]}`))
		if (err == nil) != (tc.want == "") || err != nil && !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s with %s: got %v, want %q", tc.constraint, tc.tags, err, tc.want)
		}
	}
}
