package search

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/muster/muster/domain"
)

// classic is the baseline for two teams. For each of the oldest tickets it
// ranks a small pool, picks the tightest group of players from it, and only
// then splits them into teams and hands out roles.
type classic struct {
	shape
	queue *domain.Queue
	rules domain.ClassicRules
	now   int64

	free     []*Entry // in MMR order
	rarity   [maxRoles]float64
	ranked   []rankedEntry
	pool     []*Entry
	roles    map[uint64]roleChoice
	assigner *assigner
}

type rankedEntry struct {
	*Entry
	score float64
}

func newClassic(q *domain.Queue) *classic {
	s := newShape(q)
	return &classic{shape: s, queue: q, rules: q.Classic, roles: map[uint64]roleChoice{}, assigner: newAssigner(s.teams[0].roleSeats[:])}
}

// Run makes passes over the oldest tickets until one forms nothing.
func (c *classic) Run(b Batch) (out Outcome) {
	c.now, c.free = b.Now, slices.Clone(b.Tickets)
	oldest := slices.SortedFunc(slices.Values(b.Tickets), byAge)
	gone := map[*Entry]bool{}
	for formed := true; formed; {
		formed = false
		c.weighRarity()
		for _, anchor := range oldest[:min(c.rules.Anchors, len(oldest))] {
			if gone[anchor] {
				continue
			}
			c.fillPool(anchor, gone)
			lineup, ok := c.bestSplit(c.bestGroup())
			if !ok {
				continue
			}
			out.Lineups, formed = append(out.Lineups, lineup), true
			for _, s := range lineup.Seats {
				gone[s.Entry] = true
			}
		}
		isGone := func(e *Entry) bool { return gone[e] }
		c.free, oldest = slices.DeleteFunc(c.free, isGone), slices.DeleteFunc(oldest, isGone)
		clear(gone)
	}
	c.free, c.ranked, c.pool = nil, nil, nil
	return out
}

// weighRarity gives 1 to a role that nobody picks first, and 0 to one with its share of the seats or more.
func (c *classic) weighRarity() {
	var picks [maxRoles]float64
	players := 0.0
	for _, e := range c.free {
		for _, m := range e.members {
			players++
			for role := range c.roleSeats {
				if m.primary == 1<<role {
					picks[role]++
				}
			}
		}
	}
	for role, seats := range c.roleSeats {
		c.rarity[role] = max(0, 1-picks[role]/max(players, 1)*float64(c.total)/float64(seats))
	}
}

// bonus is the rarity of a ticket's rarest pick. A second pick counts half.
func (c *classic) bonus(e *Entry) (bonus float64) {
	for _, m := range e.members {
		for role := range c.roleSeats {
			if m.primary.has(role) {
				bonus = max(bonus, c.rarity[role])
			} else if m.secondary.has(role) {
				bonus = max(bonus, c.rarity[role]/2)
			}
		}
	}
	return bonus
}

func (c *classic) waitShare(e *Entry) float64 {
	return min(float64(c.now-e.QueuedAt)/float64(c.rules.WaitCap), 1)
}

// fillPool puts the anchor and the best tickets inside its windows in the pool.
func (c *classic) fillPool(anchor *Entry, gone map[*Entry]bool) {
	w, weights := windowsOf(c.queue, anchor, c.now), c.rules.Ticket
	from := sort.Search(len(c.free), func(i int) bool { return c.free[i].MMR >= anchor.MMR || w.coversMMR(c.free[i].MMR) })
	c.ranked = c.ranked[:0]
	for _, e := range c.free[from:] {
		if !w.coversMMR(e.MMR) {
			break
		}
		if e != anchor && w.covers(e) && !gone[e] {
			score := weights.MMR*math.Abs(e.MMR-anchor.MMR)/c.rules.MMRUnit +
				weights.Latency*math.Abs(e.Latency-anchor.Latency)/c.rules.LatencyUnit -
				weights.Wait*c.waitShare(e) - weights.Rarity*c.bonus(e)
			c.ranked = append(c.ranked, rankedEntry{e, score})
		}
	}
	slices.SortFunc(c.ranked, func(a, b rankedEntry) int {
		if a.score == b.score {
			return byAge(a.Entry, b.Entry)
		}
		return cmp.Compare(a.score, b.score)
	})

	size, group := max(c.rules.Pool, c.total), newClique(c.queue, anchor, c.now)
	needsRival := c.rules.ForceSecondDuo && c.mirrored() && anchor.Size() > 1
	c.pool = append(c.pool[:0], anchor)
	for _, r := range c.ranked {
		rival := needsRival && r.Size() == anchor.Size()
		if (len(c.pool) < size || rival) && group.admit(r.Entry) {
			c.pool = append(c.pool[:min(len(c.pool), size-1)], r.Entry)
			needsRival = needsRival && !rival
		}
	}
}
