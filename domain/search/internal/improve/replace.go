package improve

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/shape"
)

// triesPerSeat is how many replacements of one player are scored in a round.
const triesPerSeat = 8

// A replacer gives seats to tickets from the bench: those in reach that have none.
type replacer struct {
	*Improver
	// costs has each candidate's net cost around the line-up's centre.
	costs []float64
	// bench has the solos who may be worth a seat, cheapest first.
	bench []int
	// leavers has the ways to make room for a party, and exchanges the best that are made of those.
	leavers, exchanges []exchange
}

// solos is the move that replaces one solo with another.
func (r *replacer) solos() {
	d := r.draft
	r.weigh()
	dearest := math.Inf(-1)
	for seat := range d.Seats {
		if r.replaceable(seat) {
			dearest = max(dearest, r.vacancyOf(seat).worth)
		}
	}
	r.bench = r.bench[:0]
	for i, cost := range r.costs {
		if cost < dearest && d.Candidates[i].Size == 1 && !d.Seated(i) {
			r.bench = append(r.bench, i)
		}
	}
	if len(r.bench) == 0 {
		return
	}
	slices.SortFunc(r.bench, func(i, k int) int { return cmp.Or(cmp.Compare(r.costs[i], r.costs[k]), i-k) })
	for seat := 0; seat < len(d.Seats) && !r.steps.Out(); seat++ {
		if r.replaceable(seat) && !r.replace(seat) && r.aim == price.Players {
			r.replaceThroughAnother(seat)
		}
	}
}

func (r *replacer) weigh() {
	r.costs = r.price.Weigh(r.costs, r.draft.Candidates, r.score.Centre)
	r.steps.Spend(len(r.costs))
}

func (r *replacer) replaceable(seat int) bool {
	s := &r.draft.Seats[seat]
	return r.draft.MayLeave(s) && s.MovesAlone()
}

// costIn is a solo's net cost in a role.
func (r *replacer) costIn(candidate int, role uint8) float64 {
	return r.costs[candidate] + r.price.Roles.Of(r.draft.Candidates[candidate].Picks, role)
}

// replace gives a seat to the first on the bench who does better in it.
func (r *replacer) replace(seat int) bool {
	d := r.draft
	v, tries := r.vacancyOf(seat), triesPerSeat
	for _, i := range r.bench {
		if r.costs[i] >= v.worth || tries == 0 {
			break
		}
		cost := r.costIn(i, v.seat.Role)
		if cost >= v.worth || d.Seated(i) || cost+r.misfit(&v, d.Candidates[i].Entry) >= v.worth {
			continue
		}
		tries--
		mark := d.Mark()
		d.Give(seat, i, 0)
		if r.keep(mark) {
			return true
		}
	}
	return false
}

// replaceThroughAnother moves a player of another role to a solo's seat, and gives theirs to the bench.
func (r *replacer) replaceThroughAnother(seat int) {
	d := r.draft
	s := &d.Seats[seat]
	least := r.costIn(int(s.Candidate), s.Role)
	if len(r.shape.RoleNames) == 1 || least <= r.costs[r.bench[0]] {
		return
	}
	var known shape.Roles
	var cheapest [shape.MaxRoles]int
	mover := -1
	for i := range d.Seats {
		other := &d.Seats[i]
		if !mayTake(other, s) {
			continue
		}
		moving := r.moveCost(other, s.Role)
		if moving+r.costs[r.bench[0]] >= least {
			continue
		}
		if !known.Has(other.Role) {
			known |= 1 << other.Role
			cheapest[other.Role] = r.cheapestFor(other.Role, r.bench)
		}
		if newcomer := cheapest[other.Role]; newcomer >= 0 && moving+r.costIn(newcomer, other.Role) < least {
			mover, least = i, moving+r.costIn(newcomer, other.Role)
		}
	}
	if mover >= 0 {
		mark := d.Mark()
		d.Swap(seat, mover)
		d.Give(mover, cheapest[d.Seats[mover].Role], 0)
		r.keep(mark)
	}
}

// cheapestFor returns the one of some solos who has no seat and costs least in a role, or -1.
func (r *replacer) cheapestFor(role uint8, solos []int) int {
	best, least := -1, float64(shape.Forbidden/2)
	for _, i := range solos {
		if r.costs[i] < least && !r.draft.Seated(i) && r.costIn(i, role) < least {
			best, least = i, r.costIn(i, role)
		}
	}
	r.steps.Spend(len(solos))
	return best
}

// seatCost is the net cost of whoever has a seat.
func (r *replacer) seatCost(s *draft.Seat) float64 {
	return r.costs[s.Candidate] + r.price.Roles.Of(s.Player.Picks, s.Role)
}
