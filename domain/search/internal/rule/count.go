package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
)

func init() {
	registerConstraint(domain.ConstraintCount, func(q *domain.Queue, c constraint) Rule {
		return &count{c, tagged.WordOf(q.Counted(c.given))}
	})
}

// count bounds how many players have a value of a tag.
type count struct {
	constraint
	value tagged.Word
}

func (r *count) Breach(g *Group) float64 {
	return tagged.Miscount(tagged.Having(g.Tags(r.tag), r.value), g.Room, r.least(g.WaitS, 0), r.most(g.WaitS))
}

// Supplies wants enough players with the value for the minimum, and enough without it for the seats past the maximum.
func (r *count) Supplies(g *Group, d Demand) bool {
	tags := g.tagsOf(d.Candidates, r.tag)
	with := tagged.Having(tags, r.value)
	least := r.least(g.WaitS, 0)
	if d.Full {
		least *= d.Groups
	}
	usable := float64(len(tags)-with) + float64(d.Groups)*r.most(g.WaitS)
	return with >= least && usable+tagged.Rounding >= float64(d.Seats)
}
