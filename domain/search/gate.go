package search

import (
	"math"
	"slices"
)

// A bid is a cost in fixed point, with the bidder in its low bits, so that
// bids can be ranked without a branch.
type bid int64

const (
	bidderBits = 16
	bidUnit    = 1 << 14
	maxBid     = 1 << 32 // as a cost
	noBid      = bid(math.MaxInt64)
)

func bidOf(cost float64, bidder int) bid {
	if cost > maxBid {
		return maxBid*bidUnit<<bidderBits | bid(bidder)
	}
	return bid(cost*bidUnit)<<bidderBits | bid(bidder)
}

func (b bid) bidder() int { return int(b & (1<<bidderBits - 1)) }

func (b bid) cost() float64 {
	if b == noBid {
		return math.Inf(1)
	}
	return float64(b>>bidderBits) / bidUnit
}

// A podium keeps the lowest bids for one role's seats, in order.
type podium []bid

func (p podium) offer(b bid) {
	for i, held := range p {
		p[i], b = min(held, b), max(held, b)
	}
}

func (p podium) sum() (sum float64) {
	for _, b := range p {
		sum += b.cost()
	}
	return sum
}

// rank prices the gathered tickets around the anchor, less their credit at a
// time, and offers each player to the podiums of the roles that they picked.
func (c *credit) rank(at int64) {
	for i := range c.bids {
		c.bids[i] = noBid
	}
	c.weigh(at)
	all := roleSet(1<<len(c.podiums) - 1)
	if !c.inPairs || !c.offerInPairs() {
		for n, base := range c.bases {
			if s := &c.slots[c.found[n]]; !c.inPairs || s.lane == noLane {
				c.offerFirstPicks(s.entry, base, n)
			}
		}
	}
	c.rankOthers(c.prices.Secondary, func(primary, secondary roleSet) roleSet { return secondary & all &^ primary })
}

// offerFirstPicks charges two friends who want one seat half an off-role seat
// each. That may overstate a line-up's cost, so it is only for a pool with plenty of others.
func (c *credit) offerFirstPicks(e *Entry, base float64, bidder int) {
	if c.partial && c.clash(e) {
		base += min(c.prices.Secondary, c.prices.Autofill) / float64(e.Size())
	}
	for i := range e.members {
		c.bidFor(e.members[i].primary&roleSet(1<<len(c.podiums)-1), base, bidder)
	}
}

// offerInPairs is the quick way for most games, whose roles have two seats each.
// It offers the solos with one first pick, and reports whether there were no others.
func (c *credit) offerInPairs() bool {
	var first, second [2 * noLane]bid
	for lane := range noLane + 1 {
		first[lane], second[lane] = noBid, noBid
	}
	slots, bases := c.slots, c.bases[:len(c.found)]
	for n, i := range c.found {
		b, lane := bidOf(bases[n], n), slots[i].lane%(2*noLane)
		first[lane], second[lane] = min(first[lane], b), min(second[lane], max(first[lane], b))
	}
	for role, p := range c.podiums {
		p[0], p[1] = first[role], second[role]
	}
	return first[noLane] == noBid
}

// weigh notes what each gathered ticket's players cost around the anchor, less their credit at a time.
func (c *credit) weigh(at int64) {
	slots, w, u := c.slots, c.windows, c.units
	bases := slices.Grow(c.bases[:0], len(c.found))[:len(c.found)]
	for n, i := range c.found {
		s := &slots[i]
		bases[n] = u.mmrCost(s.mmr-w.mmr) + u.latencyCost(s.latency-w.latency) - s.credit
	}
	if c.bases = bases; at != c.now {
		for n, i := range c.found {
			bases[n] -= c.earned(at-slots[i].entry.QueuedAt) - slots[i].credit
		}
	}
}

func (c *credit) bidFor(roles roleSet, cost float64, bidder int) {
	for b := bidOf(cost, bidder); roles != 0; roles &= roles - 1 {
		c.podiums[roles.first()].offer(b)
	}
}

// dearest is the highest bid on any podium.
func (c *credit) dearest() float64 {
	dearest := bid(math.MinInt64)
	for _, p := range c.podiums {
		dearest = max(dearest, p[len(p)-1])
	}
	return dearest.cost()
}

// rankOthers offers players to roles that cost them extra, where that could win a place.
func (c *credit) rankOthers(extra float64, rolesOf func(primary, secondary roleSet) roleSet) {
	limit, cheapest := c.dearest()+1.0/bidUnit-extra, noBid
	for _, p := range c.podiums {
		cheapest = min(cheapest, p[0])
	}
	if cheapest.cost()-1.0/bidUnit >= limit && cheapest != noBid {
		return // the cheapest of all is on a podium, and even they could not
	}
	for n, base := range c.bases {
		if base >= limit {
			continue
		}
		if s := &c.slots[c.found[n]]; s.solo() {
			c.bidFor(rolesOf(s.primary, s.secondary), base+extra*(1+float64(s.protection)), n)
		} else {
			for _, m := range s.entry.members {
				c.bidFor(rolesOf(m.primary, m.secondary), base+extra*(1+float64(m.protection)), n)
			}
		}
		limit = c.dearest() + 1.0/bidUnit - extra
	}
}

// deficit is the gate that spares most anchors a seating. It is what the anchor
// and the ranked players who are cheapest for each role cost beyond their
// credits, letting one player take several seats. More tickets or more time
// never raise it.
func (c *credit) deficit(at int64) float64 {
	if all := roleSet(1<<len(c.podiums) - 1); c.autofill {
		c.rankOthers(c.prices.Autofill, func(primary, secondary roleSet) roleSet { return all &^ (primary | secondary) })
	}
	credit, least := c.earned(at-c.anchor.QueuedAt), math.Inf(1)
	if c.anchor.Size() > 1 {
		return c.withParty(credit)
	}
	var sums [maxRoles]float64
	for role, p := range c.podiums {
		sums[role] = p.sum()
	}
	for role, p := range c.podiums {
		sum := c.seater.roleCost(&c.anchor.members[0], role) - credit + p[:len(p)-1].sum()
		for other := range c.podiums {
			if other != role {
				sum += sums[other]
			}
		}
		if sum < least {
			least = sum
		}
	}
	return least
}

// affordsRival reports whether some room may cover what a party anchor adds to the deficit, for
// having to sit and for needing a rival. That may rise with more tickets, so no sleep rests on it.
func (c *credit) affordsRival(room float64) bool {
	if room -= c.overPodiums(c.anchor, -c.slots[c.at].credit); room < 0 || c.teams == 1 || room >= c.prices.UnevenParties {
		return room >= 0
	}
	for n, i := range c.found {
		if s := &c.slots[i]; !s.solo() && c.overPodiums(s.entry, c.bases[n]) <= room {
			return true
		}
	}
	return false
}

// overPodiums is how much more a party's players cost than the last places of their best roles.
func (c *credit) overPodiums(e *Entry, base float64) (sum float64) {
	over := func(m *member, barred roleSet) float64 {
		least := math.Inf(1)
		for role, p := range c.podiums {
			if over := base + c.seater.roleCost(m, role) - p[len(p)-1].cost(); over < least && !barred.has(role) {
				least = over
			}
		}
		return max(0, least)
	}
	rest := e.members
	if c.clash(e) {
		a, b := &rest[0], &rest[1]
		sum, rest = min(over(a, a.primary)+over(b, 0), over(a, 0)+over(b, b.primary)), rest[2:]
	}
	for i := range rest {
		sum += over(&rest[i], 0)
	}
	return sum
}

// withParty sums the podiums once an anchor's players have competed for them like anyone else.
func (c *credit) withParty(credit float64) (sum float64) {
	for role, p := range c.podiums {
		var memory [maxSeats]bid
		with := podium(memory[:copy(memory[:], p)])
		for i := range c.anchor.members {
			if cost := c.seater.roleCost(&c.anchor.members[i], role); !math.IsInf(cost, 1) {
				with.offer(bidOf(cost-credit, 0))
			}
		}
		sum += with.sum()
	}
	return sum
}
