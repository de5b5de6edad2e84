package search

import (
	"math"
	"slices"
)

// A demand is what a line-up asks of the players in reach, under one rule.
type demand struct {
	// seats are those that the rule covers, in so many scopes: the teams that it holds within, or the one match.
	seats, scopes int
	// full is set if no scope can be left out or short.
	full bool
}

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
		d := demand{seats: c.want, scopes: 1, full: c.want == c.total}
		if r.teams != nil {
			d.seats, d.scopes = c.want-c.total, 0
			for team, within := range r.teams {
				d.seats, d.scopes = d.seats+c.teams[team].size*one(within), d.scopes+one(within)
			}
		}
		if r.holdsAt(g.waitS) && d.seats > 0 && !r.supplies(g, d) {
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

func (c constraint) enoughCounted(g *group, d demand) bool {
	have, scopes := 0, 1
	for i := range g.picks {
		have += one(holds(c.tag(&g.picks[i]).values, c.Is))
	}
	if d.full {
		scopes = d.scopes
	}
	if c.Min != nil && have < scopes*atLeast(c.Min, g.waitS, math.MaxInt) {
		return false
	}
	return c.Max == nil || float64(len(g.picks)-have)+float64(d.scopes)*c.Max.After(g.waitS)+rounding >= float64(d.seats)
}

func (c constraint) enoughDistinct(g *group, d demand) bool {
	seen := map[string]int{}
	for i := 0; i < len(g.picks) && d.seats > 0; i++ {
		key := c.tag(&g.picks[i]).key
		seen[key]++
		d.seats -= one(seen[key] <= d.scopes)
	}
	return d.seats == 0
}

// enoughLanes reports whether the players' ratings hold a close group for each lane of the teams that are alike.
func (g *game) enoughLanes(of *group, d demand) bool {
	ratings := make([]float64, len(of.picks))
	for i, p := range of.picks {
		if ratings[i] = p.member().mmr; !d.full || p.particulars().roleMMR != nil {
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
