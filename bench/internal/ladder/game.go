package ladder

import (
	"context"
	"math"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

// finish plays a match by its players' hidden skills, reports the result, and sends them to rest.
func (l *ladder) finish(ctx context.Context, m *domain.Match) error {
	strengths := make([]float64, len(m.Teams))
	for t, team := range m.Teams {
		strengths[t] = l.strength(team)
	}
	result := population.Result(l.random, strengths, MeanSkill)
	if l.AllInputs {
		result.Performance = l.performances(m)
	} else {
		result.Scores = nil
	}
	changes, err := l.engine.ReportResult(ctx, m.ID, result)
	if err != nil {
		return err
	}
	games := l.games()
	hasSmurf := false
	for _, change := range changes {
		p := l.players[change.Player]
		p.mmr = change.After
		if p.smurf {
			p.standings = append(p.standings, l.standing(p))
			hasSmurf = true
		} else {
			l.seatsPlayed++
		}
	}
	for _, seat := range m.Seats {
		l.rest(l.players[seat.ID])
	}
	if !hasSmurf && games < l.Games {
		l.gaps[games] += meanGap(strengths)
		l.matches[games]++
	}
	return nil
}

func (l *ladder) standing(smurf *player) float64 {
	lower := 0
	for _, p := range l.players {
		if !p.smurf && p.mmr < smurf.mmr {
			lower++
		}
	}
	return 100 * float64(lower) / float64(l.Players)
}

// strength is a team's mean skill, with the edge of its parties.
func (l *ladder) strength(team domain.Team) (strength float64) {
	tickets := map[string]bool{}
	for _, seat := range team.Players {
		strength += l.players[seat.ID].skill / float64(len(team.Players))
		tickets[seat.Ticket] = true
	}
	return strength + PartyEdge*float64(len(team.Players)-len(tickets))
}

// performances are mostly luck, and partly skill and habit. What a whole match shares would change nothing.
func (l *ladder) performances(m *domain.Match) map[string]float64 {
	figures := map[string]float64{}
	for _, seat := range m.Seats {
		p := l.players[seat.ID]
		figures[p.id] = p.skill/SkillPerDeviation + p.habit + l.random.NormFloat64()
	}
	return figures
}

// meanGap is over every pair of teams.
func meanGap(strengths []float64) float64 {
	sum, pairs := 0.0, 0.0
	for t, strength := range strengths {
		for _, other := range strengths[:t] {
			sum += math.Abs(strength - other)
			pairs++
		}
	}
	return sum / pairs
}
