package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func init() {
	registerConstraint(domain.ConstraintSame, func(_ *domain.Queue, c constraint) Rule { return &same{c} })
}

// same wants everyone to have one value of a tag.
type same struct{ constraint }

func (r *same) Breach(g *Group) float64 { return float64(g.counter.Strays(g.Tags(r.tag))) }

// Supplies gives each team one of the commonest values. While the rule binds a whole
// match, every candidate has the anchor's.
func (r *same) Supplies(g *Group, d Demand) bool {
	return r.Scope == Match || g.counter.Commonest(g.tagsOf(d.Candidates, r.tag), d.Groups) >= d.Seats
}

func (r *same) Offers(keys []Key, e *ticket.Entry) []Key {
	return append(keys, Key(e.Players[0].Tag(r.tag).Key.Hash))
}

func (r *same) Needs(keys []Key, e *ticket.Entry) []Key { return r.Offers(keys, e) }
