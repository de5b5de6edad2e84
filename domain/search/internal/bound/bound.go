// Package bound tells, without building a line-up, that some candidates cannot start one: by counting them, and by
// taking the cheapest for each seat. More candidates or a later time never make its answer worse. So asked about
// now it is the gate that spares most anchors a line-up, and asked about later it proves that an anchor may sleep.
package bound

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// An old anchor's line-ups lie ever further to one side of it, and cost less around their own mean than
// around the anchor. So it is let off lenience times the credit that it has earned beyond lenientFrom.
const lenience, lenientFrom = 3, 1

// The gaps between teams and lanes usually take at least gapsShare of each player's first credit.
const gapsShare = 0.1

// A Bound is scratch memory, for one goroutine.
type Bound struct {
	shape    *shape.Shape
	rules    *rule.Set
	price    *price.Price
	autofill bool

	census   Census
	costs    []float64
	cheapest []ranking // by role
	order    []int
}

// New returns the bound of a queue.
func New(q *domain.Queue, s *shape.Shape, rules *rule.Set, p *price.Price) *Bound {
	b := &Bound{shape: s, rules: rules, price: p, autofill: q.Autofill}
	for _, seats := range s.RoleSeats {
		b.cheapest = append(b.cheapest, make(ranking, seats))
	}
	return b
}

// A Verdict is what the bound says of some candidates, of which the first is the anchor.
type Verdict struct {
	// Players counts theirs, and Fewest is how many may start a match.
	Players, Fewest int
	// Lacks has traits such that no full match is possible until a ticket with one of them comes, or is 0.
	Lacks ticket.Traits
	// Unsupplied is the rule that they lack players for, if that is what they lack.
	Unsupplied *rule.Terms
	// Scarce has the roles that too few of them picked.
	Scarce ticket.Traits
	// Full and Short are how much credit they surely lack for such a match. They are infinite if there is none.
	Full, Short float64
	// Likely adds to Full a guess at what the gaps, the anchor's own seats and a rival for it cost. That may
	// rise with more candidates, so it spares an anchor a line-up but proves nothing.
	Likely float64

	// Costs has each one's net cost around the anchor, until the bound is asked again. Going is the price of the
	// dearest seat of each role. Both are set if any match is possible.
	Costs []float64
	Going price.Going
}

// Deficit is how much credit they surely lack for any match.
func (v *Verdict) Deficit() float64 { return min(v.Full, v.Short) }

// LacksSizes reports whether their parties cannot add up to full teams.
func (v *Verdict) LacksSizes() bool { return v.Unsupplied == nil && v.Lacks >= ticket.SizeTrait(1) }

// Of judges an anchor's candidates at a time.
func (b *Bound) Of(candidates []draft.Candidate, at int64) Verdict {
	anchor := &candidates[0]
	v := Verdict{Full: math.Inf(1), Short: math.Inf(1), Likely: math.Inf(1)}
	v.Fewest = b.shape.Fewest(anchor.Entry.WaitS(at))
	b.count(candidates, at, &v)
	enoughForShort := v.Fewest < b.shape.Seats && v.Players >= v.Fewest
	mayBeShort := enoughForShort && b.rules.Unsupplied(candidates, v.Fewest, at) == nil
	if v.Lacks != 0 && !mayBeShort {
		return v
	}
	b.costs = b.price.Weigh(b.costs, candidates, b.price.CentreAt(anchor.MMR, anchor.Lag))
	v.Costs = b.costs
	sum := b.rank(candidates, &v)
	if v.Lacks == 0 {
		earned := anchor.Credit - float64(anchor.Entry.Worth)
		v.Full = sum - lenience*max(0, earned-lenientFrom)*float64(anchor.Size)
		gaps := gapsShare * float64(b.shape.Seats) * min(anchor.Credit, 1)
		v.Likely = v.Full + gaps + b.surcharge(candidates, &v.Going)
	}
	if mayBeShort {
		v.Short = b.shortDeficit(candidates, v.Fewest)
	}
	return v
}

// surcharge is how much more than the going prices the anchor costs, and with a party the cheapest rival for it.
func (b *Bound) surcharge(candidates []draft.Candidate, going *price.Going) float64 {
	own := max(0, b.price.Margin(&candidates[0], b.costs[0], going))
	if candidates[0].Size == 1 || !b.shape.Mirrored() {
		return own
	}
	rival := b.price.Parties(1, 0)
	for i := 1; i < len(candidates) && rival > 0; i++ {
		if candidates[i].Size > 1 && b.costs[i]-going.Highest < rival {
			rival = min(rival, b.price.Margin(&candidates[i], b.costs[i], going))
		}
	}
	return own + max(0, rival)
}

// count rules a full match out by the sizes of the parties, by their roles, or by a rule.
func (b *Bound) count(candidates []draft.Candidate, at int64, v *Verdict) {
	sizes := sizesOf(candidates[1:])
	v.Players = sizes.Players() + int(candidates[0].Size)
	if !b.shape.Packs(&sizes, int(candidates[0].Size)) {
		for size := 1; size <= b.shape.MaxParty; size++ {
			if int(sizes[size]) < b.shape.Seats/size {
				v.Lacks |= ticket.SizeTrait(size)
			}
		}
		return
	}
	if !b.autofill {
		b.census.Take(b.shape, candidates)
		roles, _ := b.census.Shortfall()
		v.Lacks = ticket.Traits(roles)
	}
	if v.Lacks == 0 {
		v.Unsupplied = b.rules.Unsupplied(candidates, b.shape.Seats, at)
	}
	if v.Unsupplied != nil {
		v.Lacks = ticket.AnyTrait
	}
}

func sizesOf(candidates []draft.Candidate) (sizes shape.Sizes) {
	solos := int16(0)
	for i := range candidates {
		if size := candidates[i].Size; size == 1 {
			solos++
		} else {
			sizes[size]++
		}
	}
	sizes[1] = solos
	return sizes
}

// shortDeficit is the net cost of the anchor, of the cheapest who make up the fewest, and of all who pay their way.
func (b *Bound) shortDeficit(candidates []draft.Candidate, fewest int) float64 {
	b.order = b.order[:0]
	for i := range candidates {
		b.order = append(b.order, i)
	}
	slices.SortFunc(b.order[1:], func(i, k int) int { return cmp.Compare(b.costs[i], b.costs[k]) })
	sum, openSeats := 0.0, b.price.OpenSeats(b.shape.Seats-1)
	for _, i := range b.order {
		players, each := int(candidates[i].Size), b.costs[i]+openSeats
		if i > 0 && each > 0 {
			players = min(players, max(fewest, 0))
		}
		sum += float64(players) * each
		fewest -= players
	}
	return sum
}
