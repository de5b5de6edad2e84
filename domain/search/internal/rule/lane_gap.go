package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/draft"
)

func init() {
	registerLimit("max_lane_gap", "limits the gap in rating between direct opponents",
		func(q *domain.Queue) *domain.Schedule { return q.MaxLaneGap },
		func(l limit) Rule { return &laneGap{l} })
}

// laneGap bounds the gap in MMR between players who face each other.
type laneGap struct{ limit }

func (r *laneGap) Breach(g *Group) (breach float64) {
	d, most := g.Draft, r.most.After(g.WaitS)
	g.Steps.Spend(2 * len(g.Players))
	for _, teams := range d.Shape.Alike {
		for lane := range d.Shape.Teams[teams[0]].Size {
			g.numbers = g.numbers[:0]
			for _, team := range teams {
				if mmr := d.Tally(team).Lanes[lane]; mmr != draft.NoRating {
					g.numbers = append(g.numbers, mmr)
				}
			}
			breach += tagged.Scatter(g.numbers, most)
		}
	}
	return breach
}
