package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// credit lets waiting pay for imperfection. Each line-up has a price, each player has a credit
// that grows with their wait, and a line-up starts when the credits cover its price.
//
// For each anchor it gathers the tickets in reach (gather.go), and stops if they
// cannot pay (gate.go). It makes a draft (sketch.go, or else fill.go), trades its
// seats with the tickets left over (trade.go), and chooses sides (sides.go).
type credit struct {
	gatherer

	bases   []float64 // one for each of found
	podiums []podium  // one a role
	bids    []bid     // behind the podiums
	inPairs bool      // every podium has two places
	order   []bid

	seater
	filler
	trader
	sider

	turns  []turn   // one an anchor
	places []uint64 // of the turns, in order
	venues []venue
}

// A venue is a site whose tickets pass the gate.
type venue struct {
	site    ping
	deficit float64
}

func newCredit(q *domain.Queue) *credit {
	c := new(credit)
	c.game, c.forced = newGame(q), 1
	c.bids, c.draft, c.trial, c.free = make([]bid, c.total), c.newDraft(), c.newDraft(), make([]int, len(c.teams))
	c.inPairs = !slices.ContainsFunc(c.roleSeats, func(seats int) bool { return seats != 2 })
	rest := c.bids
	for _, seats := range c.roleSeats {
		c.podiums, rest = append(c.podiums, rest[:seats]), rest[seats:]
	}
	return c
}

// Run takes the anchors in turn. The tickets of a line-up are gone for later ones.
func (c *credit) Run(b Batch) (out Outcome) {
	defer c.release()
	out.Restless = make([]*Entry, 0, len(b.Anchors))
	for pool := range c.pools(b) {
		c.load(pool)
		for t := range c.inTurn(pool.Anchors) {
			if c.taken(t.at) || c.slots[t.at].tried && c.crowded(t.at) {
				continue
			}
			if lineup, ok := c.propose(t); ok {
				out.Lineups = append(out.Lineups, lineup)
			}
		}
		for _, t := range c.turns {
			if !c.taken(t.at) {
				c.settle(t, &out)
			}
		}
		clear(c.slots)
	}
	return out
}

// release lets go of the batch's tickets, and of the memory that a huge batch took.
func (c *credit) release() {
	vacate(c.draft, nil)
	vacate(c.trial, nil)
	if c.reach = (reach{}); cap(c.slots) > 1<<14 {
		c.slots, c.latencies, c.turns, c.places = nil, nil, nil, nil
	}
}

// propose tries the sites that are open to an anchor, the most promising first.
func (c *credit) propose(t *turn) (Lineup, bool) {
	anchor := c.slots[t.at].entry
	thorough := c.thorough(anchor)
	c.venues, t.deficit, t.barren = c.venues[:0], math.Inf(1), true
	for _, site := range c.openSites(anchor, c.now) {
		lack := c.survey(t.at, site, thorough)
		deficit := c.deficit(lack)
		if deficit <= 0 && (c.shortens || c.affordsRival(-deficit)) {
			c.venues = append(c.venues, venue{site, deficit})
		} else if deficit <= 0 {
			t.barren = false
		}
		if c.partial && lack == 0 {
			c.cut, deficit, t.barren = false, 0, false // it had enough to choose from
		}
		t.cut, t.lack, t.deficit = t.cut || c.cut, t.lack|lack, min(t.deficit, deficit)
	}
	slices.SortStableFunc(c.venues, func(a, b venue) int { return cmp.Compare(a.deficit, b.deficit) })
	for _, at := range c.venues {
		if c.site != at.site || len(c.venues) > 1 {
			c.deficit(c.survey(t.at, at.site, thorough))
		}
		v, found := c.compose(utmost * effort(one(thorough)))
		if t.barren = t.barren && !found && c.proved; !found {
			t.cut = t.cut || c.cut
			continue
		}
		for _, p := range c.draft {
			if p.entry != nil {
				if c.slots[p.slot].tried = true; v.starts() {
					c.take(int(p.slot))
				}
			}
		}
		if v.starts() {
			c.orient()
			return c.lineup(c.draft, &c.reach, &v), true
		}
	}
	return Lineup{}, false
}

// plenty reports whether there are so many solos that a solo anchor needs no party to fill a match.
func (c *credit) plenty(solos int) bool {
	return c.plain && c.queue.Autofill && c.anchor.Size() == 1 && solos >= 2*c.total && solos >= 2*(len(c.found)-solos)
}

// survey gathers and ranks the tickets in an anchor's reach now, and returns what they lack for a full match.
func (c *credit) survey(at int, site ping, thorough bool) (lack Traits) {
	r := c.reachOf(c.slots[at].entry, site, c.now)
	c.gather(at, r, c.nearest())
	solos := c.solosFound()
	if c.plenty(len(solos)) {
		c.found, c.spare, c.partial = solos, c.found, true
	}
	if len(solos) < c.total || !c.queue.Autofill {
		if lack = c.complete(); lack != 0 && thorough && c.weary {
			c.gather(at, r, farthest)
			lack = c.complete()
		}
		if lack == 0 || c.shortens {
			c.rank()
		}
	} else if c.rank(); math.IsInf(c.dearest(), 1) { // some role has too few takers
		if found := len(c.found); c.complete() == 0 && len(c.found) > found {
			c.rank()
		}
	}
	return lack
}
