package search

import (
	"cmp"
	"math"
	"slices"
)

// mend looks for a line-up under limits that are too tight, or teams that are too large, to be met by trying one
// ticket after another. It drafts one that is near them, and leaves the rest to trades and the choice of sides.
func (c *credit) mend() bool {
	q := c.queue
	if c.want == c.total && (q.MaxLaneGap != nil || q.MaxPartyDifference != nil) && c.face() && c.polished() {
		return true
	} else if c.total <= exactSeats || !slices.ContainsFunc(c.rules, func(r rule) bool { return r.levels() }) {
		return false
	}
	c.lenient = true
	filled := c.fillFromStart(c.quickSteps())
	c.lenient = false
	return filled && c.polished()
}

func (c *credit) polished() bool {
	v := c.polish(false)
	if v.breach > 0 {
		c.blocked = v.broken
		c.rank()
	}
	return v.breach == 0
}

// face drafts a full match in which every ticket has its counterpart in each team like its own:
// a party of its size, or solos where the rules allow, near its players' ratings and in their roles.
func (c *credit) face() bool {
	c.begin()
	uneven := 0
	for n, slot := range c.line {
		size := c.slots[slot].entry.Size()
		if n > 0 && c.slots[slot].seated || size > slices.Max(c.free) {
			continue
		}
		copy(c.trial, c.draft)
		team := c.sitPlainly(slot)
		mayDiffer := c.queue.MaxPartyDifference == nil || over(float64(uneven+size-1), c.queue.MaxPartyDifference, c.assumedS) == 0
		if matched, ok := c.findRivals(slot, team, mayDiffer); ok {
			uneven += (size - 1) * one(!matched)
		} else if copy(c.draft, c.trial); n == 0 {
			return false
		}
		c.recount()
	}
	return slices.Max(c.free) == 0
}

func (c *credit) recount() {
	clear(c.free)
	for i := range c.draft {
		c.free[c.draft[i].team] += one(c.draft[i].entry == nil)
	}
	c.markSeated()
}

// sitPlainly seats a ticket without moving anybody, and returns its team or -1.
func (c *credit) sitPlainly(slot int32) int {
	e := c.slots[slot].entry
	c.choices = c.choices[:0]
	for _, option := range c.teamsFor(e) {
		seats, seated := c.draft.of(&c.teams[option.team]), 0
		for player := range e.members {
			if i, _ := c.openSeat(seats, &e.members[player]); i >= 0 {
				seats[i].give(c.pickOf(slot, player))
				seated++
			}
		}
		if seated == e.Size() && c.admits(c.draft, e, option.team) {
			c.slots[slot].seated = true
			return option.team
		}
		vacate(seats, e)
	}
	return -1
}

// A lane is a role, and the ratings of those who face each other in it so far.
type lane struct {
	role    uint8
	ratings extent
}

// findRivals gives a seated ticket its counterparts, and reports whether all are of its size.
func (c *credit) findRivals(slot int32, team int, mayDiffer bool) (matched, ok bool) {
	if team < 0 {
		return false, false
	}
	lanes := make([]lane, 0, c.maxParty)
	for _, p := range c.draft.of(&c.teams[team]) {
		if p.entry != nil && p.slot == slot {
			lanes = append(lanes, lane{p.role, extent{p.mmr, p.mmr}})
		}
	}
	slices.SortFunc(lanes, func(a, b lane) int { return cmp.Compare(a.ratings.low, b.ratings.low) })
	matched = true
	for other := range c.teams {
		if other == team || c.teams[other].roleSeats != c.teams[team].roleSeats || c.findRival(lanes, other) {
			continue
		} else if matched = false; !mayDiffer || len(lanes) == 1 {
			return false, false
		}
		for i := range lanes {
			if !c.findRival(lanes[i:i+1], other) {
				return false, false
			}
		}
	}
	return matched, true
}

// findRival seats on a team the first ticket in line that has just a player for each of some lanes, and picked them if any did.
func (c *credit) findRival(lanes []lane, team int) bool {
	seats, players := c.draft.of(&c.teams[team]), make([]pick, 0, len(lanes))
	for _, dearest := range [2]float64{0, math.MaxFloat64} {
		for _, slot := range c.line {
			s := &c.slots[slot]
			if s.seated || s.entry.Size() != len(lanes) {
				continue
			} else if players = c.inLanes(slot, lanes, dearest, players[:0]); len(players) < len(lanes) {
				continue
			}
			for i := range lanes {
				seatAs(seats, &players[i], lanes[i].role)
			}
			if !c.admits(c.draft, s.entry, team) {
				vacate(seats, s.entry)
				continue
			}
			for i := range lanes {
				lanes[i].ratings.add(s.entry.rating(int(players[i].player), int(lanes[i].role)))
			}
			s.seated = true
			return true
		}
	}
	return false
}

// inLanes appends, for as many lanes as it can, the weakest of a ticket's players who suits each.
func (c *credit) inLanes(slot int32, lanes []lane, dearest float64, players []pick) []pick {
	e, used := c.slots[slot].entry, 0
	for _, l := range lanes {
		best, weakest := -1, math.Inf(1)
		for player := range e.members {
			rating, ratings := e.rating(player, int(l.role)), l.ratings
			ratings.add(rating)
			if used>>player&1 == 0 && rating < weakest && c.roleCost(&e.members[player], int(l.role)) <= dearest &&
				(c.queue.MaxLaneGap == nil || over(ratings.width(), c.queue.MaxLaneGap, c.assumedS) == 0) {
				best, weakest = player, rating
			}
		}
		if best < 0 {
			break
		}
		players, used = append(players, c.pickOf(slot, best)), used|1<<best
	}
	return players
}
