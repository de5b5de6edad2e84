package search

import (
	"math"
	"slices"
)

// The gate allows an anchor gateSlack times what it has earned beyond gateFrom.
const gateSlack, gateFrom = 3, 1

// rank prices the gathered tickets around the anchor, less their credit at the
// reach's time, and offers each player to the podiums of the roles that they picked.
func (c *credit) rank() {
	for i := range c.bids {
		c.bids[i] = noBid
	}
	if c.weigh(c.mmr, c.latency); c.time != c.now {
		for n, i := range c.found {
			c.bases[n] -= c.credit(c.slots[i].entry, c.time) - c.slots[i].credit
		}
	}
	if !c.inPairs || !c.offerInPairs() {
		for n, base := range c.bases {
			if s := &c.slots[c.found[n]]; !c.inPairs || s.lane == noLane {
				c.offerFirstPicks(s, base, n)
			}
		}
	}
	c.rankOthers(1, func(primary, secondary roleSet) roleSet { return secondary &^ primary })
}

// weigh notes what each gathered ticket's players cost around a point, less their credit.
func (c *credit) weigh(mmr, lag float64) {
	slots, u := c.slots, c.units
	bases := slices.Grow(c.bases[:0], len(c.found))[:len(c.found)]
	for n, i := range c.found {
		s := &slots[i]
		bases[n] = u.mmrCost(s.mmr-mmr) + u.latencyCost(s.lag-lag) + s.toll - s.credit
	}
	c.bases = bases
}

// offerFirstPicks charges two friends who want one seat half an off-role seat
// each. That may overstate a line-up's cost, so it is only for a pool with plenty of others.
func (c *credit) offerFirstPicks(s *slot, base float64, bidder int) {
	if s.solo() {
		c.bidFor(s.primary, base, bidder)
		return
	}
	if c.partial && c.clash(s.entry) {
		base += min(c.prices.Secondary, c.prices.Autofill) / float64(s.entry.Size())
	}
	for i := range s.entry.members {
		c.bidFor(s.entry.members[i].primary, base, bidder)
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

// rankOthers offers players to the roles of a worse fit, where that could win a place.
func (c *credit) rankOthers(fit int, rolesOf func(primary, secondary roleSet) roleSet) {
	extra := c.roleCosts[fit]
	limit, cheapest := c.dearest()+1.0/bidUnit-extra, noBid
	for _, p := range c.podiums {
		cheapest = min(cheapest, p[0])
	}
	if len(c.podiums) == 1 || cheapest.cost()-1.0/bidUnit >= limit && cheapest != noBid {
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

// anchorBase is what each of the anchor's players costs, less their credit.
func (c *credit) anchorBase() float64 {
	return c.latencyCost(c.slots[c.at].lag-c.latency) - c.credit(c.anchor, c.time)
}

// deficit is the gate that spares most anchors a draft. It is how far the ranked
// tickets are from paying for a match, full or short. More tickets or more time never raise it.
func (c *credit) deficit(lack Traits) float64 {
	deficit := math.Inf(1)
	if lack == 0 {
		// An old anchor's line-ups lie ever further to one side of it, and cost less around their own mean.
		earned := c.credit(c.anchor, c.time) - float64(c.anchor.worth)
		deficit = c.fullDeficit() - gateSlack*max(0, earned-gateFrom)*float64(c.anchor.Size())
	}
	return min(deficit, c.shortDeficit())
}

// shortDeficit is what the fewest players who may start cost beyond their credits, with all who would pay their way.
func (c *credit) shortDeficit() float64 {
	if !c.mayBeShort() {
		return math.Inf(1)
	}
	c.order = c.order[:0]
	for n, base := range c.bases {
		c.order = append(c.order, bidOf(base, n))
	}
	slices.Sort(c.order)
	each, missing := c.openSeatCost(c.total-1), c.fewest(c.anchor.waitS(c.time))-c.anchor.Size()
	sum := float64(c.anchor.Size()) * (c.anchorBase() + each)
	for _, b := range c.order {
		players := c.slots[c.found[b.bidder()]].entry.Size()
		if b.cost()+each > 0 {
			players = min(players, max(missing, 0))
		}
		sum, missing = sum+float64(players)*(b.cost()+each), missing-players
	}
	return sum
}

func (c *credit) mayBeShort() bool {
	if !c.shortens {
		return false
	}
	fewest := c.fewest(c.anchor.waitS(c.time))
	return fewest < c.total && c.inReach() >= fewest
}

// fullDeficit is what the anchor and the players who are cheapest for each role
// cost beyond their credits, letting one player take several seats.
func (c *credit) fullDeficit() float64 {
	if all := c.allRoles; c.queue.Autofill {
		c.rankOthers(2, func(primary, secondary roleSet) roleSet { return all &^ (primary | secondary) })
	}
	base, least := c.anchorBase(), math.Inf(1)
	if c.anchor.Size() > 1 {
		return c.withParty(base)
	}
	var sums [maxRoles]float64
	for role, p := range c.podiums {
		sums[role] = p.sum()
	}
	for role, p := range c.podiums {
		sum := c.roleCost(&c.anchor.members[0], role) + base + p[:len(p)-1].sum()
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

// withParty sums the podiums once an anchor's players have competed for them like anyone else.
func (c *credit) withParty(base float64) (sum float64) {
	for role, p := range c.podiums {
		c.order = append(c.order[:0], p...)
		for i := range c.anchor.members {
			if cost := c.roleCost(&c.anchor.members[i], role); !math.IsInf(cost, 1) {
				podium(c.order).offer(bidOf(cost+base, 0))
			}
		}
		sum += podium(c.order).sum()
	}
	return sum
}

// A market has the going price of a seat of each role.
type market [maxRoles]float64

// podiumPrices stands in a high price for a role that has too few takers.
func (c *credit) podiumPrices() (m market) {
	for role, p := range c.podiums {
		m[role] = min(p.price(), 4*maxCredit)
	}
	return m
}

// margin is how much more a ticket's players cost than the going price of their best roles.
func (g *game) margin(e *Entry, base float64, prices *market) (sum float64) {
	var used roleSet
	for i := range e.members {
		least, best := math.Inf(1), 0
		for role := range g.roleSeats {
			if over := g.roleCost(&e.members[i], role) - prices[role]; over < least && !used.has(role) {
				least, best = over, role
			}
		}
		sum, used = sum+base+least, used|1<<best&g.scarce
	}
	return sum
}

// affordsRival reports whether some room may cover what a party anchor adds to the deficit, for
// having to sit and for needing a rival. That may rise with more tickets, so no sleep rests on it.
func (c *credit) affordsRival(room float64) bool {
	if c.anchor.Size() == 1 || !c.mirrored() || !c.partial || room >= c.prices.UnevenParties {
		return true
	}
	prices := c.podiumPrices()
	room -= max(0, c.margin(c.anchor, c.anchorBase(), &prices))
	for n, i := range c.found {
		if s := &c.slots[i]; room >= 0 && !s.solo() && c.margin(s.entry, c.bases[n], &prices) <= room {
			return true
		}
	}
	return false
}
