package flexmatch_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/flexmatch"
)

// withRules returns a rule set of two teams of two to four, with these rules, and perhaps more keys after them.
func withRules(rules, more string) []byte {
	return []byte(`{"playerAttributes": [{"name": "skill", "type": "number", "default": "10"}, {"name": "modes", "type": "string_list"}],
		"teams": [{"name": "a", "minPlayers": 2, "maxPlayers": 4}, {"name": "b", "minPlayers": 2, "maxPlayers": 4}],
		"rules": [` + rules + `]` + more + `}`)
}

const (
	fair = `{"name": "R", "type": "distance", "measurements": "avg(teams[*].players.attributes[skill])",
		"referenceValue": "avg(flatten(teams[*].players.attributes[skill]))", "maxDistance": "10"}`
	equal = `{"name": "E", "type": "comparison", "measurements": ["count(teams[a].players)"], "referenceValue": "count(teams[b].players)", "operation": "="}`
	batch = `{"name": "R", "type": "batchDistance", "batchAttribute": "skill", "maxDistance": 100}`
)

func expand(property, steps string) string {
	return `, "expansions": [{"target": "` + property + `", "steps": [` + steps + `]}]`
}

func TestWhatARuleBecomesAndWhatIsSaidOfIt(t *testing.T) {
	for _, c := range []struct{ rules, more, mmr, want, note string }{
		{fair + "," + equal, "", "", "{name: R, level: skill, max: 20}", ""},
		{fair + "," + equal, "", "SKILL", "max_team_gap: 20\n", ""},
		{fair, "", "", "level: skill, max: 15}", `rule "R" is stricter`},
		{fair + "," + equal, expand("rules[R].maxDistance", `{"waitTimeSeconds": 5, "value": 4}, {"waitTimeSeconds": 900, "value": 50}`),
			"", "max: {steps: {0s: 8, 15m0s: 100}}", "an expansion that tightens maxDistance holds from the start"},
		{batch, expand("rules[R].maxDistance", `{"waitTimeSeconds": 5, "value": 300}`), "skill", "mmr_window: {steps: {0s: 50, 5s: 300}}", "halved"},
		{"", expand("teams[a, b].minPlayers", `{"waitTimeSeconds": 5, "value": 0}`), "", "{name: b, team_size: 4, min_team_size: {steps: {0s: 2, 5s: 1}}}", "at least one player"},
		{equal + `, {"name": "C", "type": "compound", "statement": "and(E, E)"}`, "", "", "max_size_gap: 0", ""},
		{`{"name": "x\n#y", "type": "distanceSort"} /* a "comment" */ // another` + "\n", "", "", "relax_by: newest", "left out as a preference"},
	} {
		text, notes, err := flexmatch.Import(withRules(c.rules, c.more), flexmatch.Options{MMR: c.mmr})
		said := strings.Join(notes, "\n")
		if err != nil || !strings.Contains(string(text), c.want) || !strings.Contains(said, c.note) || c.note == "" && said != "" || !strings.Contains(string(text), c.note) {
			t.Errorf("%s %s: %v\n%s", c.rules, c.more, err, text)
		}
	}
}

func TestARuleThatCannotBeSaidIsNamed(t *testing.T) {
	modes := `{"name": "R", "type": "collection", "measurements": "flatten(teams[*].players.attributes[modes])", `
	for _, c := range [][3]string{
		{strings.Replace(fair, "maxDistance", "minDistance", 1), "", "has no minDistance"},
		{strings.Replace(fair, `"avg(teams`, `"stddev(teams`, 1), "", "no rule of this shape"},
		{strings.Replace(fair, "[skill])\",", "[level])\",", 1), "", `playerAttributes lacks "level"`},
		{strings.Replace(fair, "{", `{"partyAggregation": "max",`, 1), "", "partyAggregation"},
		{strings.Replace(fair, "maxDistance", "maxDistanse", 1), "", `unknown field "maxDistanse"`},
		{fair, expand("rules[R].referenceValue", `{"waitTimeSeconds": 5, "value": 4}`), "not one of its limits"},
		{strings.NewReplacer(`"="`, `">"`, `"E"`, `"R"`).Replace(equal), "", `none has the operation ">"`},
		{equal + `, {"name": "R", "type": "compound", "statement": "and(E, not(E))"}`, "", `there is no "not"`},
		{modes + `"operation": "intersection", "maxCount": 1}`, "", "no maxCount"},
		{modes + `"operation": "contains", "referenceValue": "x", "minCount": 9}`, "", "9 is more than the 8 seats"},
		{`{"name": "R", "type": "latency", "maxLatency": 90, "maxDistance": 20, "distanceReference": "min"}`, "", "leave out maxDistance"},
		{`{"name": "R", "type": "vibes"}`, "", "is not a type of rule"},
	} {
		text, _, err := flexmatch.Import(withRules(c[0], c[1]), flexmatch.Options{})
		if text != nil || !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), `rule "R"`) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s:\n got %v\nwant %s", c[0], err, c[2])
		}
	}
}

// FuzzImport wants any rule set to be refused with a code, or to become rules that read with no warning.
func FuzzImport(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.json")
	for _, file := range files {
		text, _ := os.ReadFile(file)
		f.Add(text, "")
		f.Add(text, "skill")
	}
	f.Add(withRules(fair+","+equal+`, {"name": "C", "type": "compound", "statement": "and(E, R)"}`, ""), "")
	f.Fuzz(func(t *testing.T, ruleSet []byte, mmr string) {
		text, _, err := flexmatch.Import(ruleSet, flexmatch.Options{MMR: mmr})
		if err != nil {
			if text != nil || !errors.Is(err, domain.ErrInvalid) && !errors.Is(err, domain.ErrTooLarge) {
				t.Fatalf("%v\n%s", err, text)
			}
		} else if _, warnings, err := domain.ReadRules(text); err != nil || warnings != nil {
			t.Fatalf("%v %v\n%s", warnings, err, text)
		}
	})
}
