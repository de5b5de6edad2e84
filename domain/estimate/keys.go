package estimate

import (
	"hash/fnv"
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// The fixed grid.
const (
	areaMMR       = 400
	cellMMR       = 100
	cellLatencyMS = 10
)

// The factors, widest first. Each is measured against the ones before it. The table is stored in this order.
const (
	byArea = iota
	byKind
	byOtherPicks
	bySite
	byReach
	byLatency
	byCell
	factors
)

// keys place a ticket in each factor.
type keys [factors]uint8

// keysOf takes a ticket, its queue's role names, and what sites and rules leave of its reach.
func keysOf(e *search.Entry, roles []string, r reach) keys {
	k := keys{
		byArea:    uint8(e.MMR / areaMMR),
		byReach:   r.halvings(),
		byLatency: uint8(e.Latency / cellLatencyMS),
		byCell:    uint8(e.MMR / cellMMR),
	}
	k[byKind], k[byOtherPicks] = kindOf(e.Ticket.Players, roles)
	if best, _ := e.Sites(); best != "" {
		k[bySite] = keyOf(best)
	}
	return k
}

// kindOf numbers the kinds of ticket: fill or no role, then the roles, then a set of roles, and then the party sizes.
func kindOf(players []domain.Player, roles []string) (kind, otherPicks uint8) {
	const roleSet = domain.MaxRoles + 1
	first := &players[0]
	number := func(role string) uint8 { return uint8(slices.Index(roles, role) + 1) }
	switch {
	case len(players) > 1:
		return uint8(roleSet + len(players)), math.MaxUint8
	case len(first.Roles) == 0:
		return number(first.PrimaryRole), number(first.SecondaryRole)
	case len(first.Roles) == 1:
		return number(first.Roles[0]), number(first.SecondaryRole)
	}
	for i, role := range roles {
		if slices.Contains(first.Roles, role) {
			otherPicks |= 1 << i
		}
	}
	return roleSet, otherPicks
}

// keyOf gives a name one of 256 keys. Names that collide share what is learned of them.
func keyOf(name string) uint8 {
	h := fnv.New32a()
	h.Write([]byte(name))
	return uint8(h.Sum32() >> 8)
}
