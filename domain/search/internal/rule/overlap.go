package rule

import (
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func init() {
	registerConstraint(domain.ConstraintOverlap, func(q *domain.Queue, c constraint) Rule {
		return &overlap{c, newChooser(q, c.given)}
	})
}

// overlap wants everyone's lists to share some values, and chooses one of them for the match.
type overlap struct {
	constraint
	chooser chooser
}

// Counting a value takes about as long as stepsPerValue. That is only needed where the rule is broken.
const stepsPerValue = 6

func (r *overlap) Breach(g *Group) float64 {
	tags := g.Tags(r.tag)
	lacking := g.counter.Unshared(tags, r.least(g.WaitS, 1))
	if lacking > 0 {
		g.Steps.AddOverhead(stepsPerValue * (tagged.CountValues(tags) - len(tags)))
	}
	return float64(lacking)
}

func (r *overlap) Offers(keys []Key, e *ticket.Entry) []Key {
	return appendValues(keys, &e.Players[0].Tag(r.tag).Values)
}

func (r *overlap) Needs(keys []Key, e *ticket.Entry) []Key {
	if r.least(math.MaxFloat64, 1) == 0 {
		return keys
	}
	return r.Offers(keys, e)
}

// Settle chooses one of the values that everyone shares.
func (r *overlap) Settle(g *Group, l *draft.Lineup) {
	value := r.chooser.choose(g, g.Tags(r.tag))
	if value == "" {
		return
	}
	if l.Chosen == nil {
		l.Chosen = map[string]string{}
	}
	l.Chosen[r.given.Overlap] = value
}
