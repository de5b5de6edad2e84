package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
)

func init() {
	registerLimit("max_team_gap", "limits the gap in rating between the teams",
		func(q *domain.Queue) *domain.Schedule { return q.MaxTeamGap },
		func(l limit) Rule { return &teamGap{l} })
}

// teamGap bounds the highest team's mean MMR less the lowest's.
type teamGap struct{ limit }

func (r *teamGap) Breach(g *Group) float64 {
	g.numbers = g.numbers[:0]
	for team := range g.Draft.Shape.Teams {
		if t := g.Draft.Tally(team); t.Players > 0 {
			g.numbers = append(g.numbers, t.MMR)
		}
	}
	return tagged.Scatter(g.numbers, r.most.After(g.WaitS))
}
