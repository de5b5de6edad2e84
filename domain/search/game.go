package search

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// foreverS is a wait after which every schedule has settled.
const foreverS = 1e15

// pingWeight makes a ping above a ticket's best dearer than a distance from the line-up's mean, which is counted from both sides.
const pingWeight = 2

// A game is a queue's rules, compiled: a shape to fill, rules to keep, and prices.
type game struct {
	shape
	queue  *domain.Queue
	prices domain.CreditRules
	units

	rules []rule
	// ruled is set if a rule can keep tickets apart that shut nobody out themselves.
	ruled bool
	sited bool
	// shortens is set if a match may ever start short, and relaxes if any rule changes with the wait.
	shortens, relaxes bool
	// roleCosts is by fit: first pick, second pick, and neither, which is infinite without autofill.
	roleCosts [3]float64
}

// units are kept as their inverses, since multiplying is quicker.
type units struct{ perMMR, perLatency, perGap, perLane, perWait float64 }

func (u *units) mmrCost(distance float64) float64 {
	return (distance * u.perMMR) * (distance * u.perMMR)
}

func (u *units) latencyCost(distance float64) float64 { return math.Abs(distance) * u.perLatency }

func newGame(q *domain.Queue) *game {
	p := q.Credit
	g := &game{
		shape: newShape(q), queue: q, prices: p, sited: len(q.Sites) > 0,
		units: units{1 / p.MMRUnit, 1 / p.LatencyUnit, 1 / p.GapUnit, p.Lanes / p.MMRUnit, 1 / float64(q.Patience)}, roleCosts: [3]float64{0, p.Secondary, p.Autofill},
	}
	if g.sited {
		g.perLatency *= pingWeight
	}
	if !q.Autofill {
		g.roleCosts[2] = math.Inf(1)
	}
	g.shortens = g.fewest(foreverS) < g.total
	g.rules = slices.Concat(g.constraints(), g.personalRules(), g.limits())
	g.ruled = slices.ContainsFunc(g.rules, func(r rule) bool { return !r.personal && !r.final && !r.pools })
	g.relaxes = q.MutualWindows || slices.ContainsFunc(g.rules, func(r rule) bool {
		_, relaxes := r.relaxes(0)
		return relaxes
	})
	return g
}

// roleCost is what a role costs a player beyond their first pick.
func (g *game) roleCost(m *member, role int) float64 {
	switch {
	case m.primary.has(role):
		return 0
	case m.secondary.has(role):
		return g.roleCosts[1] * (1 + float64(m.protection))
	}
	return g.roleCosts[2] * (1 + float64(m.protection))
}

// fewest bounds how few players a match may have after a wait.
func (g *game) fewest(waitS float64) int {
	if g.queue.MinTeams == nil && !slices.ContainsFunc(g.teams, func(t team) bool { return t.least != nil }) {
		return g.total
	}
	least := make([]int, 0, 32)
	for i := range g.teams {
		least = append(least, g.teams[i].leastSize(waitS))
	}
	slices.Sort(least)
	players := 0
	for _, size := range least[:atLeast(g.queue.MinTeams, waitS, len(least))] {
		players += size
	}
	if g.queue.MinPlayers != nil {
		players = max(players, atLeast(g.queue.MinPlayers, waitS, g.total))
	}
	return max(players, 1)
}
