package baseline

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A Memo is what the narrowing search remembers between ticks.
type Memo struct {
	// Team is provisional. Its anchor is nil while there is none.
	Team          draft.Lineup
	Spread, bound float64
}

// Provisional lists the ticket ids of the best team so far, in seat order.
func (m Memo) Provisional() []string { return m.Team.TicketIDs() }

// Narrowing is the baseline for one team. It locks in the oldest ticket, and
// once a tick looks for a team around it inside a bound that shrinks.
type Narrowing struct {
	queue *domain.Queue
	*shape.Shape
}

// NewNarrowing returns a queue's.
func NewNarrowing(q *domain.Queue) *Narrowing { return &Narrowing{q, shape.New(q)} }

// Match narrows once, and starts the provisional team if it is good or late enough. The tickets are in MMR order.
func (n *Narrowing) Match(tickets []*ticket.Entry, now int64, memo Memo) ([]draft.Lineup, Memo) {
	if len(tickets) == 0 {
		return nil, Memo{}
	}
	rules := n.queue.Narrowing
	oldest := slices.SortedFunc(slices.Values(tickets), ticket.ByAge)
	left := func(s draft.Placed) bool {
		_, found := slices.BinarySearchFunc(tickets, s.Entry, ticket.Compare)
		return !found
	}
	if memo.Team.Anchor != oldest[0] || slices.ContainsFunc(memo.Team.Seats, left) {
		memo = Memo{Spread: math.Inf(1), bound: rules.Start}
	}
	if team, ok := n.scan(oldest, memo.bound, now); ok {
		if spread := n.spread(team); spread < memo.Spread {
			memo.Team = draft.Lineup{Anchor: oldest[0], Seats: seat(n.Shape, team), Cost: domain.Cost{MMR: spread}}
			memo.Spread = spread
			memo.bound = math.Floor((1-rules.Keep)*(rules.Goal-rules.Margin) + rules.Keep*spread + tagged.Rounding)
		}
	}
	late := now-oldest[0].QueuedAt >= int64(rules.Deadline)
	if memo.Team.Anchor != nil && (memo.Spread <= rules.Goal || late) {
		return []draft.Lineup{memo.Team}, Memo{}
	}
	return nil, memo
}

// scan takes, oldest first, each ticket whose primary role is open and that keeps the team inside the bound.
func (n *Narrowing) scan(oldest []*ticket.Entry, bound float64, now int64) (team []pick, full bool) {
	w := oldest[0].Windows(n.queue, now)
	group := newClique(n.queue, oldest[0], now)
	open := slices.Clone(n.RoleSeats)
	for _, e := range oldest {
		role := 0
		for role < len(open) && (open[role] == 0 || !e.Players[0].Picks.First.Has(uint8(role))) {
			role++
		}
		if role == len(open) || !w.Covers(e) {
			continue
		}
		with := append(team, pick{entry: e, role: uint8(role)})
		if n.spread(with) <= bound && group.admit(e) {
			open[role]--
			team = with
			if len(team) == n.Seats {
				return team, true
			}
		}
	}
	return nil, false
}

func (n *Narrowing) spread(team []pick) float64 {
	var m moments
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, p := range team {
		m = m.with(p.entry.MMR - team[0].entry.MMR)
		lowest, highest = min(lowest, p.entry.MMR), max(highest, p.entry.MMR)
	}
	if n.queue.Narrowing.Measure == "stddev" {
		return m.deviation()
	}
	return highest - lowest
}
