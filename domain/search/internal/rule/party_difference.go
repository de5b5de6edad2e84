package rule

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
)

func init() {
	registerLimit("max_party_difference", "parties must face parties of about their size",
		func(q *domain.Queue) *domain.Schedule { return q.MaxPartyDifference },
		func(l limit) Rule { return &partyDifference{limit: l} })
}

// partyDifference bounds how far the parties of like teams differ in size.
type partyDifference struct {
	limit
	kinds []teamKind
}

// A teamKind is the teams that have the same sizes of parties.
type teamKind struct {
	parties *shape.Sizes
	teams   int
}

// Breach sums what the teams differ by too much from the most typical of them, and on average from one another.
func (r *partyDifference) Breach(g *Group) (breach float64) {
	d := g.Draft
	most := int(math.Floor(r.most.After(g.WaitS) + tagged.Rounding))
	for _, teams := range d.Shape.Alike {
		r.count(d, teams)
		g.Steps.Spend(len(teams) + len(r.kinds)*len(r.kinds))
		typical, all := math.MaxInt, 0
		for i := range r.kinds {
			excess := 0
			for k := range r.kinds {
				excess += r.kinds[k].teams * max(0, d.Shape.Unevenness(r.kinds[i].parties, r.kinds[k].parties)-most)
			}
			typical = min(typical, excess)
			all += r.kinds[i].teams * excess
		}
		if all > 0 {
			breach += (float64(typical) + float64(all)/float64(len(teams))) / 2
		}
	}
	return breach
}

// count sorts some teams that have anybody in them into kinds.
func (r *partyDifference) count(d *draft.Draft, teams []int) {
	r.kinds = r.kinds[:0]
	for _, team := range teams {
		t := d.Tally(team)
		if t.Players == 0 {
			continue
		}
		if i := slices.IndexFunc(r.kinds, func(k teamKind) bool { return *k.parties == t.Parties }); i >= 0 {
			r.kinds[i].teams++
		} else {
			r.kinds = append(r.kinds, teamKind{&t.Parties, 1})
		}
	}
}
