package search

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

const (
	// maxCredit keeps sums exact enough to compare, however small patience is.
	maxCredit = 1e6
	// slack, times the anchor's credit, is how much more than its credits a seating
	// may cost around the anchor, and still be priced around its own mean, where it costs less.
	slack = 3
	// partyRebate favours parties where they outnumber solos, since the last parties need solos to be left.
	partyRebate = 2
)

// credit picks players for seats, and lets waiting pay for imperfection. Each
// seat has a cost, each player has a credit that grows with their wait, and a
// line-up starts when the credits cover its price.
type credit struct {
	gatherer
	queue  *domain.Queue
	prices domain.CreditRules
	seater seater
	now    int64

	units

	foundSolos     int       // on the walk
	bases          []float64 // one for each of found
	podiums        []podium  // one a role
	bids           []bid     // behind the podiums
	inPairs        bool      // every podium has two places
	listed         []bool
	solos, parties []offer
	turns          []turn   // one an anchor
	order          []uint64 // of the turns
}

func newCredit(q *domain.Queue) *credit {
	s := newShape(q)
	c := &credit{
		gatherer: gatherer{shape: &s, nearest: q.Credit.Nearest, autofill: q.Autofill},
		queue:    q, prices: q.Credit, seater: newSeater(q, &s),
		units: units{1 / q.Credit.MMRUnit, 1 / q.Credit.LatencyUnit, 1 / float64(q.Patience)},
		bids:  make([]bid, s.total),
	}
	c.inPairs = !slices.ContainsFunc(s.roleSeats, func(seats int) bool { return seats*s.teams != 2 })
	rest := c.bids
	for _, seats := range s.roleSeats {
		c.podiums, rest = append(c.podiums, rest[:seats*s.teams]), rest[seats*s.teams:]
	}
	return c
}

// units are kept as their inverses, since multiplying is quicker.
type units struct{ perMMR, perLatency, perWait float64 }

func (u units) mmrCost(distance float64) float64 {
	return (distance * u.perMMR) * (distance * u.perMMR)
}

func (u units) latencyCost(distance float64) float64 { return math.Abs(distance) * u.perLatency }

// earned is one player's credit after a wait.
func (c *credit) earned(wait int64) float64 {
	x := float64(max(wait, 0)) * c.perWait
	if c.prices.Exponent == 1.5 {
		return min(x*math.Sqrt(x), maxCredit)
	}
	return min(math.Pow(x, c.prices.Exponent), maxCredit)
}

// Run takes the anchors in turn. The tickets of a line-up are gone for later ones.
func (c *credit) Run(b Batch) (out Outcome) {
	c.now = b.Now
	c.load(b, c.earned)
	defer c.release()
	for t := range c.inTurn(b.Anchors) {
		if c.taken(t.at) || c.slots[t.at].tried && c.crowded(t.at) {
			continue
		}
		if lineup, ok := c.propose(t); ok {
			out.Lineups = append(out.Lineups, lineup)
		}
	}
	out.Restless = make([]*Entry, 0, len(c.turns))
	for _, t := range c.turns {
		if !c.taken(t.at) {
			c.settle(t, &out)
		}
	}
	return out
}

// release lets go of the batch's tickets, and of the memory that a huge batch took.
func (c *credit) release() {
	if clear(c.slots); cap(c.slots) > 1<<14 {
		c.slots, c.latencies, c.turns, c.order = nil, nil, nil, nil
	}
}

func (c *credit) propose(t *turn) (Lineup, bool) {
	lack := c.survey(t.at)
	t.cut, t.lack, t.deficit = c.cut, lack, math.Inf(1)
	if lack != 0 {
		return Lineup{}, false
	}
	deficit := c.deficit(c.now)
	if t.deficit = deficit; c.partial {
		t.cut, t.deficit = false, 0 // it had enough to choose from
	}
	if deficit > 0 || c.anchor.Size() > 1 && !c.affordsRival(c.limit()-deficit) || !c.seat(c.limit()) {
		return Lineup{}, false
	}
	cost := c.price()
	if cost.Price() <= cost.Credit {
		cost = c.withSides(cost)
	}
	for _, p := range c.seater.picked {
		if c.slots[p.slot].tried = true; cost.Price() <= cost.Credit {
			c.take(p.slot)
		}
	}
	if cost.Price() > cost.Credit {
		return Lineup{}, false
	}
	return Lineup{c.anchor, c.seats(c.seater.picked), cost}, true
}

// limit grows with the anchor's wait, as its line-ups lie further to one side of
// it. But a line-up cannot save more than its distances from the anchor.
func (c *credit) limit() float64 {
	most, farthest := slack*c.slots[c.at].credit, 0.0
	for n := 0; n < len(c.found) && float64(c.total)*farthest < most; n++ {
		farthest = max(farthest, c.bases[n]+c.slots[c.found[n]].credit)
	}
	return min(most, float64(c.total)*farthest+rounding)
}

// survey gathers the tickets in an anchor's reach now. It returns what they lack, or else ranks them.
func (c *credit) survey(at int) (lack Traits) {
	c.gather(at, windowsOf(c.queue, c.slots[at].entry, c.now))
	solos := c.solosFound()
	if c.foundSolos = len(solos); c.slots[at].solo() && c.autofill && !c.queue.MutualWindows && c.plenty(len(solos), len(c.found)-len(solos)) {
		c.found, c.spare, c.partial = solos, c.found, true
	}
	if c.foundSolos < c.total || !c.autofill {
		if lack = c.complete(); lack != 0 {
			return lack
		}
		c.rank(c.now)
	} else if c.rank(c.now); math.IsInf(c.dearest(), 1) { // some role has too few takers
		if found := len(c.found); c.complete() == 0 && len(c.found) > found {
			c.rank(c.now)
		}
	}
	if c.queue.MutualWindows {
		c.keepMutual()
		c.rank(c.now)
	}
	return 0
}
