package rating

import "github.com/muster/muster/domain"

func teamsOf(ratings [][]domain.Rating) []Team {
	teams := make([]Team, len(ratings))
	for t, team := range ratings {
		teams[t].Players = make([]Player, len(team))
		for i, r := range team {
			teams[t].Players[i].Rating = r
		}
	}
	return teams
}

// Chances is [Learned.Chances] for bare ratings, in a pool that has learned nothing.
func Chances(q *domain.Queue, teams [][]domain.Rating) []float64 {
	return new(Learned).Chances(q, teamsOf(teams))
}

// Learn is [Learned.Learn] for bare ratings, in a pool that has learned nothing. Players names them, team by team.
func Learn(q *domain.Queue, players [][]string, before [][]domain.Rating, result domain.Result) [][]domain.Rating {
	teams := teamsOf(before)
	for t, team := range teams {
		for i := range team.Players {
			team.Players[i].ID = players[t][i]
		}
	}
	after := make([][]domain.Rating, len(before))
	for t, team := range new(Learned).Learn(q, teams, result) {
		for _, p := range team.Players {
			after[t] = append(after[t], p.Rating)
		}
	}
	return after
}
