package rating

import (
	"slices"
	"testing"

	"github.com/muster/muster/domain"
)

func TestALeadOfOneScaleWinsTenTimesToOne(t *testing.T) {
	if got := chances(eloQueue(), [][]domain.Rating{{{MMR: 1900}}, {{MMR: 1500}}})[0]; got < 0.9090 || got > 0.9091 {
		t.Errorf("got %v, want 10/11", got)
	}
}

func TestScoresAloneDecideAndOtherwiseGiveWay(t *testing.T) {
	scores := []float64{2, 7.5, 2}
	for _, c := range []struct {
		result domain.Result
		want   []int
	}{
		{domain.Result{Scores: scores}, []int{1, 0, 1}},
		{domain.Result{Scores: scores, Winner: new(2)}, []int{1, 1, 0}},
		{domain.Result{Scores: scores, Ranks: []int{1, 3, 2}}, []int{0, 2, 1}},
		{domain.Result{Scores: scores, Outcome: domain.OutcomeDraw}, []int{0, 0, 0}},
	} {
		if got := Places(c.result, 3); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, want %v", c.result, got, c.want)
		}
	}
}
