package search

import (
	"cmp"
	"slices"
)

// spare is how many more than the seats a shortlist holds, for each role and overall.
const spare = 2

// shortlist picks the gathered tickets worth seating: the best solos for each
// role and overall, the best parties of each size, and the best party for each role.
func (c *credit) shortlist() []offer {
	s := c.shape
	roles, partyRoles := c.byRole[:len(s.roleSeats)], c.partyByRole[:len(s.roleSeats)]
	for role := range roles {
		depth := s.roleSeats[role]*s.teams + spare
		if !c.queue.Autofill {
			depth = s.total // so that overlapping picks cannot hide a seating
		}
		roles[role].reset(depth)
		partyRoles[role].reset(1)
	}
	c.bySize[1].reset(s.total + spare)
	for size := 2; size <= s.maxParty; size++ {
		c.bySize[size].reset(s.teams * (s.teamSize / size))
	}
	for n, i := range c.found {
		slot, base := &c.slots[i], c.bases[n]
		if slot.solo() {
			c.bySize[1].offer(base, int32(n))
			c.rank(roles, slot.primary, slot.secondary, slot.protection, base, int32(n))
			continue
		}
		c.bySize[slot.entry.Size()].offer(base, int32(n))
		for _, m := range slot.entry.members {
			c.rank(partyRoles, m.primary, m.secondary, m.protection, base, int32(n))
		}
	}

	c.listed = append(c.listed[:0], make([]bool, len(c.found))...)
	c.offers = c.offers[:0]
	for _, podiums := range [][]podium{roles, partyRoles, c.bySize[1 : s.maxParty+1]} {
		for p := range podiums {
			for _, n := range podiums[p].who[:podiums[p].size] {
				if n >= 0 && !c.listed[n] {
					c.listed[n] = true
					c.offers = append(c.offers, offer{entry: c.slots[c.found[n]].entry, base: c.bases[n]})
				}
			}
		}
	}
	return c.offers
}

// keepMutual drops gathered tickets, dearest first, until all their windows cover one another.
func (c *credit) keepMutual() {
	c.price(c.now)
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
