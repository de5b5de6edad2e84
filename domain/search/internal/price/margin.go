package price

import (
	"math"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
)

// Going has the going price of a seat of each role: what it would cost to fill one with somebody else.
type Going struct {
	ByRole [shape.MaxRoles]float64
	// Highest is that of the role called dearest.
	Highest float64
	dearest uint8
}

// GoingOf takes the prices of a queue's roles.
func (p *Price) GoingOf(byRole [shape.MaxRoles]float64) Going {
	g := Going{ByRole: byRole}
	g.dearest, g.Highest = g.dearestOf(p.shape.AllRoles)
	return g
}

func (g *Going) dearestOf(roles shape.Roles) (dearest uint8, highest float64) {
	highest = math.Inf(-1)
	for ; roles != 0; roles = roles.Rest() {
		if role := roles.First(); g.ByRole[role] > highest {
			dearest, highest = role, g.ByRole[role]
		}
	}
	return dearest, highest
}

// BestRole returns the role in which a player is the best buy, and how much more than its going price it costs them.
func (p *Price) BestRole(picks shape.Picks, going *Going) (role uint8, over float64) {
	role, highest := going.dearestOf(picks.First)
	over = -highest
	if p.OffRole-going.Highest >= over {
		return role, over // no other role could make up for not being a first pick
	}
	if second, highest := going.dearestOf(picks.Second); p.Roles.Of(picks, second)-highest < over {
		role, over = second, p.Roles.Of(picks, second)-highest
	}
	if other := p.Roles.Of(picks, going.dearest) - going.Highest; other < over {
		role, over = going.dearest, other
	}
	return role, over
}

// Margin is how much more a candidate of some net cost is than the going prices of its players' best roles.
func (p *Price) Margin(c *draft.Candidate, cost float64, going *Going) (margin float64) {
	role, over := p.BestRole(c.Picks, going)
	margin = cost + over
	if c.Size == 1 {
		return margin
	}
	clash := min(p.OffRole, MaxCredit) // a friend may make way
	var used [shape.MaxRoles]int
	open := p.shape.AllRoles
	market := shape.Market{RoleCosts: p.Roles, Going: going.ByRole}
	for i := 1; i < int(c.Size); i++ {
		used[role]++
		if used[role] == p.shape.MostInTeam[role] {
			open &^= 1 << role
		}
		picks := c.Entry.Players[i].Picks
		_, best := p.BestRole(picks, going)
		role, over = market.Cheapest(picks, open)
		margin += cost + min(over, best+clash)
	}
	return margin
}
