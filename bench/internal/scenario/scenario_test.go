package scenario

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func fit(text string, rules domain.Rules) (Scenario, error) {
	file, err := Parse([]byte(text))
	if err != nil {
		return Scenario{}, err
	}
	s, _, err := file.Fit(rules)
	return s, err
}

func TestBuiltInScenariosFitAnyRules(t *testing.T) {
	other, err := domain.ParseRules([]byte("queues: {arena: {roles: [tank, dps, dps], regions: [eu, us], max_party: 1}}"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range Names() {
		file, own, err := BuiltIn(name)
		if err = errors.Join(err, own.Check()); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if _, _, err := file.Fit(own); err != nil {
			t.Errorf("%s under its own rules: %v", name, err)
		}
		s, _, err := file.Fit(other)
		if regions := slices.Sorted(maps.Keys(s.Population.Regions)); err != nil || !slices.Equal(regions, []string{"eu", "us"}) || len(s.Population.PrimaryRoles) > 0 {
			t.Errorf("%s under other rules: %+v, %v", name, s.Population, err)
		}
	}
}

func TestSpellingsReadTheSame(t *testing.T) {
	const plain = "players: 50\nduration: 90s\npopulation:\n  regions: {KR: {share: 2}}\n  primary_roles: {mid: 3, sup: 1}\n  mmr: {shape: beta}\n"
	want, err := fit(plain, domain.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"\ufeff" + plain, strings.ReplaceAll(plain, "\n", "\r\n"), strings.ToUpper(plain), strings.ToLower(plain),
		strings.NewReplacer("sup", "Support", "90s", "1m 30s", "50", `"50"`).Replace(plain),
	} {
		if got, err := fit(text, domain.DefaultRules()); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	rules := domain.DefaultRules()
	rules.Queues["ranked"].Regions = []string{"KR"}
	const loop = "players: 10\n"
	for text, want := range map[string]string{
		"":                                 "give either players",
		loop + "arrivals: {per_second: 1}": "give either players",
		loop + "duratoin: 1m":              `line 2: unknown key "duratoin"; the nearest is "duration"`,
		loop + "duration: 48h":             "line 2: duration: 48h0m0s is not from 1s to 24h0m0s",
		loop + "warm_up: 20m":              "line 2: warm_up:",
		loop + "game: {min: 1m}":           "line 2: game.max: 40s is not from 1m0s",
		loop + "queue: casual":             `"casual" is not one of ranked`,
		"players: 1000000":                 "line 1: players: 1000000 is not from 0 to 200000",
		"arrivals: {per_second: 5000}":     "about 6000000 tickets; the limit is 500000",
		"arrivals: {backlog: 1, curve: [{at: 2m}, {at: 1m}]}":      "arrivals.curve[1].at: 1m0s is not from 2m0s",
		loop + "population: {mmr: {shape: flat}}":                  `"flat" is not one of normal, beta`,
		loop + "population: {parties: [0, 0, 1]}":                  "larger than the queue's max_party of 2",
		loop + "population: {parties: []}":                         "needs at least one share above 0",
		loop + "population: {primary_roles: {mid: -1}}":            "primary_roles: -1 is not from 0",
		loop + "population:\n  primary_roles: {mdi: 1}":            `line 3: population.primary_roles.mdi: "mdi" is not one of top`,
		loop + "population: {primary_roles: {sup: 1, utility: 1}}": `"sup" is given twice`,
		loop + "population: {cities: {Oslo: {latitude: 160}}}":     "population.cities.Oslo.latitude: 160 is not from -90 to 90",
		loop + "population: {tags: {mode: {lengths: [1]}}}":        "population.tags.mode: lengths and require_pct need values",
		loop + "population: {avoid: {ids: 101}}":                   "population.avoid.ids: 101 is not from 1 to 100",
		loop + "population: {regions: {EU: {}}}":                   `"EU" is not one of KR`,
		strings.Repeat("#", MaxBytes+1):                            "over the limit of 1 MiB",
	} {
		_, err := fit(text, rules)
		if refused := errors.Is(err, domain.ErrInvalid) || errors.Is(err, domain.ErrTooLarge); !refused || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives %v, want %s", text, err, want)
		}
	}
}
