package flexmatch_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/flexmatch"
)

func shapeNamed(name string) shape {
	return kept(shapes, func(s shape) bool { return s.name == name })[0]
}

func TestWhatARuleBecomesAndWhatIsSaidOfIt(t *testing.T) {
	sort := `{"name": "x\n#y", "type": "distanceSort"} /* a "comment" */ // another` + "\n"
	for _, c := range []struct {
		shape
		mmr, want, note string
	}{
		{shapeNamed("even teams"), "", "{name: Fair, level: skill, max: {steps: {0s: 60, 3s: 100, 6s: 160}}}", ""},
		{shapeNamed("even teams"), "SKILL", "max_team_gap: {steps: {0s: 60, 3s: 100, 6s: 160}}", ""},
		{shapeNamed("even teams"), "", "max_size_gap: 0", ""},
		{shapeNamed("range that narrows"), "", "near: skill, max: {steps: {0s: 150, 6s: 300}}", "holds from the start"},
		{shapeNamed("and"), "", "{name: Build, same: build}", ""},
		{shapeNamed("at least a number"), "", "{name: R until 3s, each: player.tags.skill >= 1300, until: 3s}", ""},
		{shapeNamed("larger team"), "", `len(find(teams, .name == "red").players) > len(`, ""},
		{shapeNamed("head count"), "", "min_players: {steps: {0s: 5, 3s: 4}}", ""},
		{shapeNamed("block list"), "", "tag: blocked", ""},
		{shapeNamed("contains at most"), "", "by: union", ""},
		{shapeNamed("contains without flatten"), "", "min: 1, within: team", "both in each team and in its teams together"},
		{shapeNamed("not"), "", "check: '!(", "under not or xor"},
		{shapeNamed("different numbers"), "", "distinct: wish", "keeps parties out"},
		{shape{teams: twos, rules: collect("R", "{*.modes}", "contains", `referenceValue: "x", minCount: 1, maxCount: 1`)},
			"", "min: 1, max: 1, within: team", "in each team, since"},
		{shape{teams: twos, rules: collect("R", "{*.modes}", "contains", `referenceValue: "x", minCount: 3`)},
			"", "is: x, min: 3}", "since one team could not"},
		{shape{teams: twos, rules: sort}, "", "relax_by: newest", "left out as a preference"},
	} {
		text, notes, err := flexmatch.Import(c.ruleSet(), flexmatch.Options{MMR: c.mmr})
		said := strings.Join(notes, "\n")
		noted := strings.Contains(said, c.note) && strings.Contains(string(text), c.note)
		if err != nil || !strings.Contains(string(text), c.want) || !noted || c.note == "" && said != "" {
			t.Errorf("want %s, and a note of %q; got %v\n%s", c.want, c.note, err, text)
		}
	}
}

func TestARuleThatMakesNoSenseIsNamed(t *testing.T) {
	whole := func(statement string) string {
		return list(fair, strings.Replace(compound(statement), "Whole", "R", 1))
	}
	for _, c := range []struct{ rules, more, want string }{
		{distance("R", "mode({*.skill})", "1", "maxDistance: 1"), "", `no function "mode"`},
		{distance("R", "avg({*.level})", "1", "maxDistance: 1"), "", `playerAttributes lacks "level"`},
		{distance("R", "avg({*.hero})", "1", "maxDistance: 1"), "", "avg needs numbers"},
		{distance("R", "{pink.skill}", "1", "maxDistance: 1"), "", `"pink" is not one of the teams`},
		{distance("R", "{*.skill}", "high", "maxDistance: 1"), "", "high is not a number"},
		{distance("R", "{*.skill}", "1", `partyAggregation: "union"`), "", "is not avg, min or max"},
		{distance("R", "{*.skill}", "1", "maxDistance: 1, maxCount: 1"), "", "maxCount is not a limit of a distance rule"},
		{distance("R", "{*.skill}", "1", "maxDistanse: 1"), "", `unknown field "maxDistanse"`},
		{distance("R", "{*.skill}", "1", "maxDistance: 1"), expanding(steps("rules[R].minCount", 1)), "not one of the limits"},
		{compare("R", "{*.skill}", "=", `"{*.hero}"`), "", "numbers with strings"},
		{compare("R", "{*.skill}", "<", ""), "", "< needs referenceValue"},
		{compare("R", "{*.skill}", "~", "1"), "", `the operation "~"`},
		{collect("R", everyonesM, "contains", `referenceValue: "x", minCount: 9`), "", "9 is more than the 4 seats"},
		{whole("or(Fair, Foul)"), "", `it names "Foul"`},
		{whole("not(R)"), "", `it names "R"`},
		{whole("nand(Fair, Fair)"), "", `"nand" is not one of`},
		{whole("or(Fair, Fair"), "", "lacks the )"},
		{whole("xor(Fair)"), "", "xor takes two"},
		{whole(strings.Repeat("not(", 5000)), "", "more than 100"},
		{`{name: "R", type: "latency", maxDistance: 20, distanceReference: "mode"}`, "", "is not min, avg or a number"},
		{`{name: "R", type: "vibes"}`, "", "is not a type of rule"},
	} {
		text, _, err := flexmatch.Import(shape{"", twos, c.rules, c.more}.ruleSet(), flexmatch.Options{})
		if text != nil || !errors.Is(err, domain.ErrInvalid) {
			t.Fatalf("%.200s: got %v", c.rules, err)
		}
		if !strings.Contains(err.Error(), `rule "R"`) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.200s:\n got %v\nwant %s", c.rules, err, c.want)
		}
	}
}

// FuzzImport wants any rule set to be refused with a code, or to become rules that read with no warning.
func FuzzImport(f *testing.F) {
	for _, s := range shapes {
		f.Add(s.ruleSet(), "")
		f.Add(s.ruleSet(), "skill")
	}
	f.Fuzz(func(t *testing.T, ruleSet []byte, mmr string) {
		text, _, err := flexmatch.Import(ruleSet, flexmatch.Options{MMR: mmr})
		if err != nil {
			if text != nil || !errors.Is(err, domain.ErrInvalid) && !errors.Is(err, domain.ErrTooLarge) {
				t.Fatalf("%v\n%s", err, text)
			}
			return
		}
		if _, warnings, err := domain.ReadRules(text); err != nil || warnings != nil {
			t.Fatalf("%v %v\n%s", warnings, err, text)
		}
	})
}
