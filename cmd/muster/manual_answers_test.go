package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var (
	matchIDOrMoment = regexp.MustCompile(`m_[\da-f-]{36}|\d{4}-\d\d-\d\dT[\d:.]+Z`)
	// varyingField names the secrets, what follows from the clock, and a seat's team, which is drawn.
	varyingField = regexp.MustCompile(`^(tokens|server_token|\w+_s|\w+_window|credit|team)$`)
	// drawnOrder names the lists that are in the order of the teams.
	drawnOrder = []string{"teams", "changes"}
)

// diffOfAnswers compares what a page shows with what a command printed, but for what differs from run to run.
// A page may lay JSON out as it likes.
func diffOfAnswers(shown, got string) string {
	return cmp.Diff(steadyPart(shown), steadyPart(got), cmpopts.EquateApprox(1e-9, 0))
}

func steadyPart(answer string) any {
	answer = matchIDOrMoment.ReplaceAllString(answer, "…")
	var value any
	if json.Unmarshal([]byte(answer), &value) != nil {
		return answer
	}
	return steadyJSON(value, false)
}

// steadyJSON keeps only the type of a value that varies.
func steadyJSON(value any, varies bool) any {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			value[name] = steadyJSON(field, varies || varyingField.MatchString(name))
			if list, ok := field.([]any); ok && slices.Contains(drawnOrder, name) {
				slices.SortFunc(list, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			}
		}
	case []any:
		for i, item := range value {
			value[i] = steadyJSON(item, varies)
		}
	default:
		if varies {
			return fmt.Sprintf("%T", value)
		}
	}
	return value
}

func TestManualAnswersMayDifferOnlyInWhatVaries(t *testing.T) {
	const shown = `{"state": "ready", "at": "2026-01-01T00:00:00Z", "wait_s": 1, "tokens": {"ari": "x"}, "mmr": 1500}`
	for _, c := range []struct {
		old, new string
		same     bool
	}{
		{"01T00", "02T11", true},
		{`"wait_s": 1`, `"wait_s":2`, true},
		{`"x"`, `"y"`, true},
		{"ready", "aborted", false},
		{"1500", "1501", false},
		{"ari", "bo", false},
		{`"wait_s": 1,`, "", false},
		{"{", `{"more": 1, `, false},
	} {
		got := strings.Replace(shown, c.old, c.new, 1)
		if same := diffOfAnswers(shown, got) == ""; same != c.same {
			t.Errorf("%s: got the same %v, want %v", got, same, c.same)
		}
	}
}
