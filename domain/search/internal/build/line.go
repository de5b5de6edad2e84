package build

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain/search/internal/price"
)

// A line is the order in which candidates are tried. The anchor is first. Then come those that are worth a seat at
// the going prices: the parties, largest first while there is room, and then the solos. The rest follow by cost.
type line struct {
	order []entrant
	// sorted is how many are in their places. Most builds need only those, so the rest are sorted when one needs more.
	sorted int
	picked int // of the rest, one at a time
	costs  []float64
	going  price.Going

	parties, solos, rest []entrant
}

// An entrant is a candidate, and how much more it costs than its seats go for.
type entrant struct {
	candidate int
	margin    float64
	role      uint8 // in which a solo is worth a seat
}

func byMargin(a, b entrant) int {
	if a.margin != b.margin {
		return cmp.Compare(a.margin, b.margin)
	}
	return a.candidate - b.candidate
}

// worthIt is the highest margin of a ticket that is worth its seats. It allows for rounding.
const worthIt = 1e-6

func (b *Builder) arrange(costs []float64, going price.Going) {
	d := b.draft
	b.costs, b.going = costs, going
	b.order, b.parties, b.solos, b.rest = b.order[:0], b.parties[:0], b.solos[:0], b.rest[:0]
	for i := range d.Candidates {
		c := &d.Candidates[i]
		e := entrant{candidate: i}
		switch {
		case c.Size > 1:
			e.margin = b.price.Margin(c, costs[i], &going)
		case costs[i] > going.Highest:
			e.margin = math.Inf(1)
		default:
			e.role, e.margin = b.price.BestRole(c.Picks, &going)
			e.margin += costs[i]
		}
		switch {
		case d.IsAnchor(i):
			b.order = append(b.order, e)
		case c.Size > 1:
			b.parties = append(b.parties, e)
		case e.margin <= worthIt:
			b.solos = append(b.solos, e)
		default:
			b.rest = append(b.rest, e)
		}
	}
	b.admitParties()
	slices.SortFunc(b.solos, byMargin)
	b.order = append(b.order, b.solos...)
	b.sorted, b.picked = len(b.order), 0
	b.order = append(b.order, b.rest...)
}

// admitParties puts the parties that are worth their seats in the line, and the others with the rest.
func (b *Builder) admitParties() {
	size := func(e entrant) uint8 { return b.draft.Candidates[e.candidate].Size }
	slices.SortFunc(b.parties, func(x, y entrant) int { return cmp.Or(int(size(y))-int(size(x)), byMargin(x, y)) })
	for rest := b.parties; len(rest) > 0; {
		count := 1
		for count < len(rest) && size(rest[count]) == size(rest[0]) {
			count++
		}
		admitted := b.worthTheirSeats(rest[:count], size(rest[0]))
		b.order = append(b.order, rest[:admitted]...)
		b.rest = append(b.rest, rest[admitted:count]...)
		rest = rest[count:]
	}
}

// worthTheirSeats counts the cheapest parties of one size that should play. Between two like teams they come in pairs.
func (b *Builder) worthTheirSeats(parties []entrant, size uint8) (count int) {
	d := b.draft
	for count < len(parties) && parties[count].margin <= worthIt {
		count++
	}
	playing := count
	if !d.Running && d.Candidates[0].Size == size {
		playing++
	}
	if !b.shape.Mirrored() || playing%2 == 0 {
		return count
	}
	// The odd one gets a rival, or stays out, or plays without one: whichever is cheapest.
	alone := b.price.Parties(1, 0)
	rival, out := math.Inf(1), math.Inf(1)
	if count < len(parties) {
		rival = parties[count].margin
	}
	if count > 0 {
		out = -parties[count-1].margin
	}
	switch min(rival, out, alone) {
	case alone:
		return count
	case rival:
		return count + 1
	}
	return count - 1
}

// candidateAt returns the one at a place in the line. A solo whose role has gone to others falls back to the rest.
func (b *Builder) candidateAt(place int) int {
	for place < b.sorted && b.picked == 0 && b.displaced(b.order[place]) {
		e := b.order[place]
		copy(b.order[place:], b.order[place+1:b.sorted])
		b.sorted--
		b.order[b.sorted] = e
	}
	if place == b.sorted {
		b.sortFurther()
	}
	return b.order[place].candidate
}

func (b *Builder) displaced(e entrant) bool {
	d := b.draft
	return d.Open[e.role] == 0 && d.Candidates[e.candidate].Size == 1 && !d.IsAnchor(e.candidate)
}

// sortFurther picks the next of the rest, by what they would cost in the roles that are
// still open. A build that has needed several is likely to need many, and has them all sorted.
func (b *Builder) sortFurther() {
	const several = 8
	byRole := b.going.ByRole
	for role := range b.shape.RoleNames {
		if b.draft.Open[role] == 0 {
			byRole[role] -= min(b.price.OffRole, price.MaxCredit) // somebody would have to move
		}
	}
	going := b.price.GoingOf(byRole)
	rest := b.order[b.sorted:]
	b.steps.Spend(len(rest))
	b.picked++
	if b.picked > several {
		for i := range rest {
			rest[i].margin = b.marginAsExtra(rest[i].candidate, &going)
		}
		slices.SortFunc(rest, byMargin)
		b.steps.Spend(8 * len(rest))
		b.sorted = len(b.order)
		return
	}
	best, least := 0, math.Inf(1)
	for i, e := range rest {
		if b.costs[e.candidate]-going.Highest+b.lateness(e.candidate) >= least {
			continue
		}
		if margin := b.marginAsExtra(e.candidate, &going); margin < least {
			best, least = i, margin
		}
	}
	rest[0], rest[best] = rest[best], rest[0]
	b.sorted++
}

// marginAsExtra is the margin of each player of a candidate from the rest.
func (b *Builder) marginAsExtra(candidate int, going *price.Going) float64 {
	c := &b.draft.Candidates[candidate]
	return b.price.Margin(c, b.costs[candidate], going)/float64(c.Size) + b.lateness(candidate)
}

// lateness is the price of a party that comes too late to have a rival.
func (b *Builder) lateness(candidate int) float64 {
	if b.draft.Candidates[candidate].Size == 1 || !b.shape.Mirrored() {
		return 0
	}
	return b.price.Parties(1, 0)
}
