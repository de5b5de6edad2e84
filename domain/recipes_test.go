package domain_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/bench/harness"
	"github.com/muster/muster/domain"
)

// Each recipe matches nearly all of its trace, and some match shows what the recipe is there for.
func TestEveryRecipeRunsItsTrace(t *testing.T) {
	for name, shows := range map[string]func(domain.Match) bool{
		"moba":    func(m domain.Match) bool { return m.Teams[1].Name == "red" && m.Teams[0].Players[4].Role == "sup" },
		"flex":    func(m domain.Match) bool { return m.Site != "" && m.Region == domain.GlobalRegion },
		"brawler": func(m domain.Match) bool { return m.OpenSeats > 0 && m.Chosen["modes"] != "" },
		"shooter": func(m domain.Match) bool { return m.Teams[0].Players[0].Role == "tank" },
		"royale":  func(m domain.Match) bool { return len(m.Teams) >= 8 && len(m.Teams) < 20 },
		"clans": func(m domain.Match) bool {
			return m.Teams[0].Players[2].Tags["clan"].Values[0] != m.Teams[1].Players[0].Tags["clan"].Values[0]
		},
		"chess": func(m domain.Match) bool { return m.Teams[0].Name == "white" && m.Chosen["clocks"] != "" },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text, _ := os.ReadFile("../docs/sample/" + name + ".yaml")
			trace, _ := os.ReadFile("../docs/sample/" + name + ".jsonl")
			rules, warnings, err := domain.ReadRules(text)
			if err != nil || warnings != nil || rules.Queues[name] == nil {
				t.Fatal(warnings, err)
			}
			var lines strings.Builder
			options := harness.ReplayOptions{Skipped: func(warning string) { t.Error(warning) }}
			if _, err := harness.Replay(t.Context(), options, rules, bytes.NewReader(trace), &lines); err != nil {
				t.Fatal(err)
			}
			var matches []domain.Match
			for line := range strings.Lines(lines.String()) {
				matches = append(matches, domain.Match{})
				if err := json.Unmarshal([]byte(line), &matches[len(matches)-1]); err != nil {
					t.Fatal(err)
				}
			}
			seated, players := strings.Count(lines.String(), `"ticket":`), bytes.Count(trace, []byte(`"id":"p`))
			if 4*seated < 3*players || !slices.ContainsFunc(matches, shows) {
				t.Errorf("%d of %d players are in\n%.2000s", seated, players, &lines)
			}
		})
	}
}
