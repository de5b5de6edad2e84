package rating

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// elo plays each team against each other one, by their means, and moves all of a team by the same amount.
type elo struct {
	k        float64
	teams    [][]domain.Rating
	strength []float64
}

func newElo(rules domain.EloRules, teams [][]domain.Rating) elo {
	skills := make([]float64, len(teams))
	for t, team := range teams {
		skills[t] = mean(team) * math.Ln10 / rules.Scale
	}
	return elo{rules.K, teams, strengthsOf(skills)}
}

func (e elo) strengths() []float64 { return e.strength }

// after shares what the smaller of two teams wins or loses among the larger, so that no game adds to the pool.
// A game of many teams tells more than a duel, and moves a rating up to twice as far.
func (e elo) after(team int, places []int) []domain.Rating {
	ours, surprise := slices.Clone(e.teams[team]), 0.0
	for t, theirs := range e.teams {
		score := float64(1+cmp.Compare(places[t], places[team])) / 2
		expected := e.strength[team] / (e.strength[team] + e.strength[t])
		surprise += (score - expected) * float64(min(len(ours), len(theirs))) / float64(len(ours))
	}
	for i := range ours {
		ours[i].MMR += e.k * surprise * 2 / float64(len(e.teams))
	}
	return ours
}
