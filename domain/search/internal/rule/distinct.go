package rule

import (
	"github.com/muster/muster/domain"
)

func init() {
	registerConstraint(domain.ConstraintDistinct, func(_ *domain.Queue, c constraint) Rule { return &distinct{c} })
}

// distinct wants no two players to have the same value of a tag.
type distinct struct{ constraint }

func (r *distinct) Breach(g *Group) float64 { return float64(g.counter.Repeats(g.Tags(r.tag), 1)) }

// Supplies counts each value once for each group.
func (r *distinct) Supplies(g *Group, d Demand) bool {
	tags := g.tagsOf(d.Candidates, r.tag)
	return len(tags)-g.counter.Repeats(tags, d.Groups) >= d.Seats
}
