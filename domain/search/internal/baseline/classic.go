// Package baseline is the two published searches that the default one is compared with. They stay as they were
// published, down to how they break ties, so they share only tickets and shapes with it.
package baseline

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// Classic is the baseline for two teams. For each of the oldest tickets it
// ranks a small pool, picks the tightest group of players from it, and only
// then splits them into teams and hands out roles.
type Classic struct {
	*shape.Shape
	queue *domain.Queue
	rules domain.ClassicRules
	now   int64

	free     []*ticket.Entry // in MMR order
	rarity   [shape.MaxRoles]float64
	ranked   []rankedEntry
	pool     []*ticket.Entry
	roles    map[uint64]roleChoice
	assigner *assigner
}

type rankedEntry struct {
	*ticket.Entry
	score float64
}

// NewClassic returns a queue's. It is for one goroutine.
func NewClassic(q *domain.Queue) *Classic {
	s := shape.New(q)
	return &Classic{
		Shape: s, queue: q, rules: q.Classic,
		roles: map[uint64]roleChoice{}, assigner: newAssigner(s.Teams[0].RoleSeats[:]),
	}
}

// Match makes passes over the oldest tickets until one forms nothing. The tickets are in MMR order.
func (c *Classic) Match(tickets []*ticket.Entry, now int64) (lineups []draft.Lineup) {
	c.now, c.free = now, slices.Clone(tickets)
	oldest := slices.SortedFunc(slices.Values(tickets), ticket.ByAge)
	gone := map[*ticket.Entry]bool{}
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
			lineups = append(lineups, lineup)
			formed = true
			for _, s := range lineup.Seats {
				gone[s.Entry] = true
			}
		}
		isGone := func(e *ticket.Entry) bool { return gone[e] }
		c.free, oldest = slices.DeleteFunc(c.free, isGone), slices.DeleteFunc(oldest, isGone)
		clear(gone)
	}
	c.free, c.ranked, c.pool = nil, nil, nil
	return lineups
}

// weighRarity gives 1 to a role that nobody picks first, and 0 to one with its share of the seats or more.
func (c *Classic) weighRarity() {
	var picks [shape.MaxRoles]float64
	players := 0.0
	for _, e := range c.free {
		for _, m := range e.Players {
			players++
			for role := range c.RoleSeats {
				if m.Picks.First == 1<<role {
					picks[role]++
				}
			}
		}
	}
	for role, seats := range c.RoleSeats {
		c.rarity[role] = max(0, 1-picks[role]/max(players, 1)*float64(c.Seats)/float64(seats))
	}
}

// bonus is the rarity of a ticket's rarest pick. A second pick counts half.
func (c *Classic) bonus(e *ticket.Entry) (bonus float64) {
	for _, m := range e.Players {
		for role := range c.RoleSeats {
			if m.Picks.First.Has(uint8(role)) {
				bonus = max(bonus, c.rarity[role])
			} else if m.Picks.Second.Has(uint8(role)) {
				bonus = max(bonus, c.rarity[role]/2)
			}
		}
	}
	return bonus
}

func (c *Classic) waitShare(e *ticket.Entry) float64 {
	return min(float64(c.now-e.QueuedAt)/float64(c.rules.WaitCap), 1)
}

// fillPool puts the anchor and the best tickets inside its windows in the pool.
func (c *Classic) fillPool(anchor *ticket.Entry, gone map[*ticket.Entry]bool) {
	w := anchor.Windows(c.queue, c.now)
	weights := c.rules.Ticket
	from := sort.Search(len(c.free), func(i int) bool {
		return c.free[i].MMR >= anchor.MMR || w.CoversMMR(c.free[i].MMR)
	})
	c.ranked = c.ranked[:0]
	for _, e := range c.free[from:] {
		if !w.CoversMMR(e.MMR) {
			break
		}
		if e != anchor && w.Covers(e) && !gone[e] {
			score := weights.MMR*math.Abs(e.MMR-anchor.MMR)/c.rules.MMRUnit +
				weights.Latency*math.Abs(e.Latency-anchor.Latency)/c.rules.LatencyUnit -
				weights.Wait*c.waitShare(e) - weights.Rarity*c.bonus(e)
			c.ranked = append(c.ranked, rankedEntry{e, score})
		}
	}
	slices.SortFunc(c.ranked, func(a, b rankedEntry) int {
		if a.score == b.score {
			return ticket.ByAge(a.Entry, b.Entry)
		}
		return cmp.Compare(a.score, b.score)
	})

	size := max(c.rules.Pool, c.Seats)
	group := newClique(c.queue, anchor, c.now)
	needsRival := c.rules.ForceSecondDuo && c.Mirrored() && anchor.Size() > 1
	c.pool = append(c.pool[:0], anchor)
	for _, r := range c.ranked {
		rival := needsRival && r.Size() == anchor.Size()
		if (len(c.pool) < size || rival) && group.admit(r.Entry) {
			c.pool = append(c.pool[:min(len(c.pool), size-1)], r.Entry)
			needsRival = needsRival && !rival
		}
	}
}
