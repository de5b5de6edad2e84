package bound

import (
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A ranking keeps the lowest costs for the seats of one role, in order.
type ranking []float64

// offer takes a cost that is lower than its highest, and returns the new highest.
func (r ranking) offer(cost float64) float64 {
	i := len(r) - 1
	for ; i > 0 && r[i-1] > cost; i-- {
		r[i] = r[i-1]
	}
	r[i] = cost
	return r[len(r)-1]
}

// dearest has the highest cost in each role's ranking.
type dearest = [shape.MaxRoles]float64

// rank finds the cheapest players for the seats of each role, letting one player take several roles,
// and returns what they cost. It notes the going prices, and the roles that are scarce.
func (b *Bound) rank(candidates []draft.Candidate, v *Verdict) (sum float64) {
	var going dearest
	for role, r := range b.cheapest {
		for i := range r {
			r[i] = math.Inf(1)
		}
		going[role] = math.Inf(1)
	}
	b.offerFirstPicks(candidates, &going)
	b.offerOthers(candidates, domain.FitSecondary, &going)
	for role := range b.cheapest {
		if math.IsInf(going[role], 1) {
			v.Scarce |= 1 << ticket.Traits(role)
		}
	}
	if b.autofill {
		b.offerOthers(candidates, domain.FitAutofill, &going)
	}
	for role, r := range b.cheapest {
		for _, cost := range r {
			sum += cost
		}
		going[role] = min(going[role], 4*price.MaxCredit)
	}
	v.Going = b.price.GoingOf(going)
	return sum
}

func (b *Bound) offer(roles shape.Roles, cost float64, going *dearest) {
	for ; roles != 0; roles = roles.Rest() {
		if role := roles.First(); cost < going[role] {
			going[role] = b.cheapest[role].offer(cost)
		}
	}
}

func (b *Bound) offerFirstPicks(candidates []draft.Candidate, going *dearest) {
	for i, cost := range b.costs {
		c := &candidates[i]
		if first := c.Picks.First; cost < going[first.First()] || !first.Single() {
			b.offer(first, cost, going)
		}
		for player := 1; player < int(c.Size); player++ {
			b.offer(c.Entry.Players[player].Picks.First, cost, going)
		}
	}
}

// offerOthers offers players to the roles that suit them less well, where that could win a seat.
func (b *Bound) offerOthers(candidates []draft.Candidate, fit domain.Fit, going *dearest) {
	extra := b.price.Roles.Second
	if fit == domain.FitAutofill {
		extra = b.price.Roles.Autofill
	}
	lowest, highest := math.Inf(1), math.Inf(-1)
	for role, r := range b.cheapest {
		lowest, highest = min(lowest, r[0]), max(highest, going[role])
	}
	if len(b.cheapest) == 1 || lowest+extra >= highest {
		return // the cheapest of all has a seat, and even they could not win another
	}
	for i, cost := range b.costs {
		if cost+extra >= highest {
			continue
		}
		for k := range candidates[i].Entry.Players {
			picks := candidates[i].Entry.Players[k].Picks
			roles := picks.Second &^ picks.First
			if fit == domain.FitAutofill {
				roles = b.shape.AllRoles &^ picks.Any()
			}
			b.offer(roles, cost+extra*float64(1+picks.Protection), going)
		}
	}
}
