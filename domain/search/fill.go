package search

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	// smallPool is the most tickets that a thorough search goes through to the end, as far as thoroughSteps allow.
	smallPool     = 20
	smallSteps    = 2 << 10
	thoroughSteps = 1 << 20
	// usualSeats is the largest match that gets all those steps. In a larger one each costs more, and is less likely to help.
	usualSeats = 10
)

// A filler tries every way to give tickets a team or none, and stops at the first legal line-up.
type filler struct {
	line   []int32 // slots, in the order that they are tried
	stocks []stock // what is left from each place in the line
	// forced is how many at the line's start must play, and want how many players there must be.
	forced, want int
	steps        int
	deepest      int // the most players seated so far
	// proved stays set while every search that failed went to its end.
	proved bool
	// cutoff, unless it is 0, is the time from which arrivals are left out of the line.
	cutoff int64
	// lenient lets a line-up pass whose teams are not level.
	lenient bool
}

// exhaust looks for a legal line-up of so many players: first among the cheapest
// tickets, and then in the order that rules out dead ends soonest.
func (c *credit) exhaust(want int, thorough bool) bool {
	c.want, c.steps = want, 1
	if !c.supplied() {
		return false
	} else if c.lineUpByCost(); c.mend() || c.fillFromStart(c.quickSteps()) {
		return true
	} else if c.steps > 0 && c.assumedS >= c.oldestWaitS() {
		return false
	}
	steps, share := c.quickSteps(), min(1, usualSeats*usualSeats/float64(c.total*want))
	switch small := len(c.found) < smallPool; {
	case small && thorough:
		steps += int(thoroughSteps * share * share)
		c.leaveOutElders()
	case thorough:
		steps += int(4 * smallSteps * share)
	case small:
		steps += int(smallSteps * share)
	}
	c.lineUpByNeed()
	c.assumedS = c.oldestWaitS() // a line-up may yet be relaxed by a ticket that is older than its anchor
	c.steps = 1
	found := c.findCompany() && c.fillFromStart(steps)
	c.assumedS, c.proved = c.anchor.waitS(c.now), c.proved && c.steps > 0
	return found
}

func (c *credit) quickSteps() int { return len(c.found) + 8*c.total }

// leaveOutElders drops from the line the older tickets that are searched as thoroughly on
// this tick, and have all the others in their windows. So tickets that came together share the work.
func (c *credit) leaveOutElders() {
	if c.want < c.total {
		return
	}
	all := slices.Clone(c.line)
	c.line = slices.DeleteFunc(c.line, func(slot int32) bool {
		e := c.slots[slot].entry
		w := windowsOf(c.queue, e, c.now)
		return e.Seq < c.anchor.Seq && e.since <= c.anchor.since && c.thorough(e) &&
			!slices.ContainsFunc(all, func(other int32) bool { return !w.covers(c.slots[other].entry) })
	})
	c.proved = c.proved && len(c.line) == len(all)
}

func (c *credit) oldestWaitS() float64 {
	since := c.anchor.since
	for _, i := range c.found {
		if c.relaxes {
			since = min(since, c.slots[i].entry.since)
		}
	}
	return seconds(c.now - since)
}

// lineUpByCost puts the cheapest first, and of those that would fill the match the largest parties, which spreads them evenly.
func (c *credit) lineUpByCost() {
	prices := c.podiumPrices()
	c.order, c.line = c.order[:0], append(c.line[:0], int32(c.at))[:c.forced]
	for n, i := range c.found {
		if e := c.slots[i].entry; c.cutoff == 0 || e.since < c.cutoff {
			c.order = append(c.order, bidOf(c.margin(e, c.bases[n], &prices)/float64(e.Size()), n))
		}
	}
	slices.Sort(c.order)
	enough, players := c.forced, 0
	for _, b := range c.order {
		if c.line = append(c.line, c.found[b.bidder()]); players < c.want {
			enough, players = enough+1, players+c.slots[c.found[b.bidder()]].entry.Size()
		}
	}
	slices.SortStableFunc(c.line[c.forced:enough], func(a, b int32) int { return c.slots[b].entry.Size() - c.slots[a].entry.Size() })
}

// lineUpByNeed puts large parties first. Then come the strongest, if gaps are limited, or else those with the fewest picks.
func (c *credit) lineUpByNeed() {
	byRating := len(c.line) <= 4*smallPool && (c.queue.MaxTeamGap != nil || c.queue.MaxLaneGap != nil)
	slices.SortStableFunc(c.line[c.forced:], func(i, k int32) int {
		a, b := &c.slots[i], &c.slots[k]
		if byRating {
			return cmp.Or(b.entry.Size()-a.entry.Size(), cmp.Compare(b.mmr, a.mmr))
		}
		return cmp.Or(b.entry.Size()-a.entry.Size(), bits.OnesCount8(uint8(a.primary|a.secondary))-bits.OnesCount8(uint8(b.primary|b.secondary)))
	})
}

func (c *credit) fillFromStart(steps int) bool {
	c.steps = steps
	c.takeStock()
	return c.fill(0, c.begin())
}

// fill adds tickets from a place in the line on, to so many players.
func (c *credit) fill(from, seated int) bool {
	if c.deepest = max(c.deepest, seated); seated == c.want && from >= c.forced {
		return c.legal()
	}
	if !c.hopeful(&c.stocks[from], c.want-seated) {
		return false
	}
	for i := from; c.steps > 0 && c.stocks[i].players >= c.want-seated && (i == from || i > c.forced); i++ {
		slot, stacked := c.line[i], len(c.choices)
		size := c.slots[slot].entry.Size()
		if c.steps--; seated+size > c.want {
			continue
		}
		for _, option := range c.teamsFor(c.slots[slot].entry) {
			if c.steps--; c.steps > 0 && c.sit(slot, option.team) {
				if c.fill(i+1, seated+size) {
					return true
				}
				c.unsit(slot, option.team)
			}
		}
		c.choices = c.choices[:stacked]
	}
	return false
}

// legal judges a draft that has all its players, whose roles it may change to that end.
func (c *credit) legal() bool {
	assumedS := c.assumedS
	c.assumedS, c.steps = c.leastS, c.steps-1-c.total/6
	v := c.appraise(c.draft, c.lenient)
	if c.lenient {
		waitS, _ := c.clock(c.draft)
		v.breach += c.tooShort(c.ask(c.draft, waitS))
	} else if v.breach > 0 && v.broken.final && c.forced > 0 && c.castMatters() {
		v = c.recast(v)
	}
	c.assumedS, c.blocked = assumedS, cmp.Or(v.broken, c.blocked)
	return v.breach == 0
}
