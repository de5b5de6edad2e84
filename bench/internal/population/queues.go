package population

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/muster/muster/domain"
)

// Union returns a queue to make up players by, who are to suit any of several. It has the largest
// parties, and the roles, sites and constraints of all. It is not for matching.
func Union(queues ...*domain.Queue) *domain.Queue {
	if len(queues) == 1 {
		return queues[0]
	}
	union := *slices.MaxFunc(queues, func(a, b *domain.Queue) int { return a.MaxParty - b.MaxParty })
	union.Sites, union.Constraints = nil, nil
	var roles []string
	for _, q := range queues {
		union.Constraints = append(union.Constraints, q.Constraints...)
		union.RatingByRole = union.RatingByRole || q.RatingByRole
		if len(union.Regions) == 0 {
			union.Regions = q.Regions
		}
		if len(q.Sites) > 0 {
			union.Sites = append(union.Sites, q.Sites...)
			union.MaxPing = q.MaxPing
		}
		for _, team := range q.Shape() {
			roles = append(roles, team.Roles...)
		}
	}
	slices.Sort(union.Sites)
	union.Sites = slices.Compact(union.Sites)
	if slices.ContainsFunc(roles, func(role string) bool { return !slices.Contains(union.RoleNames(), role) }) {
		union.Sides, union.Roles = nil, roles
		union.TeamSize = len(roles)
	}
	return &union
}

// A Chooser draws the queues that tickets search. It is for one goroutine.
type Chooser struct {
	rules      domain.Rules
	first      lottery
	severalPct float64
	random     *rand.Rand
}

// NewChooser takes each queue's share of first choices, and the percentage of tickets that tick the others too.
func NewChooser(rules domain.Rules, shares map[string]float64, severalPct float64, seed uint64) *Chooser {
	return &Chooser{rules, newLottery(shares), severalPct, rand.New(rand.NewPCG(seed, 8))}
}

// Choose sets a ticket's queues, of those that would take it, with its first choice first.
// One that no queue with a share would take keeps the queue that it has.
func (c *Chooser) Choose(t *domain.TicketRequest) {
	ticksSeveral := 100*c.random.Float64() < c.severalPct
	for i := range t.Players {
		if p := &t.Players[i]; len(p.Pings) > 0 { // a queue without sites needs a latency too
			p.LatencyMS = slices.Min(slices.Collect(maps.Values(p.Pings)))
		}
	}
	var open lottery
	for i, name := range c.first.names {
		asked := *t
		asked.Queue, asked.Queues = "", []string{name}
		if _, err := c.rules.Normalise(asked); err == nil {
			open.names = append(open.names, name)
			open.weights = append(open.weights, c.first.weights[i])
		}
	}
	first := open.draw(c.random, "")
	if first == "" {
		return
	}
	ticked := []string{first}
	if ticksSeveral {
		ticked = append(ticked, slices.DeleteFunc(open.names, func(name string) bool { return name == first })...)
	}
	t.Queue, t.Queues = "", ticked
	if len(ticked) == 1 {
		*t = FirstChoice(c.rules, *t)
	}
}

// FirstChoice returns a ticket that searches only the first of its queues, in that queue's terms.
func FirstChoice(rules domain.Rules, t domain.TicketRequest) domain.TicketRequest {
	if len(t.Queues) == 0 {
		return t
	}
	t.Queue = t.Queues[0]
	if own, err := rules.NormaliseInQueue(t); err == nil {
		t = own
	}
	t.Queues = nil
	return t
}
