package search

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// Explain says why each anchor of a batch has no match. It leaves the counts
// of tickets in and out of reach to [CountReach], which costs a pass over the queue.
func Explain(q *domain.Queue, b Batch) []domain.Explanation {
	c := newCredit(q)
	c.now = b.Now
	c.load(b, c.earned)
	all := make([]domain.Explanation, len(b.Anchors))
	for i, at := range b.Anchors {
		all[i] = c.explain(at, b.Memo)
	}
	return all
}

// CountReach fills in where a queue's other tickets lie from an anchor.
func CountReach(q *domain.Queue, anchor *Entry, tickets []*Entry, now int64, e *domain.Explanation) {
	w := windowsOf(q, anchor, now)
	for _, other := range tickets {
		switch {
		case other == anchor:
		case !w.coversMMR(other.MMR):
			e.ShutOutByMMR++
		case !w.covers(other):
			e.ShutOutByLatency++
		default:
			e.InReach++
		}
	}
}

func (c *credit) explain(at int, memo Memo) domain.Explanation {
	c.survey(at)
	e := domain.Explanation{
		WaitS: seconds(c.now - c.anchor.QueuedAt), MMRWindow: c.windows.mmrWidth, LatencyWindow: c.windows.latencyWidth,
		UnfilledSeats: []string{},
	}
	count, players := c.census(), c.anchor.Size()
	for size, tickets := range count.sizes {
		players += size * tickets
	}
	if names := c.queue.RoleNames(); len(names) > 0 {
		for _, role := range count.unfilled(c.shape) {
			e.UnfilledSeats = append(e.UnfilledSeats, names[role])
		}
	}
	reach := fmt.Sprintf("within ±%.0f MMR and ±%.0f ms", e.MMRWindow, e.LatencyWindow)
	roles := strings.Join(slices.Compact(slices.Clone(e.UnfilledSeats)), ", ")
	switch {
	case players < c.total:
		e.Reason = domain.ReasonTooFewPlayers
		e.Summary = fmt.Sprintf("Only %d of the %d players needed are %s.", players, c.total, reach)
	case !c.packs(count.sizes, c.anchor.Size()):
		e.Reason = domain.ReasonPartySizes
		e.Summary = fmt.Sprintf("The parties %s do not add up to teams of %d; a smaller party or a solo player is missing.", reach, c.teamSize)
	case roles != "" && (!c.queue.Autofill || c.queue.Search == domain.SearchNarrowing):
		e.Reason = domain.ReasonMissingRoles
		e.Summary = fmt.Sprintf("Too few players %s picked %s.", reach, roles)
	default:
		e.Reason = domain.ReasonNoFairMatch
		e.Best, e.Summary = c.explainBest(memo, reach)
	}
	return e
}

func (c *credit) explainBest(memo Memo, reach string) (*domain.Candidate, string) {
	if c.queue.Search == domain.SearchNarrowing && memo.team.Anchor == c.anchor {
		best := &domain.Candidate{Tickets: memo.team.ids(), Lacks: memo.spread - c.queue.Narrowing.Goal}
		return best, fmt.Sprintf("The best team so far spreads over %.0f MMR, and the goal is %.0f.", memo.spread, c.queue.Narrowing.Goal)
	}
	if !Local(c.queue) {
		return nil, fmt.Sprintf("Enough players are %s, but the %s search takes the oldest tickets first and has not seated them.", reach, c.queue.Search)
	}
	deficit := c.deficit(c.now)
	if !c.seat(math.Inf(1)) {
		return nil, fmt.Sprintf("The parties %s cannot all play roles that they picked.", reach)
	}
	cost := c.withSides(c.price())
	best := &domain.Candidate{Tickets: Lineup{Seats: c.seats(c.seater.picked)}.ids(), Cost: cost}
	if best.Lacks = max(0, cost.Price()-cost.Credit, deficit, c.seater.cost-c.limit()); best.Lacks == 0 {
		return best, "A fair line-up is in reach, and starts on the next tick unless older tickets take its players."
	}
	flaw, most := "", math.Inf(-1)
	for _, part := range []struct {
		name string
		cost float64
	}{
		{"a wide spread of MMR", cost.MMR}, {"a wide spread of latency", cost.Latency}, {"players off their role", cost.Roles},
		{"uneven parties", cost.Parties}, {"a gap between the teams", cost.TeamGap},
	} {
		if part.cost > most {
			flaw, most = part.name, part.cost
		}
	}
	return best, fmt.Sprintf("The best line-up in reach has %s, and lacks %.1f credit, which waiting or a better fit will make up.", flaw, best.Lacks)
}
