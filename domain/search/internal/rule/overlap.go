package rule

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func init() {
	registerConstraint(domain.ConstraintOverlap, func(_ *domain.Queue, c constraint) Rule { return &overlap{c} })
}

// overlap wants everyone's lists to share some values, and chooses one of them for the match.
type overlap struct{ constraint }

func (r *overlap) Breach(g *Group) float64 {
	return float64(g.counter.Unshared(g.Tags(r.tag), r.least(g.WaitS, 1)))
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

// Settle chooses the shared value that stands earliest in the players' lists, summed.
func (r *overlap) Settle(g *Group, l *draft.Lineup) {
	tags := g.Tags(r.tag)
	listed := tags[0].Listed
	best, least := -1, math.MaxInt
	for i, value := range listed {
		if tagged.Having(tags, tagged.WordOf(value)) < len(tags) {
			continue
		}
		places := 0
		for _, t := range tags {
			places += slices.Index(t.Listed, value)
		}
		if places < least || places == least && value < listed[best] {
			best, least = i, places
		}
	}
	if best < 0 {
		return
	}
	if l.Chosen == nil {
		l.Chosen = map[string]string{}
	}
	l.Chosen[r.given.Overlap] = tags[0].Given[best]
}
