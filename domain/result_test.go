package domain

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
)

func TestAResultsFiguresMustFitItsMatch(t *testing.T) {
	duel, coop := [][]string{{"a"}, {"b"}}, [][]string{{"a", "b"}}
	for want, c := range map[string]struct {
		result Result
		teams  [][]string
	}{
		"scores: give one score for each of the match's 2 teams, not 1": {Result{Winner: new(0), Scores: []float64{1}}, duel},
		"scores: a lone team's score does not say whether it won":       {Result{Scores: []float64{1}}, coop},
		"scores[1]: NaN is not a number":                                {Result{Scores: []float64{1, math.NaN()}}, duel},
		`performance: "c" did not play`:                                 {Result{Winner: new(0), Performance: map[string]float64{"a": 1, "c": 1, "d": 1}}, duel},
		"performance.a: +Inf is not a number":                           {Result{Winner: new(0), Performance: map[string]float64{"a": math.Inf(1)}}, duel},
		"weight: 1.5 is not from 0 to 1":                                {Result{Winner: new(0), Weight: new(1.5)}, duel},
		"weight: NaN is not from 0 to 1":                                {Result{Winner: new(0), Weight: new(math.NaN())}, duel},
		"winner: give exactly one of winner, ranks and outcome":         {Result{Weight: new(1.0)}, duel},
	} {
		if err := c.result.Check(c.teams); !errors.Is(err, ErrInvalid) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAResultComesBackFromJSONAsItWent(t *testing.T) {
	for _, text := range []string{
		`{"scores":[3,1.5]}`,
		`{"winner":null,"scores":[1,1],"weight":0}`,
		`{"winner":1,"leavers":["a"],"performance":{"b":-2},"weight":0.5}`,
	} {
		var r Result
		if err := errors.Join(json.Unmarshal([]byte(text), &r), r.Check([][]string{{"a"}, {"b"}})); err != nil {
			t.Fatal(text, err)
		}
		if again, err := json.Marshal(r); err != nil || string(again) != text {
			t.Errorf("%s came back as %s, %v", text, again, err)
		}
	}
}
