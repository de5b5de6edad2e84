package search

import (
	"slices"

	"github.com/muster/muster/domain/internal/tagged"
)

// supplied reports whether counting leaves any hope that the tickets in reach keep every rule. A no is certain.
func (c *credit) supplied() bool {
	var g *group
	for i := range c.rules {
		r := &c.rules[i]
		if r.supplies == nil || r.cost > 0 {
			continue
		}
		if g == nil {
			g = c.askReach()
		}
		d := tagged.Demand{Seats: c.want, Scopes: 1, Full: c.want == c.total}
		if r.teams != nil {
			d.Seats, d.Scopes = c.want-c.total, 0
			for team, within := range r.teams {
				d.Seats, d.Scopes = d.Seats+c.teams[team].size*one(within), d.Scopes+one(within)
			}
		}
		if r.holdsAt(g.waitS) && d.Seats > 0 && !r.supplies(g, d) {
			c.blocked = r
			return false
		}
	}
	return true
}

// askReach makes a group of the anchor and everyone found, at the longest wait that any of them has.
func (c *credit) askReach() *group {
	g := c.ask(nil, max(c.assumedS, c.oldestWaitS()))
	add := func(e *Entry) {
		for player := range e.members {
			g.picks = append(g.picks, pick{entry: e, player: uint8(player)})
		}
	}
	add(c.anchor)
	for _, i := range c.found {
		add(c.slots[i].entry)
	}
	return g
}

// enoughLanes reports whether the players' ratings hold a close group for each lane of the teams that are alike.
func (g *game) enoughLanes(of *group, d tagged.Demand) bool {
	ratings := make([]float64, len(of.picks))
	for i, p := range of.picks {
		if ratings[i] = p.member().mmr; !d.Full || p.particulars().roleMMR != nil {
			return true
		}
	}
	slices.Sort(ratings)
	return !slices.ContainsFunc(g.alike, func(teams []int) bool {
		lanes := 0
		for i := 0; i+len(teams) <= len(ratings); i++ {
			if last := i + len(teams) - 1; over(ratings[last]-ratings[i], g.queue.MaxLaneGap, of.waitS) == 0 {
				lanes, i = lanes+1, last
			}
		}
		return lanes < g.teams[teams[0]].size
	})
}
