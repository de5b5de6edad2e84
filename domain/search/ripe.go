package search

import (
	"slices"
	"sort"

	"github.com/muster/muster/domain"
)

// arrivals lists when each player in reach came, oldest first, where limits follow a match's newest ticket.
// None counts as older than the anchor, who is in any line-up.
func (c *credit) arrivals() (times []int64) {
	if c.queue.RelaxBy != domain.RelaxByNewest {
		return nil
	}
	times = slices.Repeat([]int64{c.anchor.since}, c.anchor.Size())
	for _, i := range c.found {
		for e, player := c.slots[i].entry, 0; player < e.Size(); player++ {
			times = append(times, max(e.since, c.anchor.since))
		}
	}
	slices.Sort(times)
	return times
}

// ripe reports whether a match may be as short as so many players. With arrivals, that many must
// have waited long enough for it, and the cutoff keeps the later ones out of the line.
func (c *credit) ripe(want int, arrivals []int64) bool {
	allows := func(since int64) bool {
		waitS := seconds(c.now - since)
		return c.fewest(waitS) <= want && c.divides(want, waitS)
	}
	if arrivals == nil {
		return allows(c.anchor.since)
	} else if !allows(arrivals[want-1]) {
		return false
	}
	later := arrivals[want-1:]
	c.cutoff = later[sort.Search(len(later), func(i int) bool { return !allows(later[i]) })-1] + 1
	return true
}
