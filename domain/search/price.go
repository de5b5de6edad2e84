package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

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
	anchor := c.offer(int32(c.at), -c.slots[c.at].credit)
	c.solos, c.parties, c.listed = c.solos[:0], c.parties[:0], append(c.listed[:0], make([]bool, len(c.found))...)
	for role, p := range c.podiums {
		for _, b := range p {
			if n := b.bidder(); b != noBid && int(c.slots[c.found[n]].lane) == role {
				c.solos, c.listed[n] = append(c.solos, c.offer(c.found[n], c.bases[n])), true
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
			c.parties = append(c.parties, c.offer(i, base-rebate))
		} else if !c.listed[n] {
			c.solos = append(c.solos, c.offer(i, base))
		}
	}
	return c.seater.seat(anchor, c.solos, c.parties, span+rebate+(c.prices.Secondary+c.prices.Autofill)*(1+float64(protection)), limit)
}

func (c *credit) offer(slot int32, base float64) offer {
	return offer{c.slots[slot].entry, base, int(slot), c.slots[slot].primary}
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
