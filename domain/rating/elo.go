package rating

import (
	"math"

	"github.com/muster/muster/domain"
)

// elo plays each team against each other one, by their means, and moves all of a team by the same amount.
type elo struct {
	k        float64
	teams    []Team
	strength []float64
}

func newElo(rules domain.EloRules, teams []Team) elo {
	skills := make([]float64, len(teams))
	for t, team := range teams {
		skills[t] = team.meanMMR() * math.Ln10 / rules.Scale
	}
	return elo{rules.K, teams, strengthsOf(skills)}
}

func (e elo) strengths() []float64 { return e.strength }

// moves shares what the smaller of two teams wins or loses among the larger, so that no game adds to the pool.
// A game of many teams tells more than a duel, and moves a rating up to twice as far.
func (e elo) moves(team int, places []int) []move {
	ours := e.teams[team]
	surprise := 0.0
	for t, theirs := range e.teams {
		expected := e.strength[team] / (e.strength[team] + e.strength[t])
		surprise += (points(places, team, t) - expected) * min(ours.size(), theirs.size()) / ours.size()
	}
	moves := make([]move, len(ours.Players))
	for i, p := range ours.Players {
		moves[i] = move{e.k * surprise * 2 / float64(len(e.teams)), p.Uncertainty, p.Traces}
	}
	return moves
}
