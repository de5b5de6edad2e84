package search

import (
	"math/bits"
	"slices"
)

// companySteps bounds the search for tickets that can all meet.
const companySteps = 4096

// A company knows which tickets of a short line can meet, two by two. A set has a bit for each place in the line.
type company struct {
	friends [64]uint64
	sizes   [64]int
	steps   int
}

// findCompany reports whether enough tickets in line may all meet one another. A no is certain. Asking that without
// regard to teams spares the filler from meeting one clash under every split. Those that it finds go to the line's front.
func (c *credit) findCompany() bool {
	var all company
	if c.plain || len(c.line) > len(all.friends) {
		return true
	}
	var clash *rule
	for i, slot := range c.line {
		all.sizes[i] = c.slots[slot].entry.Size()
		for k, other := range c.line[:i] {
			if r := c.between(c.slots[slot].entry, c.slots[other].entry); r != nil {
				clash = r
			} else {
				all.friends[i], all.friends[k] = all.friends[i]|1<<k, all.friends[k]|1<<i
			}
		}
	}
	if clash == nil {
		return true
	}
	all.steps = companySteps
	set, found := all.grow(1, all.friends[0], c.want-all.sizes[0])
	if !found && all.steps > 0 {
		c.blocked = clash
		return false
	}
	front, back := make([]int32, 0, len(all.friends)), make([]int32, 0, len(all.friends))
	for i, slot := range c.line {
		if i == 0 || set>>i&1 == 1 {
			front = append(front, slot)
		} else {
			back = append(back, slot)
		}
	}
	copy(c.line, slices.Concat(front, back))
	return true
}

// between returns a rule on the whole match that two tickets break, whoever else plays.
func (c *credit) between(a, b *Entry) *rule {
	picky := a.picky || b.picky
	if !c.ruled && !picky {
		return nil
	}
	g := c.pair(&reach{anchor: a, time: c.now}, b)
	g.waitS = c.assumedS
	for i := range c.rules {
		if r := &c.rules[i]; !r.pools && (picky || !r.personal) && r.bans(g) {
			return r
		}
	}
	return nil
}

// grow adds at least so many players to a set, from among the friends of all in it, and then whoever else can come.
func (c *company) grow(set, friends uint64, missing int) (uint64, bool) {
	if friends == 0 {
		return set, missing <= 0
	}
	left := 0
	for rest := friends; rest != 0; rest &= rest - 1 {
		left += c.sizes[bits.TrailingZeros64(rest)]
	}
	for ; friends != 0 && left >= missing && c.steps > 0; friends &= friends - 1 {
		i := bits.TrailingZeros64(friends)
		c.steps, left = c.steps-1, left-c.sizes[i]
		if grown, ok := c.grow(set|1<<i, friends&c.friends[i], missing-c.sizes[i]); ok {
			return grown, true
		}
	}
	return 0, false
}
