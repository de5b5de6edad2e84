package domain_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/muster/muster/domain"
)

func TestBadRulesNameTheirLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"queue: {}":                                `line 1: unknown key "queue"; the nearest is "queues"`,
		"queues:\n\ta: {}":                         "indent with spaces, not tabs",
		"```yaml\nqueues: {}\n```":                 "lines of Markdown",
		"queues: {}":                               "line 1: queues: there are 0",
		"queues: [a]":                              "line 1: queues: needs keys with values",
		"queues:\n a:\n  teams: 201":               "line 3: queues.a.teams: 201 is not from 1 to 200",
		"queues:\n a:\n  teams: 1.5":               "line 3: queues.a.teams: \"1.5\" is not a whole number",
		"queues:\n a:\n  patience: 12":             `line 3: queues.a.patience: "12" is not a duration`,
		"queues:\n a:\n  tick: 0s":                 "line 3: queues.a.tick: 0s is not from 10ms to 1h",
		"queues:\n a:\n  timeout: 1s":              "line 3: queues.a.timeout: 1s is not longer than a tick",
		"queues:\n a:\n  search: best":             `"best" is not one of credit, classic, narrowing`,
		"queues:\n a:\n  search: narrowing":        "line 3: queues.a.search: narrowing needs teams: 1 and max_party: 1",
		"queues:\n a:\n  max_party: 6":             "line 3: queues.a.max_party: 6 is more than a team of 5",
		"queues:\n a:\n  roles: []":                "line 3: queues.a.roles: a team has no seats",
		"queues:\n a:\n  roles: [a, Fill]":         "cannot be one",
		"queues:\n a:\n  team_size: 201":           "201 is not from 0 to 200",
		"queues:\n a:\n  regions: [eu, EU]":        `"eu" and "EU" are the same name`,
		"queues:\n a:\n  credit: {mmr_unit: .nan}": "is not a number",
		"queues:\n a:\n  mmr_window: {strt: 1}":    `line 3: queues.a.mmr_window: unknown key "strt"; the nearest is "start"`,
		"queues:\n a:\n  teams: 1\n  Teams: 2":     `line 4: queues.a: "Teams" was given on line 3 already`,
		"queues:\n a: {}\n---\nqueues:\n b: {}":    "more follows the end of the document",
		"queues:\n a: &a\n  <<: *a":                "line",
		"queues:\n a: {roles: [x], team_size: 2}":  "disagrees with the 1 roles",
		"queues:\n a: {rating_pool: B, rating: elo}\n b: {rating: openskill}": "queues that share a pool need one model",
		"queues:\n a:\n  bands: {ranges: {KR: {min_mmr: 9, max_mmr: 1}}}":     "a minimum is above its maximum",
	} {
		if _, err := domain.ParseRules([]byte(text)); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
	if _, err := domain.ParseRules(make([]byte, domain.MaxRulesBytes+1)); !errors.Is(err, domain.ErrTooLarge) {
		t.Errorf("an oversized file: %v", err)
	}
}

func TestRulesAsPeopleSaveThem(t *testing.T) {
	want := domain.DefaultQueue()
	want.Roles, want.Autofill, want.Search, want.Patience = []string{"tank", "dps", "dps"}, false, domain.SearchClassic, 90*time.Second
	want.MMRWindow.Max, want.RatingPool = 300, "arena"
	for _, text := range []string{
		"queues:\n  arena:\n    roles: [tank, dps, dps]\n    autofill: false\n    search: classic\n    patience: 90s\n    mmr_window: {max: 300}\n",
		"\ufeff---\r\n\r\nQueues:\r\n  arena:\r\n    ROLES: [' tank', dps, DPS]\r\n    autofill: No\r\n    search: Classic\r\n    patience: 1m 30s\r\n    mmr_window: {max: '300'}\r\n    tick:\r\n",
		"queues:\n  base: &base {roles: [tank, dps, dps], autofill: off, patience: 1s}\n  arena: {patience: 90s, <<: *base, search: classic, mmr_window: {max: 3e2}}",
	} {
		rules, err := domain.ParseRules([]byte(text))
		if diff := cmp.Diff(want, rules.Queues["arena"]); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

// FuzzRules wants any file to be refused with a code, or to print as one that reads back the same.
func FuzzRules(f *testing.F) {
	f.Add("")
	f.Add("queues:\n a: &a {team_size: 3, max_party: 3, regions: [eu], bands: {ranges: {eu: {max_mmr: 900}}}}\n b: {<<: *a, teams: 1}")
	f.Add("queues: {x: {roles: [a, a, b], tick: 50ms, classic: {group: {duos: 2}}}}")
	f.Add(everyKey)
	f.Add(`queues: {"a\Lb": {rating_pool: "c\Pd"}, "<<": {}}`)
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := domain.ParseRules([]byte(text))
		if err != nil {
			if !errors.Is(err, domain.ErrInvalid) && !errors.Is(err, domain.ErrTooLarge) {
				t.Fatalf("no code: %v", err)
			}
			return
		}
		var printed bytes.Buffer
		if err := rules.WriteYAML(&printed); err != nil {
			t.Fatal(err)
		}
		again, err := domain.ParseRules(printed.Bytes())
		if diff := cmp.Diff(rules, again, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatalf("%v\n%s", err, diff)
		}
	})
}
