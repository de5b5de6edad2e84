package rule

import (
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func init() {
	registerConstraint(domain.ConstraintNear, func(_ *domain.Queue, c constraint) Rule { return &near{c} })
}

// near bounds the highest of the players' numbers less the lowest.
type near struct{ constraint }

func (r *near) Breach(g *Group) float64 {
	g.numbers = tagged.AppendNumbers(g.numbers[:0], g.Tags(r.tag))
	return tagged.Scatter(g.numbers, r.most(g.WaitS))
}

// Offers cuts the numbers into spans a little wider than the rule ever allows, and gives the ticket's.
func (r *near) Offers(keys []Key, e *ticket.Entry) []Key {
	span := 1.001 * (r.given.Max.Final() + 1)
	return append(keys, Key(int64(math.Floor(e.Players[0].Tag(r.tag).Number/span))))
}

// Needs gives that span, and the two beside it.
func (r *near) Needs(keys []Key, e *ticket.Entry) []Key {
	keys = r.Offers(keys, e)
	own := keys[len(keys)-1]
	return append(keys, own-1, own+1)
}
