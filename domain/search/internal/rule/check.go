package rule

import (
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/expression"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
)

func init() {
	registerExpression(domain.ConstraintCheck, func(s *shape.Shape, e expressed) Rule {
		r := &check{expressed: e, shape: s, inEachTeam: e.Scope == Team}
		for _, team := range s.Teams {
			r.teamNames = append(r.teamNames, team.Name)
		}
		// A Team rule sees no other team, and a Match rule is not asked again when players only change seats.
		fields := e.program.Fields
		if fields&expression.Teams != 0 || fields&expression.Role != 0 && e.Scope == Match {
			r.Scope, r.Oriented = Sides, fields&expression.Teams != 0
		}
		return r
	})
}

// check wants an expression to be true of a whole line-up, or of each team. It passes one that is still filling.
type check struct {
	expressed
	shape      *shape.Shape
	teamNames  []string
	inEachTeam bool

	seats []expression.Seat
}

func (r *check) Breach(g *Group) (breach float64) {
	if g.Filling {
		return 0
	}
	r.seats = r.seats[:0]
	for _, s := range g.Players {
		seat := expression.Seat{View: r.view(s), Role: r.shape.RoleNames[s.Role], LatencyMS: s.Latency, Team: int(s.Team)}
		r.seats = append(r.seats, seat)
	}
	if !r.inEachTeam || r.Scope == Team {
		return r.on(g, g.Players, expression.Everyone)
	}
	for first, next := 0, 1; next <= len(g.Players); next++ {
		team := g.Players[first].Team
		if next < len(g.Players) && g.Players[next].Team == team {
			continue
		}
		if r.covers(&r.shape.Teams[team]) {
			breach += r.on(g, g.Players[first:next], int(team))
		}
		first = next
	}
	return breach
}

// on runs the check for some of the group. In a running match it binds only where somebody joins.
func (r *check) on(g *Group, players []*draft.Seat, team int) float64 {
	if g.Running() && !slices.ContainsFunc(players, (*draft.Seat).MayMove) {
		return 0
	}
	verdict := r.runner.Check(r.seats, team, r.teamNames)
	g.Steps.AddOverhead(slowness * int(verdict.Steps))
	breach := r.breachOf(&verdict, g)
	if r.Cost > 0 {
		return min(breach, 1) // the grade is for repair, and sets no price
	}
	return breach
}
