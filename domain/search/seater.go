package search

import (
	"cmp"
	"math"
	"slices"
)

// A seater is a draft that tickets join and leave.
type seater struct {
	draft, trial draft
	free         []int // seats of each team
	going        market
	choices      []choice // a stack
	// blocked is a rule that turned a ticket or a line-up away.
	blocked *rule
}

// A choice is a team that a ticket may join.
type choice struct {
	team int
	cost float64
}

// begin empties the draft of all but those who are pinned, and counts them.
func (c *credit) begin() (seated int) {
	clear(c.free)
	for i := range c.draft {
		if p := &c.draft[i]; p.entry != nil && p.slot == pinned {
			seated++
		} else {
			p.give(pick{})
			c.free[p.team]++
		}
	}
	c.going, c.choices = c.podiumPrices(), c.choices[:0]
	c.markSeated()
	return seated
}

func (c *credit) markSeated() {
	for _, i := range c.found {
		c.slots[i].seated = false
	}
	for i := range c.draft {
		if p := &c.draft[i]; p.entry != nil && p.slot != pinned {
			c.slots[p.slot].seated = true
		}
	}
}

func (c *credit) pickOf(slot int32, player int) pick {
	s := &c.slots[slot]
	p := pick{entry: s.entry, lag: s.lag, credit: s.credit, slot: slot, player: uint8(player), latency: s.entry.members[player].latency}
	if c.sited && s.solo() {
		p.latency = s.entry.pingTo(&c.site)
	} else if c.sited {
		p.latency = s.entry.Ticket.Players[player].Pings[c.site.site]
	}
	return p
}

// teamsFor pushes the teams that have room for a ticket, those with its roles and then the emptiest first.
// Of empty teams that are twins, one stands for all.
func (c *credit) teamsFor(e *Entry) []choice {
	first, lastEmpty := len(c.choices), -1
	for i := range c.teams {
		t := &c.teams[i]
		if c.free[i] < e.Size() || c.free[i] == t.size && t.twin == lastEmpty {
			continue
		} else if c.free[i] == t.size {
			lastEmpty = t.twin
		}
		cost := 0.0
		for player := 0; player < e.Size() && len(c.roleSeats) > 1; player++ {
			_, least := c.openSeat(c.draft.of(t), &e.members[player])
			cost += min(least, maxCredit)
		}
		c.choices = append(c.choices, choice{i, cost})
	}
	slices.SortStableFunc(c.choices[first:], func(a, b choice) int { return cmp.Or(cmp.Compare(a.cost, b.cost), c.free[b.team]-c.free[a.team]) })
	return c.choices[first:]
}

// openSeat finds a player's cheapest, and among equals that of the scarcest role. It returns -1 if there is none.
func (c *credit) openSeat(seats []pick, m *member) (best int, least float64) {
	best, least = -1, math.Inf(1)
	var seen roleSet
	for i := 0; i < len(seats) && seen != c.allRoles; i++ {
		if role := int(seats[i].role); seats[i].entry == nil && !seen.has(role) {
			seen |= 1 << role
			if cost := c.roleCost(m, role); cost < least || cost == least && best >= 0 && c.going[role] > c.going[seats[best].role] {
				best, least = i, cost
			}
		}
	}
	return best, least
}

// place finds a player a seat in a team, moving teammates to other roles if it must.
func (c *credit) place(seats []pick, p pick, tried *roleSet) bool {
	if i, _ := c.openSeat(seats, p.member()); i >= 0 {
		seats[i].give(p)
		return true
	}
	roles := p.member().picks() &^ *tried
	*tried |= roles
	for i := range seats {
		if held := seats[i]; roles.has(int(held.role)) && held.slot != pinned && c.place(seats, held, tried) {
			seats[i].give(p)
			return true
		}
	}
	return false
}

// sit puts a ticket on a team that has room, unless its roles or a rule forbid that.
func (c *credit) sit(slot int32, team int) bool {
	e, seats := c.slots[slot].entry, c.draft.of(&c.teams[team])
	for player := range e.members {
		if !c.place(seats, c.pickOf(slot, player), new(roleSet)) {
			vacate(seats, e)
			return false
		}
	}
	if !c.admits(c.draft, e, team) {
		vacate(seats, e)
		return false
	}
	c.free[team], c.slots[slot].seated = c.free[team]-e.Size(), true
	return true
}

func (c *credit) admits(d draft, e *Entry, team int) bool {
	if c.plain {
		return true
	}
	broken := c.objection(d, e, team)
	c.blocked = cmp.Or(broken, c.blocked)
	return broken == nil
}

func (c *credit) unsit(slot int32, team int) {
	e := c.slots[slot].entry
	vacate(c.draft.of(&c.teams[team]), e)
	c.free[team], c.slots[slot].seated = c.free[team]+e.Size(), false
}

// sitAnywhere returns the team that took a ticket, or -1.
func (c *credit) sitAnywhere(slot int32) int {
	c.choices = c.choices[:0]
	for _, option := range c.teamsFor(c.slots[slot].entry) {
		if c.sit(slot, option.team) {
			return option.team
		}
	}
	return -1
}

// refill gives an open seat of a draft to the cheapest solo who is free and may have it.
func (c *credit) refill(d draft, seat int) bool {
	p, best, least := &d[seat], pick{}, math.Inf(1)
	for n, i := range c.found {
		s := &c.slots[i]
		if c.bases[n] >= least || s.seated || !s.solo() {
			continue
		}
		if cost := c.bases[n] + c.roleCost(&s.entry.members[0], int(p.role)); cost < least {
			if p.give(c.pickOf(i, 0)); c.admits(d, p.entry, int(p.team)) {
				best, least = *p, cost
			}
		}
	}
	if p.give(best); best.entry != nil {
		c.slots[best.slot].seated = true
	}
	return best.entry != nil
}
