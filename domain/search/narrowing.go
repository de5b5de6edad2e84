package search

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// A Memo is what the narrowing search remembers between ticks.
type Memo struct {
	team          Lineup // provisional; its anchor is nil while there is none
	spread, bound float64
}

// Provisional lists the ticket ids of the best team so far, in seat order.
func (m Memo) Provisional() []string { return m.team.ids() }

// narrowing is the baseline for one team. It locks in the oldest ticket, and
// once a tick looks for a team around it inside a bound that shrinks.
type narrowing struct {
	queue *domain.Queue
	shape
}

// Run narrows once, and starts the provisional team if it is good or late enough.
func (n narrowing) Run(b Batch) (out Outcome) {
	if len(b.Tickets) == 0 {
		return out
	}
	rules, memo := n.queue.Narrowing, b.Memo
	oldest := slices.SortedFunc(slices.Values(b.Tickets), byAge)
	left := func(s Seat) bool {
		_, found := slices.BinarySearchFunc(b.Tickets, s.Entry, Compare)
		return !found
	}
	if memo.team.Anchor != oldest[0] || slices.ContainsFunc(memo.team.Seats, left) {
		memo = Memo{spread: math.Inf(1), bound: rules.Start}
	}
	if team, ok := n.scan(oldest, memo.bound, b.Now); ok {
		if spread := n.spread(team); spread < memo.spread {
			memo.team = Lineup{Anchor: oldest[0], Seats: n.seats(n.arrange(team)), Cost: domain.Cost{MMR: spread}}
			memo.spread = spread
			memo.bound = math.Floor((1-rules.Keep)*(rules.Goal-rules.Margin) + rules.Keep*spread + rounding)
		}
	}
	late := b.Now-oldest[0].QueuedAt >= int64(rules.Deadline)
	if memo.team.Anchor != nil && (memo.spread <= rules.Goal || late) {
		return Outcome{Lineups: []Lineup{memo.team}}
	}
	return Outcome{Memo: memo}
}

// scan takes, oldest first, each ticket whose primary role is open and that keeps the team inside the bound.
func (n narrowing) scan(oldest []*Entry, bound float64, now int64) (team []pick, full bool) {
	w, group := windowsOf(n.queue, oldest[0], now), newClique(n.queue, oldest[0], now)
	open := slices.Clone(n.roleSeats)
	for _, e := range oldest {
		role := 0
		for role < len(open) && (open[role] == 0 || !e.members[0].primary.has(role)) {
			role++
		}
		if role == len(open) || !w.covers(e) {
			continue
		}
		with := append(team, pick{entry: e, role: uint8(role)})
		if n.spread(with) <= bound && group.admit(e) {
			open[role]--
			if team = with; len(team) == n.total {
				return team, true
			}
		}
	}
	return nil, false
}

func (n narrowing) spread(team []pick) float64 {
	var m moments
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, p := range team {
		m, lowest, highest = m.with(p.entry.MMR-team[0].entry.MMR), min(lowest, p.entry.MMR), max(highest, p.entry.MMR)
	}
	if n.queue.Narrowing.Measure == "stddev" {
		return m.deviation()
	}
	return highest - lowest
}
