package bound

import (
	"math"
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
)

// A Census counts players by the set of roles that they picked.
type Census struct {
	shape   *shape.Shape
	players [1 << shape.MaxRoles]int32
}

// Take counts the players of some candidates.
func (c *Census) Take(s *shape.Shape, candidates []draft.Candidate) {
	c.shape = s
	clear(c.sets())
	for i := range candidates {
		c.players[candidates[i].Picks.Any()]++
		for player := 1; player < int(candidates[i].Size); player++ {
			c.players[candidates[i].Entry.Players[player].Picks.Any()]++
		}
	}
}

func (c *Census) sets() []int32 { return c.players[:int(c.shape.AllRoles)+1] }

// Shortfall returns the set of roles whose seats most outnumber the players
// who picked any of them, and by how many. By Hall's theorem that many seats stay empty.
func (c *Census) Shortfall() (worst shape.Roles, missing int) {
	var memory [1 << shape.MaxRoles]int32
	within := memory[:copy(memory[:], c.sets())] // the players who picked nothing outside each set
	for role := range c.shape.AllRoles.All {
		for set := range within {
			if shape.Roles(set).Has(role) {
				within[set] += within[set^1<<role]
			}
		}
	}
	all := len(within) - 1
	for set := range within {
		short := int(within[all^set] - within[all])
		for role := range shape.Roles(set).All {
			short += c.shape.RoleSeats[role]
		}
		if short > missing {
			worst, missing = shape.Roles(set), short
		}
	}
	return worst, missing
}

// Unfilled lists the role of each seat that the players cannot fill from their picks.
func (c Census) Unfilled() (roles []uint8) {
	for {
		set, missing := c.Shortfall()
		if missing == 0 {
			slices.Sort(roles)
			return roles
		}
		scarcest, most := uint8(0), math.MinInt
		for role := range set.All {
			if short := c.shape.RoleSeats[role] - c.pickers(role); short > most {
				scarcest, most = role, short
			}
		}
		c.players[1<<scarcest]++
		roles = append(roles, scarcest)
	}
}

func (c *Census) pickers(role uint8) (count int) {
	for set, players := range c.sets() {
		if shape.Roles(set).Has(role) {
			count += int(players)
		}
	}
	return count
}
