package rule

import (
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
)

func init() {
	registerExpression(domain.ConstraintPair, func(s *shape.Shape, e expressed) Rule {
		hasTeammates := slices.ContainsFunc(s.Teams, func(t shape.Team) bool { return t.Size > 1 })
		switch {
		case e.given.Between == domain.BetweenTeammates && e.Scope == Match:
			e.Terms = e.within(domain.WithinTeam, s)
		case e.given.Between == domain.BetweenOpponents && hasTeammates:
			e.Scope, e.Early = Sides, true
		}
		return &pair{e}
	})
}

// pair wants an expression to be true, both ways round, of every two players of different tickets.
type pair struct{ expressed }

// Breach counts the pairs of which it is not. Those who are playing together already do not count.
func (r *pair) Breach(g *Group) (pairs float64) {
	opponentsOnly, running := r.Scope == Sides, g.Running()
	for i, a := range g.Players {
		g.Steps.Spend(i / 2)
		for _, b := range g.Players[:i] {
			if opponentsOnly && a.Team == b.Team {
				break // teammates are next to each other
			}
			if a.Entry != b.Entry && (!running || eitherJoins(a, b)) {
				pairs += r.between(a, b, g)
			}
		}
	}
	return pairs
}

// between has a refusal count as a run of the expression, since a search that meets many remembers few.
func (r *pair) between(a, b *draft.Seat, g *Group) float64 {
	verdict := r.runner.Pair(r.view(a), r.view(b))
	if verdict.Breach > 0 {
		g.Steps.AddOverhead(slowness * int(verdict.Steps))
	}
	return r.breachOf(verdict, g)
}

func eitherJoins(a, b *draft.Seat) bool { return a.MayMove() || b.MayMove() }
