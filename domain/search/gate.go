package search

import (
	"math"
	"math/bits"
)

// A podium keeps the few lowest costs offered to it, in order, and whose they are.
type podium struct {
	size  int
	worst float64 // what an offer must beat
	costs [maxSeats + 2]float64
	who   [maxSeats + 2]int32
}

// reset empties the podium. An empty place costs infinity.
func (p *podium) reset(size int) {
	p.size, p.worst = size, math.Inf(1)
	for i := range size {
		p.costs[i], p.who[i] = math.Inf(1), -1
	}
}

func (p *podium) offer(cost float64, who int32) {
	if cost < p.worst {
		p.insert(cost, who)
	}
}

func (p *podium) insert(cost float64, who int32) {
	i := p.size - 1
	for ; i > 0 && p.costs[i-1] > cost; i-- {
		p.costs[i], p.who[i] = p.costs[i-1], p.who[i-1]
	}
	p.costs[i], p.who[i] = cost, who
	p.worst = p.costs[p.size-1]
}

// price notes what each gathered ticket's players cost around the anchor, less their credit at a time.
func (c *credit) price(at int64) {
	w, bases := c.windows, c.bases[:0]
	for _, i := range c.found {
		s := &c.slots[i]
		credit := s.credit
		if at != c.now {
			credit = c.earned(at - s.entry.QueuedAt)
		}
		bases = append(bases, c.mmrCost(s.mmr-w.mmr)+c.latencyCost(s.latency-w.latency)-credit)
	}
	c.bases = bases
}

// deficit is the gate that spares most anchors a seating. It is what the
// anchor and the cheapest players for each role cost beyond their credits,
// letting one player take several seats. More tickets or more time never raise it.
func (c *credit) deficit(at int64) float64 {
	roles := c.byRole[:len(c.shape.roleSeats)]
	for role := range roles {
		roles[role].reset(c.shape.roleSeats[role] * c.shape.teams)
	}
	for n, i := range c.found {
		if s := &c.slots[i]; s.solo() {
			c.rank(roles, s.primary, s.secondary, s.protection, c.bases[n], 0)
		} else {
			for _, m := range s.entry.members {
				c.rank(roles, m.primary, m.secondary, m.protection, c.bases[n], 0)
			}
		}
	}
	c.rankAutofills(roles)
	return c.withAnchor(roles, c.earned(at-c.anchor.QueuedAt))
}

// withAnchor sums the podiums with a solo anchor in its best seat. A party's players only compete for theirs.
func (c *credit) withAnchor(roles []podium, credit float64) float64 {
	// total sums every podium, less the last place of one.
	total := func(vacant int) (sum float64) {
		for role := range roles {
			costs := roles[role].costs[:roles[role].size]
			if role == vacant {
				costs = costs[:len(costs)-1]
			}
			for _, cost := range costs {
				sum += cost
			}
		}
		return sum
	}
	least := math.Inf(1)
	for role := range roles {
		for i := range c.anchor.members {
			cost := c.seater.roleCost(&c.anchor.members[i], role) - credit
			if c.anchor.Size() > 1 {
				roles[role].offer(cost, 0)
			} else {
				least = min(least, cost+total(role))
			}
		}
	}
	if c.anchor.Size() > 1 {
		return total(-1)
	}
	return least
}

// rank offers a player to the podiums of the roles that they picked.
func (c *credit) rank(roles []podium, primary, secondary roleSet, protection float32, base float64, who int32) {
	all := roleSet(1<<len(roles) - 1)
	for set := primary & all; set != 0; set &= set - 1 {
		roles[bits.TrailingZeros8(uint8(set))].offer(base, who)
	}
	base += c.prices.Secondary * (1 + float64(protection))
	for set := secondary & all &^ primary; set != 0; set &= set - 1 {
		roles[bits.TrailingZeros8(uint8(set))].offer(base, who)
	}
}

// rankAutofills offers players to the podiums of the roles that they did not pick.
func (c *credit) rankAutofills(roles []podium) {
	dearest := math.Inf(-1)
	for role := range roles {
		dearest = max(dearest, roles[role].worst)
	}
	for n, base := range c.bases {
		if !c.queue.Autofill || base+c.prices.Autofill >= dearest {
			continue
		}
		for _, m := range c.slots[c.found[n]].entry.members {
			for role := range roles {
				if !(m.primary | m.secondary).has(role) {
					roles[role].offer(base+c.seater.roleCost(&m, role), int32(n))
				}
			}
		}
	}
}
