package shape

import "math"

// A Chair is one seat of a team, as the assignment of roles sees it.
type Chair struct {
	Picks  // of whoever has it
	Role   uint8
	Taken  bool
	Pinned bool // its player does not move
}

// A Market prices roles for an assignment.
type Market struct {
	RoleCosts
	// Going is what it would cost to fill a seat of each role with somebody else.
	// It sends a flexible player to the scarcer role while a team is being filled.
	Going [MaxRoles]float64
}

func (m *Market) cost(p Picks, role uint8) float64 { return m.Of(p, role) - m.Going[role%MaxRoles] }

// A Chain says how a team takes in a player. They get the first of its chairs, whose
// player moves to the second, and so on. The last chair was open.
type Chain struct {
	Cost     float64
	chairs   [MaxRoles]uint8
	length   uint8
	roles    Roles // of the chairs so far
	searched bool
}

// Searched reports whether the player's cheapest role was taken, so that finding the chain took a search.
func (c *Chain) Searched() bool { return c.searched }

// Chairs returns their places in the team.
func (c *Chain) Chairs() []uint8 { return c.chairs[:c.length] }

// Seat gives a player the chain's first chair in a team, and moves the others on.
func (c *Chain) Seat(team []Chair, player Picks) {
	for _, i := range c.Chairs() {
		team[i].Picks, player = player, team[i].Picks
		team[i].Taken = true
	}
}

func (c Chain) through(chair int, role uint8, cost float64) Chain {
	c.chairs[c.length] = uint8(chair)
	c.length++
	c.roles |= 1 << role
	c.Cost += cost
	return c
}

// Assign returns the cheapest way to add a player to a team that has an open chair. It is the shortest augmenting
// path of the Hungarian method, so a team that is filled through it has its roles at the least cost.
func (m *Market) Assign(team []Chair, player Picks) Chain {
	var roles, open Roles
	var firstOpen [MaxRoles]uint8
	for i := len(team) - 1; i >= 0; i-- {
		role := team[i].Role % MaxRoles
		roles |= 1 << role
		if !team[i].Taken {
			open |= 1 << role
			firstOpen[role] = uint8(i)
		}
	}
	favourite, least := m.Cheapest(player, open)
	if _, anywhere := m.Cheapest(player, roles&^open); least <= anywhere {
		return Chain{}.through(int(firstOpen[favourite]), favourite, least)
	}
	chains := m.cheapestChains(team, player, roles)
	best := favourite
	for role := range open.All {
		if chains[role].Cost < chains[best].Cost {
			best = role
		}
	}
	chains[best].searched = true
	return chains[best].through(int(firstOpen[best]), best, 0)
}

// Cheapest returns the one of some roles that costs a player least.
func (m *Market) Cheapest(player Picks, roles Roles) (best uint8, least float64) {
	least = math.Inf(1)
	for ; roles != 0; roles = roles.Rest() {
		if cost := m.cost(player, roles.First()); cost < least {
			best, least = roles.First(), cost
		}
	}
	return best, least
}

// cheapestChains finds, for each role, the cheapest way to leave one player in want of a chair of it.
func (m *Market) cheapestChains(team []Chair, player Picks, roles Roles) (chains [MaxRoles]Chain) {
	const saving = 1e-5 // more than the rounding of sums with a forbidden role
	for role := range roles.All {
		chains[role].Cost = m.cost(player, role)
	}
	for changed := roles; changed != 0; {
		from := changed
		changed = 0
		for i := range team {
			chair := &team[i]
			if !from.Has(chair.Role) || !chair.Taken || chair.Pinned {
				continue
			}
			chain := &chains[chair.Role]
			others := roles & m.Allowed(chair.Picks) &^ chain.roles &^ (1 << chair.Role)
			for ; others != 0; others = others.Rest() {
				role := others.First()
				move := m.cost(chair.Picks, role) - m.cost(chair.Picks, chair.Role)
				if chain.Cost+move < chains[role].Cost-saving {
					chains[role] = chain.through(i, chair.Role, move)
					changed |= 1 << role
				}
			}
		}
	}
	return chains
}
