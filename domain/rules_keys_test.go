package domain_test

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

const everyKey = `queues:
  a:
    open: false
    sides: [{name: Hunters, roles: [x, X, y], count: 2, min_team_size: 2}, {name: monster, team_size: 1}]
    min_teams: {steps: {1m: 2, 0s: 3}}
    min_players: 3
    max_size_gap: 2
    sites: [iad, FRA]
    max_ping: {max: 200}
    max_team_gap: {start: 20, per_second: 1}
    max_party_spread: 0
    tags: {Platform: pc, level: 3, version: "1.10", modes: []}
    constraints: [{same: version}, {count: c, is: 1, max: 1, within: hunters}, {count: c, is: b, min: 1, until: 5s}, {near: level, max: 2, cost: 1}]
    avoid: {within: Team, tag: blocked}
    rematch: {last: 2, max_shared: 2}
    backfill: {auto: 1m}
    cooldown: {ladder: [1m, 5m]}
  b: {team_size: 1, sides: [white, black], sites: ["*"], relax_by: newest}
`

// queue returns rules with one queue, q, whose keys are given as they would stand between braces.
func queue(t testing.TB, keys string) (domain.Rules, *domain.Queue) {
	t.Helper()
	rules, err := domain.ParseRules([]byte("queues: {q: {" + keys + "}}"))
	if err != nil {
		t.Fatalf("%s: %v", keys, err)
	}
	return rules, rules.Queues["q"]
}

func TestASchedulesThreeForms(t *testing.T) {
	for text, want := range map[string][6]float64{ // after 0, 14.9, 15 and 600 s; then Final and SettledAfterS
		"50":                                   {50, 50, 50, 50, 50, 0},
		"{start: 20, per_second: 2, max: 100}": {20, 49.8, 50, 100, 100, 40},
		"{start: 20}":                          {20, 20, 20, 20, 20, 0},
		"{per_second: 1}":                      {0, 14.9, 15, 600, 1e9, 1e9},
		"{steps: {1m: 100, 0s: 20, 15s: 50}}":  {20, 20, 50, 100, 100, 60},
	} {
		_, q := queue(t, "max_team_gap: "+text)
		s := q.MaxTeamGap
		if got := [6]float64{s.After(0), s.After(14.9), s.After(15), s.After(600), s.Final(), s.SettledAfterS()}; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	_, q := queue(t, "mmr_window: {steps: {0s: 1, 1m: 2}}")
	if q.MMRWindow != domain.Stepped(domain.Step{At: time.Minute, Value: 2}, domain.Step{Value: 1}) {
		t.Error("schedules of the same steps are not ==")
	}
}

func TestEveryWayOfWritingAShapeGivesItsTeams(t *testing.T) {
	for keys, want := range map[string]string{
		"":                                    ":5:5 :5:5",
		"teams: 3, team_size: 2":              ":2:2 :2:2 :2:2",
		"team_size: 1, sides: [white, black]": "white:1:1 black:1:1",
		"roles: [a, b], sides: [x, y, z]":     "x:2:2 y:2:2 z:2:2",
		"team_size: 3, sides: [x, {name: y, team_size: 1}], min_team_size: 2":                 "x:3:2 y:1:1",
		"sides: [{name: m, roles: [m]}, {name: h, team_size: 4, count: 2, min_team_size: 3}]": "m:1:1 h:4:3 h:4:3",
	} {
		_, q := queue(t, keys)
		var teams []string
		for _, team := range q.Shape() {
			least := float64(team.Seats)
			if team.MinSize != nil {
				least = team.MinSize.Final()
			}
			teams = append(teams, fmt.Sprintf("%s:%d:%v", team.Name, team.Seats, least))
		}
		if got := strings.Join(teams, " "); got != want || q.Teams != len(teams) {
			t.Errorf("%s: got %d teams, %s", keys, q.Teams, got)
		}
	}
}

func TestRulesThatCannotHoldAreRefused(t *testing.T) {
	for _, c := range [][2]string{
		{"max_team_gap: {steps: {0s: 50, 9s: 20}}", "max_team_gap.steps: falls from 50 to 20 at 9s"},
		{"mmr_window: {steps: {0s: 50, 9s: 20}}", "may only loosen"},
		{"max_team_gap: {steps: {5s: 50}}", "it must be at 0s"},
		{"max_team_gap: {steps: {0s: 1, 60s: 2, 1m: 3}}", "was given already"},
		{"max_team_gap: {steps: {0s: 1, 15: 2}}", "is not a duration"},
		{"max_team_gap: {steps: {0s: }}", "needs a value"},
		{"max_team_gap: {steps: {}}", "has 0 steps"},
		{"max_team_gap: {start: 1, steps: {0s: 1}}", "give either"},
		{"max_team_gap: {start: 100, per_second: 1, max: 20}", "above its max"},
		{"max_team_gap: {start: 100, per_second: -1}", "per_second: -1 is not from 0"},
		{"max_team_gap: {max: 100}", "needs a number"},
		{"max_lane_gap: -1", "max_lane_gap.start: -1 is not from 0"},
		{"max_party_spread: -1", "-1 is not from 0"},
		{"relax_by: middle", "is not one of oldest, newest"},
		{"min_teams: {steps: {0s: 1, 9s: 2}}", "a minimum falls"},
		{"min_teams: {start: 1, per_second: 1, max: 2}", "may only fall, by steps"},
		{"min_teams: 3", "min_teams: 3 is not a whole number from 1 to 2"},
		{"min_team_size: 0", "0 is not a whole number from 1 to 5"},
		{"min_team_size: 2.5", "2.5 is not a whole number"},
		{"min_players: 4", "needs min_teams or min_team_size"},
		{"max_size_gap: 0", "needs min_teams or min_team_size"},
		{"min_teams: 1, min_players: 11", "from 1 to 10"},
		{"teams: 41", "41 teams have 205 seats in all"},
		{"team_size: 20, max_party: 17", "17 is not from 1 to 16"},
		{"roles: [a, b, c, d, e, f, g, h, i]", "9 names of roles"},
		{"sides: [{name: a, roles: [a, b, c, d, e, f, g, h]}, {name: b, team_size: 1}]", "the limit is 7"},
		{"teams: 3, sides: [a, b]", "teams: 3 disagrees with the 2 teams of sides"},
		{"sides: [a, A]", "are the same name"},
		{"sides: [{team_size: 2}]", "sides[0].name: is missing"},
		{"sides: [{name: a, count: 0}]", "count: 0 is not from 1"},
		{"sides: [{name: a, team_size: 0}]", "team_size: 0 is not from 1"},
		{"sides: [{name: a, roles: []}]", "has no seats"},
		{"sides: [{name: a, team_size: 101, count: 2}]", "202 seats"},
		{"sides: [{name: a, team_size: 2, min_team_size: 3}]", "sides[0].min_team_size: 3 is not"},
		{"team_size: 3, sides: [{name: a, team_size: 2}]", "team_size: is not used"},
		{"sides: [{name: a, team_size: 5, min_team_size: 4}, {name: b, team_size: 1}], max_size_gap: 2", "no match of these sides"},
		{"team_size: 2, rating_by_role: true", "needs a queue with roles"},
		{"sites: [iad, IAD]", "are the same name"},
		{"sites: [iad, '*']", "stands alone"},
		{"sites: [" + names("s", 65) + "]", "sites: there are 65; the limit is 64"},
		{"tags: {a: {b: c}}", "tags.a: needs a string, a list of strings or a number"},
		{"tags: {a: }", "needs a value"},
		{"tags: {a: x}, constraints: [{near: a, max: 1}]", `tags.a: the constraint "near a" needs a number`},
		{"constraints: [" + strings.Repeat("{same: a}, ", 33) + "]", "there are 33; the limit is 32"},
		{"constraints: [{same: a, distinct: b}]", "constraints[0]: needs exactly one of"},
		{"constraints: [{within: team}]", "needs exactly one of"},
		{"constraints: [{same: a, max: 1}]", "max: belongs to count, near and level"},
		{"constraints: [{near: a}]", "max: is missing"},
		{"constraints: [{count: a, max: 1}]", "is: is missing"},
		{"constraints: [{count: a, is: b}]", "needs min, max or both"},
		{"constraints: [{count: a, is: b, min: 6, within: team}]", "6 is more than the 5 seats"},
		{"constraints: [{count: a, is: b, min: 3, max: 2}]", "above the max"},
		{"constraints: [{count: a, is: b, min: 2, within: team}, {count: a, is: B, max: 3}]", "at least 4 and at most 3"},
		{"sides: [{name: a, team_size: 4}, {name: b, team_size: 1}], constraints: [{count: a, is: b, min: 2, within: team}]", "a team of 1 would need"},
		{"constraints: [{same: a, within: red}]", `"red" is not one of match, team`},
		{"constraints: [{level: a, max: 1, within: team}]", "cannot hold within one"},
		{"teams: 1, constraints: [{level: a, max: 1}]", "there is only one"},
		{"constraints: [{same: a}, {distinct: A, within: team}]", `contradicts "same a"`},
		{"constraints: [{overlap: a}, {near: a, max: 1}]", "both a list and a number"},
		{"constraints: [{name: n, same: a}, {name: N, same: b}]", "give each a name of its own"},
		{"constraints: [{same: a, cost: -1}]", "cost: -1 is not from 0"},
		{"avoid: {tag: a}, constraints: [{overlap: a}]", "holds the ids to avoid"},
		{"avoid: {within: side}", "is not one of match, team"},
		{"rematch: {until: 5s}", "needs last"},
		{"cooldown: {ladder: []}", "has 0 steps"},
	} {
		_, err := domain.ParseRules([]byte("queues:\n  q: {" + c[0] + "}"))
		if !errors.Is(err, domain.ErrInvalid) || !strings.HasPrefix(err.Error(), "line 2: queues.q") || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s:\n got %v\nwant %s", c[0], err, c[1])
		}
	}
	_, err := domain.ParseRules([]byte("queues:\n q:\n  constraints:\n   - {same: a}\n   - near: b\n     max: -1\n   - {count: c}"))
	if want := "line 6: queues.q.constraints[1].max"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func names(prefix string, n int) string {
	all := make([]string, n)
	for i := range all {
		all[i] = fmt.Sprint(prefix, i)
	}
	return strings.Join(all, ", ")
}

func TestTheBaselinesRefuseWhatTheyCannotHonour(t *testing.T) {
	for _, key := range []string{
		"sides: [a, b]", "sites: [a]", "min_teams: 1", "min_team_size: 1", "max_team_gap: 1", "max_lane_gap: 1", "max_party_difference: 0",
		"relax_by: newest", "constraints: [{same: a}]", "rematch: {last: 1}", "avoid: {within: team}", "rating_by_role: true",
		"backfill: {auto: 1s}", "teams: 3", "team_size: 9",
	} {
		queue(t, key)
		name, _, _ := strings.Cut(key, ":")
		_, err := domain.ParseRules([]byte("queues: {q: {search: classic, " + key + "}}"))
		if err == nil || !strings.Contains(err.Error(), "queues.q."+name+": ") || !strings.Contains(err.Error(), "classic") {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestLikeConstraintsGetLabelsOfTheirOwn(t *testing.T) {
	_, q := queue(t, "constraints: [{count: Class, is: a, max: 1}, {count: class, is: b, max: 1}]")
	if a, b := q.Constraints[0].Label(), q.Constraints[1].Label(); a != "count class" || b != "count class 2" {
		t.Errorf("got %q and %q", a, b)
	}
}

func TestACloneOfRulesSharesNothing(t *testing.T) {
	rules, _ := domain.ParseRules([]byte(everyKey))
	again, _ := domain.ParseRules([]byte(everyKey))
	clone := rules.Clone()
	if len(rules.Queues) != 2 || !reflect.DeepEqual(clone, rules) {
		t.Fatalf("got %+v", clone)
	}
	q := clone.Queues["a"]
	q.Sides[0].Roles[0], q.Constraints[1].Max.Max, *q.Tags["level"].Number, *q.Open, (*q.Cooldown.Ladder)[0] = "z", 9, 9, true, 9
	if !reflect.DeepEqual(rules, again) {
		t.Error("a change to the clone reached the original")
	}
}

func TestMergesAreShallowAndWarnWhereThatMatters(t *testing.T) {
	rules, warnings, err := domain.ReadRules([]byte(`%YAML 1.2
---
queues:
  a: &a {mmr_window: {start: 10, max: 500}, elo: {k: 10}, tick: 2s}
  b: &b {tick: 3s, timeout: 1m}
  c:
    <<: [*a, *b]
    mmr_window: {max: 300}
    elo: {k: 20}
    max_ping: 80
`))
	if err != nil {
		t.Fatal(err)
	}
	if c := rules.Queues["c"]; c.MMRWindow != (domain.Window{Start: 50, PerSecond: 5, Max: 300}) || c.Tick != 2*time.Second || c.Timeout != time.Minute {
		t.Errorf("got %+v", c)
	}
	if len(warnings) != 2 || !strings.HasPrefix(warnings[0], "line 8: queues.c.mmr_window: replaces the whole value that << merges in from line 4") ||
		warnings[1] != "line 10: queues.c.max_ping: has no effect without sites" {
		t.Errorf("got warnings %q", warnings)
	}
}

// Allocation stands in for time, which a loaded machine would make uneven.
func TestNoRulesFileUnderTheLimitIsCostly(t *testing.T) {
	merges := "queues:\n m0: &m0 {tick: 1s}\n"
	for i := 1; i < 16; i++ {
		merges += fmt.Sprintf(" m%d: &m%d {<<: [%s]}\n", i, i, strings.Repeat(fmt.Sprintf("*m%d, ", i-1), 50))
	}
	for _, c := range [][2]string{
		{"queues: {q: {regions: [" + names("é", 60000) + "]}}", "there are 60000"},
		{"queues: {q: {bands: {ranges: {" + names("r", 60000) + "}}}}", "there are 60000"},
		{"queues: {q: {roles: [" + names("r", 60000) + "]}}", "60000 seats"},
		{"queues: {" + names("q", 20000) + "}", "there are 20000"},
		{"queues:\n ? " + strings.Repeat("k", 500000) + "\n : {regions: [" + names("r", 50000) + "]}", "is 500000 bytes long"},
		{"queues: {q: {regions: [&a " + strings.Repeat("k", 400000) + strings.Repeat(", *a", 100000) + "]}}", "comes to more than"},
		{merges, "comes to more than"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := domain.ParseRules([]byte(c[0]))
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; err == nil || !strings.Contains(err.Error(), c[1]) || len(err.Error()) > 300 || used > 400 {
			t.Errorf("%.40s: %d MiB, %.300v", c[0], used, err)
		} else {
			t.Logf("%.30q: %d MiB", c[0], used)
		}
	}
}
