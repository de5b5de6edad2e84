// Package rating predicts games and learns from their results, by Elo or by
// Weng–Lin (OpenSkill). The only team of a co-op game plays a fixed opponent at
// the queue's starting MMR.
package rating

import (
	"slices"

	"github.com/muster/muster/domain"
)

type model interface {
	// chance is how likely ours is to beat theirs.
	chance(ours, theirs []domain.Rating) float64
	// update returns ours[i] after a game that scored 1, 0.5 or 0.
	update(i int, ours, theirs []domain.Rating, score float64) domain.Rating
}

func modelOf(q *domain.Queue) model {
	if q.Rating == domain.RatingOpenSkill {
		return openSkill(q.OpenSkill)
	}
	return elo(q.Elo)
}

// WinChance is how likely the first team is to win. Unrated queues predict by Elo.
func WinChance(q *domain.Queue, teams [][]domain.Rating) float64 {
	return modelOf(q).chance(teams[0], opponents(q, teams, 0))
}

// Learn returns every player's rating after a checked result. Players names them, team by team.
func Learn(q *domain.Queue, players [][]string, before [][]domain.Rating, result domain.Result) [][]domain.Rating {
	m, after := modelOf(q), make([][]domain.Rating, len(before))
	for t, team := range before {
		after[t] = slices.Clone(team)
		theirs := opponents(q, before, t)
		for i := range team {
			score, rated := Score(result, t)
			if slices.Contains(result.Leavers, players[t][i]) {
				score, rated = 0, true
			}
			if rated && q.Rating != domain.RatingNone {
				r := m.update(i, team, theirs, score)
				r.MMR, r.Games = max(0, min(r.MMR, domain.MaxMMR)), r.Games+1
				after[t][i] = r
			}
		}
	}
	return after
}

// Score is 1 for a team that won, 0.5 for a draw and 0 for a loss. A void game has none.
func Score(result domain.Result, team int) (score float64, ok bool) {
	switch {
	case result.Winner != nil && *result.Winner == team:
		return 1, true
	case result.Outcome == domain.OutcomeDraw:
		return 0.5, true
	}
	return 0, result.Outcome != domain.OutcomeVoid
}

func opponents(q *domain.Queue, teams [][]domain.Rating, team int) []domain.Rating {
	if len(teams) == 2 {
		return teams[1-team]
	}
	return slices.Repeat([]domain.Rating{{MMR: q.StartMMR, Uncertainty: 1}}, len(teams[0]))
}

func sum(team []domain.Rating) (mmr float64) {
	for _, r := range team {
		mmr += r.MMR
	}
	return mmr
}
