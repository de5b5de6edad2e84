package search

import "slices"

// partyRebate favours parties where they outnumber solos, since the last parties need solos to be left.
const partyRebate = 2

// sketch makes a full draft in one pass, and reports whether that worked: the anchor,
// the parties that are worth their seats, the podiums' solos, and then whoever is cheapest.
func (c *credit) sketch() bool {
	if c.begin(); c.sitAnywhere(int32(c.at)) < 0 {
		return false
	}
	c.sketchParties()
	for role, p := range c.podiums {
		for _, b := range p {
			if b != noBid {
				c.sketchSolo(c.found[b.bidder()], role)
			}
		}
	}
	for seat := range c.draft {
		if c.draft[seat].entry == nil && !c.refill(c.draft, seat) {
			return false
		}
	}
	return true
}

func (c *credit) sketchSolo(slot int32, role int) {
	s, best := &c.slots[slot], -1
	if s.seated || !s.solo() {
		return
	}
	for i := range c.draft {
		if p := &c.draft[i]; p.entry == nil && int(p.role) == role && (best < 0 || c.free[p.team] > c.free[c.draft[best].team]) {
			best = i
		}
	}
	if best < 0 {
		return
	}
	p := &c.draft[best]
	if p.give(c.pickOf(slot, 0)); c.admits(c.draft, s.entry, int(p.team)) {
		c.free[p.team], s.seated = c.free[p.team]-1, true
	} else {
		p.give(pick{})
	}
}

// rankParties orders the parties that were found by their margins, and counts all tickets.
func (c *credit) rankParties(prices *market) (have sizes) {
	c.order = c.order[:0]
	for _, i := range c.found {
		have[1] += int32(one(c.slots[i].solo()))
	}
	if c.rebate = 0; len(c.found) > 2*int(have[1]) {
		c.rebate = partyRebate
	}
	for n, i := range c.found {
		if s := &c.slots[i]; !s.solo() && !s.seated {
			have[s.entry.Size()]++
			c.order = append(c.order, bidOf(c.margin(s.entry, c.bases[n]-c.rebate, prices), n))
		}
	}
	slices.Sort(c.order)
	return have
}

// sketchParties seats them in pairs of one size, where the teams' parties are to be even.
func (c *credit) sketchParties() {
	have := c.rankParties(&c.going)
	paired := c.mirrored() && (c.prices.UnevenParties > 0 || c.queue.MaxPartyDifference != nil)
	if paired && c.anchor.Size() > 1 {
		if c.sketchRival(0, c.anchor.Size(), maxBid) {
			have[c.anchor.Size()]--
		}
	}
	for n, b := range c.order {
		slot, free := c.found[b.bidder()], 0
		for _, seats := range c.free {
			free += seats
		}
		room := -b.cost()
		if free > int(have[1]) {
			room = maxBid // the solos cannot fill the match
		}
		if size := c.slots[slot].entry.Size(); room <= 0 || free < 2 {
			return
		} else if !c.slots[slot].seated && size <= slices.Max(c.free) {
			c.sketchParty(n, paired, room, &have)
		}
	}
}

func (c *credit) sketchParty(n int, paired bool, room float64, have *sizes) {
	slot := c.found[c.order[n].bidder()]
	size, team := c.slots[slot].entry.Size(), c.sitAnywhere(slot)
	if team < 0 {
		return
	}
	tickets, other := int32(1), 0
	if paired {
		tickets, other = 2, size
	}
	rest := *have
	rest[size] -= tickets
	c.free[len(c.free)-1-team] -= other
	fits := rest[size] >= 0 && slices.Min(c.free) >= 0 && mayPack(c.free, &rest, c.maxParty)
	c.free[len(c.free)-1-team] += other
	if fits && (!paired || c.sketchRival(n+1, size, room)) {
		*have = rest
	} else {
		c.unsit(slot, team)
	}
}

// sketchRival seats the best party of a size on the emptier of two teams, if its margin is under some room.
func (c *credit) sketchRival(from, size int, room float64) bool {
	team := one(c.free[1] > c.free[0])
	for _, b := range c.order[from:] {
		slot := c.found[b.bidder()]
		if s := &c.slots[slot]; b.cost() >= room || c.free[team] < size {
			break
		} else if !s.seated && s.entry.Size() == size && c.sit(slot, team) {
			return true
		}
	}
	return false
}
