// Package rating predicts games and learns from their results, by Elo or by
// Weng–Lin (OpenSkill), for any number of teams. A team is as strong as its
// players' mean, whatever its size. The only team of a co-op game plays a fixed
// opponent at the queue's starting MMR.
package rating

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// A game is some teams as one model sees them.
type game interface {
	// strengths are in proportion to the teams' chances to come first.
	strengths() []float64
	// after returns a team's ratings once the teams have finished in these places.
	after(team int, places []int) []domain.Rating
}

// gameOf stands in for the opponent of a lone team, and for a team with nobody in it.
func gameOf(q *domain.Queue, teams [][]domain.Rating) game {
	standIn := domain.Rating{MMR: q.StartMMR, Uncertainty: 1}
	if teams = slices.Clone(teams); len(teams) == 1 {
		teams = append(teams, slices.Repeat([]domain.Rating{standIn}, len(teams[0])))
	}
	for t := range teams {
		if len(teams[t]) == 0 {
			teams[t] = []domain.Rating{standIn}
		}
	}
	if q.Rating == domain.RatingOpenSkill {
		return newOpenSkill(q.OpenSkill, teams)
	}
	return newElo(q.Elo, teams)
}

// Chances is how likely each team is to come first. Unrated queues predict by Elo.
// One of two teams is ahead of the other in proportion to their chances.
func Chances(q *domain.Queue, teams [][]domain.Rating) []float64 {
	chances, total := gameOf(q, teams).strengths(), 0.0
	for _, strength := range chances {
		total += strength
	}
	for t := range chances {
		chances[t] /= total
	}
	return chances[:len(teams)]
}

// WinChance is the first of [Chances].
func WinChance(q *domain.Queue, teams [][]domain.Rating) float64 { return Chances(q, teams)[0] }

// Learn returns every player's rating after a checked result. Players names them, team by team.
func Learn(q *domain.Queue, players [][]string, before [][]domain.Rating, result domain.Result) [][]domain.Rating {
	g, places := gameOf(q, before), Places(result, len(before))
	after := make([][]domain.Rating, len(before))
	for t, team := range before {
		if after[t] = slices.Clone(team); q.Rating == domain.RatingNone {
			continue
		}
		var stayed, left []domain.Rating
		if places != nil {
			stayed = g.after(t, places)
		}
		for i := range team {
			moved := stayed
			if slices.Contains(result.Leavers, players[t][i]) {
				if left == nil {
					left = g.after(t, lastOf(len(before), t))
				}
				moved = left
			}
			if moved != nil {
				r := moved[i]
				r.MMR, r.Games = max(0, min(r.MMR, domain.MaxMMR)), r.Games+1
				after[t][i] = r
			}
		}
	}
	return after
}

// strengthsOf turns skills, in units of log odds, into strengths that neither overflow nor reach 0.
func strengthsOf(skills []float64) []float64 {
	const weakest = -600
	best := slices.Max(skills)
	for t := range skills {
		skills[t] = math.Exp(max(skills[t]-best, weakest))
	}
	return skills
}

func mean(team []domain.Rating) (mmr float64) {
	for _, r := range team {
		mmr += r.MMR
	}
	return mmr / float64(len(team))
}
