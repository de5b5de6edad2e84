package search

import (
	"cmp"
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

	bases          []float64 // one for each of found
	podiums        []podium  // one a role
	bids           []bid     // behind the podiums
	listed         []bool
	solos, parties []offer
	turns          []turn
}

// A turn is an anchor, and what became of it.
type turn struct {
	seq  uint64
	at   int
	cut  bool
	lack Traits
	// deficit is how far it surely was from the gate: infinite if its reach
	// lacks something, and 0 if it did not look at all of its reach.
	deficit float64
}

func newCredit(q *domain.Queue) *credit {
	s := newShape(q)
	c := &credit{
		gatherer: gatherer{shape: &s, nearest: q.Credit.Nearest, autofill: q.Autofill},
		queue:    q, prices: q.Credit, seater: newSeater(q, &s),
		units: units{1 / q.Credit.MMRUnit, 1 / q.Credit.LatencyUnit, 1 / float64(q.Patience)},
		bids:  make([]bid, s.total),
	}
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

// Run takes the anchors oldest first. The tickets of a line-up are gone for later ones.
func (c *credit) Run(b Batch) (out Outcome) {
	c.now, c.turns = b.Now, c.turns[:0]
	c.load(b, c.earned)
	defer c.release()
	for _, at := range b.Anchors {
		c.turns = append(c.turns, turn{seq: b.Tickets[at].Seq, at: at})
	}
	slices.SortFunc(c.turns, func(a, b turn) int { return cmp.Compare(a.seq, b.seq) })
	for i := range c.turns {
		if t := &c.turns[i]; !c.taken(t.at) {
			if lineup, ok := c.propose(t); ok {
				out.Lineups = append(out.Lineups, lineup)
			}
		}
	}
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
		c.slots, c.turns = nil, nil
	}
}

func (c *credit) propose(t *turn) (Lineup, bool) {
	if c.newInCrowd(t.at) {
		return Lineup{}, false
	}
	lack := c.survey(t.at)
	t.cut, t.lack, t.deficit = c.cut, lack, math.Inf(1)
	if lack != 0 {
		return Lineup{}, false
	}
	deficit := c.deficit(c.now)
	if t.deficit = deficit; c.partial {
		t.deficit = 0
	}
	if deficit > 0 || !c.seat(c.limit()) {
		return Lineup{}, false
	}
	cost := c.price()
	if cost.Price() > cost.Credit {
		return Lineup{}, false
	}
	if cost = c.withSides(cost); cost.Price() > cost.Credit {
		return Lineup{}, false
	}
	for _, p := range c.seater.picked {
		c.take(p.slot)
	}
	return Lineup{c.anchor, c.seats(c.seater.picked), cost}, true
}

// newInCrowd reports whether a ticket has waited less than a tick, among more
// than it could look at. It has no credit to speak of, and older anchors can take it.
func (c *credit) newInCrowd(at int) bool {
	e := c.slots[at].entry
	if c.now-e.QueuedAt >= int64(c.queue.Tick) || at < c.nearest || at+c.nearest >= len(c.slots) {
		return false
	}
	w := windowsOf(c.queue, e, c.now)
	return w.coversMMR(c.slots[at-c.nearest].mmr) && w.coversMMR(c.slots[at+c.nearest].mmr)
}

// limit grows with the anchor's wait, as its line-ups lie further to one side of it.
func (c *credit) limit() float64 { return slack * c.slots[c.at].credit }

// survey gathers the tickets in an anchor's reach now. It returns what they lack, or else ranks them.
func (c *credit) survey(at int) (lack Traits) {
	c.gather(at, windowsOf(c.queue, c.slots[at].entry, c.now))
	if c.anchor.Size() == 1 && c.autofill && !c.queue.MutualWindows && c.plenty(c.foundSolos, len(c.found)-c.foundSolos) {
		c.dropParties()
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

// keepMutual drops ranked tickets, dearest first, until all their windows cover one another.
func (c *credit) keepMutual() {
	order := make([]int, len(c.found))
	for n := range order {
		order[n] = n
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(c.bases[a], c.bases[b]) })
	group := newClique(c.queue, c.anchor, c.now)
	for _, n := range order {
		if !group.admit(c.slots[c.found[n]].entry) {
			c.found[n] = -1
		}
	}
	c.found = slices.DeleteFunc(c.found, func(i int32) bool { return i < 0 })
}

// seat hands the ranked tickets to the seater, with the podiums' solos on their primary roles first.
func (c *credit) seat(limit float64) bool {
	anchor := offer{c.anchor, -c.slots[c.at].credit, c.at}
	c.solos, c.parties, c.listed = c.solos[:0], c.parties[:0], append(c.listed[:0], make([]bool, len(c.found))...)
	for role, p := range c.podiums {
		for _, b := range p {
			if n := b.bidder(); b != noBid && c.slots[c.found[n]].solo() && c.slots[c.found[n]].primary == 1<<role {
				c.solos, c.listed[n] = append(c.solos, offer{c.slots[c.found[n]].entry, c.bases[n], int(c.found[n])}), true
			}
		}
	}
	rebate := 0.0
	if len(c.found)-c.foundSolos > c.foundSolos {
		rebate = partyRebate
	}
	span, protection := -anchor.base, c.anchor.protection()
	for n, i := range c.found {
		s, base := &c.slots[i], c.bases[n]
		if math.Abs(base) > span {
			span = math.Abs(base)
		}
		if s.protection > protection {
			protection = s.protection
		}
		if !s.solo() {
			c.parties = append(c.parties, offer{s.entry, base - rebate, int(i)})
		} else if !c.listed[n] {
			c.solos = append(c.solos, offer{s.entry, base, int(i)})
		}
	}
	return c.seater.seat(anchor, c.solos, c.parties, span+rebate+(c.prices.Secondary+c.prices.Autofill)*(1+float64(protection)), limit)
}

// price weighs the seating around its own mean, before it has sides.
func (c *credit) price() (cost domain.Cost) {
	var mmr, latency float64
	for _, p := range c.seater.picked {
		mmr, latency = mmr+p.Entry.MMR, latency+p.Entry.Latency
	}
	mmr, latency = mmr/float64(c.total), latency/float64(c.total)
	for _, p := range c.seater.picked {
		cost.MMR += c.mmrCost(p.Entry.MMR - mmr)
		cost.Latency += c.latencyCost(p.Entry.Latency - latency)
		cost.Roles += c.seater.roleCost(p.member(), p.role)
		cost.Credit += c.earned(c.now - p.Entry.QueuedAt)
	}
	return cost
}

func (c *credit) withSides(cost domain.Cost) domain.Cost {
	b := c.seater.chooseSides()
	cost.Roles += b.autofill
	cost.Parties, cost.TeamGap = c.prices.UnevenParties*float64(b.unevenness), b.gap
	return cost
}
