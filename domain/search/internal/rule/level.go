package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
)

func init() {
	registerConstraint(domain.ConstraintLevel, func(_ *domain.Queue, c constraint) Rule {
		c.Scope = Sides
		return &level{c}
	})
}

// level bounds the highest team's mean of a number less the lowest's.
type level struct{ constraint }

func (r *level) Breach(g *Group) float64 {
	d := g.Draft
	g.numbers = g.numbers[:0]
	for team := range d.Shape.Teams {
		players := d.Shape.Teams[team].Size - d.Free[team]
		if players == 0 || !r.covers(&d.Shape.Teams[team]) {
			continue
		}
		sum, seats := 0.0, d.Team(team)
		for i := range seats {
			if seats[i].Taken() {
				sum += seats[i].Player.Tag(r.tag).Number
			}
		}
		g.numbers = append(g.numbers, sum/float64(players))
	}
	return tagged.Scatter(g.numbers, r.most(g.WaitS))
}
