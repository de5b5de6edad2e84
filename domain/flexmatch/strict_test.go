package flexmatch_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/flexmatch"
)

// solos returns a ticket for each value of the tag x, a number or a string, whose player is named after it.
func solos(t *testing.T, values ...string) (arrivals []domain.Arrival) {
	for i, value := range values {
		var tag domain.Tag
		if err := tag.UnmarshalJSON([]byte(value)); err != nil {
			t.Fatal(err)
		}
		p := domain.Player{ID: fmt.Sprint("p", i), Tags: map[string]domain.Tag{"x": tag}}
		request := domain.TicketRequest{ID: p.ID, Region: "EU", Players: []domain.Player{p}}
		arrivals = append(arrivals, domain.Arrival{QueuedAt: start, TicketRequest: request})
	}
	return arrivals
}

func twoTeams(size int, xType, more string) []byte {
	return fmt.Appendf(nil, `{"playerAttributes": [{"name": "x", "type": %q}], "teams": [
		{"name": "a", "minPlayers": %[2]d, "maxPlayers": %[2]d},
		{"name": "b", "minPlayers": %[2]d, "maxPlayers": %[2]d}], %s}`,
		xType, size, more)
}

func shrinking(properties ...string) string {
	var expansions []string
	for _, property := range properties {
		expansions = append(expansions, `{"target": "teams[*].`+property+`",
			"steps": [{"waitTimeSeconds": 30, "value": 2}]}`)
	}
	return `"expansions": [` + strings.Join(expansions, ",") + `]`
}

func TestTeamsThatShrinkDoNotStartSmallBeforeTheirTime(t *testing.T) {
	rules := imported(t, twoTeams(4, "number", shrinking("minPlayers", "maxPlayers")), "")
	matches := play(t, rules, solos(t, "1", "1", "1", "1", "1", "1"), time.Minute)
	if len(matches) != 1 {
		t.Fatalf("got %d matches", len(matches))
	}
	m := matches[0]
	waited, players := m.MatchedAt.Sub(start), len(m.Teams[0].Players)+len(m.Teams[1].Players)
	if waited != 30*time.Second || players != 4 {
		t.Errorf("after %v: %v", waited, m.Teams)
	}
	_, _, err := flexmatch.Import(twoTeams(4, "number", shrinking("maxPlayers")), flexmatch.Options{})
	if err == nil || !strings.Contains(err.Error(), "minPlayers ends at 4") {
		t.Errorf("a minimum above the maximum gave %v", err)
	}
}

func TestADuelKeepsARuleOnItsPlayersValues(t *testing.T) {
	const flat, nested = `flatten(teams[*].players.attributes[x])`, `teams[*].players.attributes[x]`
	for _, c := range []struct{ rule, xType, meet, apart string }{
		{`"type": "comparison", "operation": "="`, "string", `"aB3x"`, `"Ab3X"`},
		{`"type": "comparison", "operation": "!="`, "string", `"Ab3X"`, `"aB3x"`},
		{`"type": "collection", "operation": "intersection", "minCount": 1`, "string_list", `["z", "aB3x"]`, `["Ab3X"]`},
	} {
		for _, measured := range []string{flat, nested} {
			rule := fmt.Sprintf(`"rules": [{"name": "R", "measurements": [%q], %s}]`, measured, c.rule)
			rules := imported(t, twoTeams(1, c.xType, rule), "")
			met := len(play(t, rules, solos(t, `"aB3x"`, c.meet), time.Minute))
			broken := len(play(t, rules, solos(t, `"aB3x"`, c.apart), time.Minute))
			if met != 1 || broken != 0 {
				t.Errorf("%s: %d matches that keep it, and %d that break it", rule, met, broken)
			}
		}
	}
}

func TestTeamsAreBalancedByAnAttributeThatIsNotMMR(t *testing.T) {
	const balanced = `"algorithm": {"strategy": "balanced", "balancedAttribute": "x"}`
	for values, gap := range map[string]float64{
		"90 90 10 10": 0, "90 10 10 90": 0, "90 10 90 10": 0, "10 12 90 95": 3,
		"0.9 0.9 0.1 0.1": 0, "90000 10 10 10": 89990,
		strings.Repeat("90 ", 24) + strings.Repeat("10 ", 24): 0,
	} {
		arrivals := solos(t, strings.Fields(values)...)
		matches := play(t, imported(t, twoTeams(len(arrivals)/2, "number", balanced), ""), arrivals, 2*time.Second)
		if len(matches) != 1 {
			t.Errorf("%s: got %d matches", values, len(matches))
			continue
		}
		var sums [2]float64
		for team, seat := range matches[0].Seats {
			player := slices.IndexFunc(arrivals, func(a domain.Arrival) bool { return a.ID == seat.ID })
			sums[team] += *arrivals[player].Players[0].Tags["x"].Number
		}
		if max(sums[0], sums[1])-min(sums[0], sums[1]) != gap {
			t.Errorf("%s: the teams sum to %v", values, sums)
		}
	}
}

func TestALoneRacerStartsAfterAMinute(t *testing.T) {
	after := func(target string, value int) string {
		return fmt.Sprintf(`, expansions: [{target: %q, steps: [{waitTimeSeconds: 60, value: %d}]}]`, target, value)
	}
	heads := compare("Heads", "count(flatten({*}))", ">=", "8")
	for _, s := range []shape{
		{teams: side("racer", 1, 1, 8), more: after("teams[racer].minPlayers", 0)},
		{teams: side("racer", 0, 1, 8), rules: heads, more: after("rules[Heads].referenceValue", 1)},
	} {
		rules := imported(t, s.ruleSet(), "")
		for racers, want := range map[int]time.Duration{1: time.Minute, 8: 0} {
			matches := play(t, rules, solos(t, slices.Repeat([]string{"1"}, racers)...), 2*time.Minute)
			if len(matches) != 1 || matches[0].MatchedAt.Sub(start).Truncate(2*time.Second) != want {
				t.Errorf("%d racers: want one match after %v, got %v", racers, want, matches)
			}
		}
	}
}
