package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/shape"
)

func init() {
	Register(func(q *domain.Queue, _ *shape.Shape) []Rule {
		if q.MaxTeamGap == nil {
			return nil
		}
		terms := Terms{
			Name: "max_team_gap", About: "limits the gap in rating between the teams",
			Scope: Sides, Schedules: []*domain.Schedule{q.MaxTeamGap},
		}
		return []Rule{&teamGap{terms, q.MaxTeamGap}}
	})
}

// teamGap bounds the highest team's mean MMR less the lowest's.
type teamGap struct {
	Terms
	most *domain.Schedule
}

func (r *teamGap) Breach(g *Group) float64 {
	g.numbers = g.numbers[:0]
	for team := range g.Draft.Shape.Teams {
		if t := g.Draft.Tally(team); t.Players > 0 {
			g.numbers = append(g.numbers, t.MMR)
		}
	}
	return tagged.Scatter(g.numbers, r.most.After(g.WaitS))
}
