package rating

import (
	"testing"

	"github.com/muster/muster/domain"
)

func TestOnlyFirstPlaceScores(t *testing.T) {
	for _, c := range []struct {
		result domain.Result
		want   []float64
	}{
		{domain.Result{Winner: new(1)}, []float64{0, 1}},
		{domain.Result{Outcome: domain.OutcomeDraw}, []float64{0.5, 0.5}},
		{domain.Result{Outcome: domain.OutcomeLoss}, []float64{0}},
		{domain.Result{Ranks: []int{3, 1, 2}}, []float64{0, 1, 0}},
		{domain.Result{Ranks: []int{2, 5, 2}}, []float64{0.5, 0, 0.5}},
	} {
		for team, want := range c.want {
			if got, ok := Score(c.result, team); got != want || !ok {
				t.Errorf("%+v, team %d: got %v, %v; want %v", c.result, team, got, ok, want)
			}
		}
	}
	if _, ok := Score(domain.Result{Outcome: domain.OutcomeVoid}, 0); ok {
		t.Error("a void game has a score")
	}
}

func TestALeadOfOneScaleWinsTenTimesToOne(t *testing.T) {
	if got := Chances(eloQueue(), [][]domain.Rating{{{MMR: 1900}}, {{MMR: 1500}}})[0]; got < 0.9090 || got > 0.9091 {
		t.Errorf("got %v, want 10/11", got)
	}
}
