package search

import "slices"

// A census counts what some tickets offer, to tell whether any match could be made of them.
type census struct {
	roles int
	sizes sizes                // without the anchor
	picks [1 << maxRoles]int32 // players, by the set of roles that they picked
}

func (c *census) addPlayers(e *Entry) {
	for _, m := range e.members {
		c.picks[m.picks()]++
	}
}

func (c *census) pickers(role int) (n int) {
	for set, players := range c.picks[:1<<c.roles] {
		if roleSet(set).has(role) {
			n += int(players)
		}
	}
	return n
}

// lack returns traits such that no full match is possible until a ticket with one
// of them is added, or 0 if counting cannot rule a match out.
func (c *census) lack(s *game, anchorSize int) (wants Traits) {
	if !s.packs(&c.sizes, anchorSize) {
		for size := 1; size <= s.maxParty; size++ {
			if int(c.sizes[size]) < s.total/size {
				wants |= sizeTrait(size)
			}
		}
		return wants
	}
	if s.queue.Autofill {
		return 0
	}
	set, _ := c.shortfall(&s.shape)
	return Traits(set)
}

// shortfall returns the set of roles whose seats most outnumber the players
// who picked any of them, and by how many. By Hall's theorem that many seats stay empty.
func (c *census) shortfall(s *shape) (worst roleSet, missing int) {
	var memory [1 << maxRoles]int32
	within := memory[:copy(memory[:], c.picks[:1<<c.roles])] // players who picked nothing outside each set
	for role := range c.roles {
		for set := range within {
			if set>>role&1 == 1 {
				within[set] += within[set^1<<role]
			}
		}
	}
	all := len(within) - 1
	for set := range within {
		short := int(within[all^set]) - int(within[all])
		for role, seats := range s.roleSeats {
			short += set >> role & 1 * seats
		}
		if short > missing {
			worst, missing = roleSet(set), short
		}
	}
	return worst, missing
}

// unfilled lists the role of each seat that the players cannot fill from their picks.
func (c *census) unfilled(s *shape) (roles []int) {
	for filled := *c; ; {
		set, missing := filled.shortfall(s)
		if missing == 0 {
			slices.Sort(roles)
			return roles
		}
		scarcest, most := 0, -1<<31
		for role, seats := range s.roleSeats {
			if short := seats - filled.pickers(role); set.has(role) && short > most {
				scarcest, most = role, short
			}
		}
		filled.picks[1<<scarcest]++
		roles = append(roles, scarcest)
	}
}
