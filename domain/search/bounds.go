package search

import (
	"slices"

	"github.com/muster/muster/domain"
)

// A stock sums up the tickets that a filler has yet to try.
type stock struct {
	players int
	sizes   sizes
	pickers [maxRoles]int32
	ratings extent
}

func (c *credit) takeStock() {
	c.stocks = slices.Grow(c.stocks[:0], len(c.line)+1)[:len(c.line)+1]
	left := stock{ratings: noRange}
	c.stocks[len(c.line)] = left
	for i, slot := range slices.Backward(c.line) {
		e := c.slots[slot].entry
		left.players += e.Size()
		left.sizes[e.Size()]++
		for player := range e.members {
			left.ratings.join(e.ratings(player))
			for roles := e.members[player].picks(); roles != 0; roles &= roles - 1 {
				left.pickers[roles.first()]++
			}
		}
		c.stocks[i] = left
	}
}

// ratings spans a player's over all roles.
func (e *Entry) ratings(player int) extent {
	if byRole := e.particulars(player).roleMMR; byRole != nil {
		return extent{slices.Min(byRole), slices.Max(byRole)}
	}
	return extent{e.members[player].mmr, e.members[player].mmr}
}

// hopeful reports whether so many more players from a stock may make the draft legal. A no is certain.
func (c *credit) hopeful(left *stock, toCome int) bool {
	if left.players < toCome || !c.sizesMayFit(left, toCome) {
		return false
	} else if c.want < c.total || c.forced == 0 {
		return true
	} else if !c.queue.Autofill && !c.rolesMayFit(left) {
		return false
	}
	q, waitS := c.queue, c.assumedS
	blame := func(limit *domain.Schedule, least func(*stock) float64) bool {
		if limit == nil || over(least(left), limit, waitS) == 0 {
			return false
		}
		c.blocked = &c.rules[slices.IndexFunc(c.rules, func(r rule) bool { return slices.Contains(r.schedules, limit) })]
		return true
	}
	return c.lenient || !blame(q.MaxPartyDifference, c.leastPartyDifference) && !blame(q.MaxTeamGap, c.leastGap) &&
		!blame(q.MaxLaneGap, func(left *stock) float64 { return c.leastLaneGap(c.draft, left.ratings) })
}

func (c *credit) sizesMayFit(left *stock, toCome int) bool {
	if c.want == c.total {
		return mayPack(c.free, &left.sizes, c.maxParty)
	} else if c.forced == 0 {
		return true // a running match takes as many as it can get
	}
	if gap := c.queue.MaxSizeGap; gap != nil && c.queue.MinTeams == nil {
		largest, owed := 0, 0
		for i := range c.teams {
			largest = max(largest, c.teams[i].size-c.free[i])
		}
		for i := range c.teams {
			owed += max(0, largest-*gap-c.teams[i].size+c.free[i])
		}
		if owed > toCome {
			return false
		}
	}
	// In a short match, each team that has anybody is owed its least size.
	exact, owed, teams, smallest := make([]int, 0, 32), 0, 0, c.total
	for i := range c.teams {
		t := &c.teams[i]
		if least := t.leastSize(c.assumedS); c.free[i] == t.size {
			smallest = min(smallest, least)
		} else if teams, owed = teams+1, owed+max(0, least-t.size+c.free[i]); least == t.size {
			exact = append(exact, c.free[i])
		}
	}
	owed += smallest * max(0, atLeast(c.queue.MinTeams, c.assumedS, len(c.teams))-teams)
	return owed <= toCome && mayPack(exact, &left.sizes, c.maxParty)
}

// divides reports whether so many players may make teams of allowed sizes.
func (g *game) divides(players int, waitS float64) bool {
	var least, most []int
	for i := range g.teams {
		least, most = append(least, g.teams[i].leastSize(waitS)), append(most, g.teams[i].size)
	}
	slices.Sort(least)
	slices.Sort(most)
	low, high := 0, 0
	for n := range least {
		if low, high = low+least[n], high+most[len(most)-1-n]; low <= players && players <= high && n+1 >= atLeast(g.queue.MinTeams, waitS, len(least)) &&
			(g.queue.MaxSizeGap == nil || *g.queue.MaxSizeGap > 0 || players%(n+1) == 0) {
			return true
		}
	}
	return false
}

func (c *credit) rolesMayFit(left *stock) bool {
	pickers := left.pickers
	for i := range c.draft {
		if p := &c.draft[i]; p.entry != nil {
			for roles := p.member().picks(); roles != 0; roles &= roles - 1 {
				pickers[roles.first()]++
			}
		}
	}
	for role, seats := range c.roleSeats {
		if int(pickers[role]) < seats {
			return false
		}
	}
	return true
}

// leastPartyDifference is known once only solos are left, or there is room for nothing else.
func (c *credit) leastPartyDifference(left *stock) float64 {
	if left.players > int(left.sizes[1]) && slices.Max(c.free) > 1 || !c.mirrored() {
		return 0
	}
	c.tally(c.draft, new(verdict))
	return float64(c.unevenness(&c.balance.teams[0].parties, &c.balance.teams[1].parties))
}

func (c *credit) leastGap(left *stock) float64 {
	floors, ceilings := noRange, noRange
	for i := range c.teams {
		var sum extent
		for _, p := range c.draft.of(&c.teams[i]) {
			own := left.ratings
			if p.entry != nil {
				own = p.entry.ratings(int(p.player))
			}
			sum.low, sum.high = sum.low+own.low, sum.high+own.high
		}
		floors.add(sum.low / float64(c.teams[i].size))
		ceilings.add(sum.high / float64(c.teams[i].size))
	}
	return floors.high - ceilings.low
}

// leastLaneGap pairs two teams by rank, which no choice of roles betters, with the open seats as strong or as weak as they could be.
func (c *credit) leastLaneGap(d draft, left extent) (least float64) {
	if !c.mirrored() {
		return 0
	}
	size := c.teams[0].size
	c.ratings = slices.Grow(c.ratings[:0], 4*size)[:4*size]
	lows, highs := c.ratings[:2*size], c.ratings[2*size:]
	for i := range d {
		own := left
		if p := &d[i]; p.entry != nil {
			own = p.entry.ratings(int(p.player))
		}
		lows[i], highs[i] = own.low, own.high
	}
	for ratings := range slices.Chunk(c.ratings, size) {
		slices.Sort(ratings)
	}
	for rank := range size {
		least = max(least, lows[rank]-highs[size+rank], lows[size+rank]-highs[rank])
	}
	return least
}
