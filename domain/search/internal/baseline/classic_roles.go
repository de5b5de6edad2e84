package baseline

import (
	"math"
	"slices"

	"github.com/muster/muster/domain/search/internal/shape"
)

// A bill is what each role costs one player, infinite where they may not play it.
type bill [shape.MaxRoles]float64

// An assigner tries every order in which a full team could take its roles, as classic does, without repeating
// the work that orders share. A state counts the seats taken of each role, as the digits of one number.
type assigner struct {
	places [shape.MaxRoles]int // of each role's digit
	states []state
	costs  []float64
	last   []uint8 // the role by which each state is best reached
}

type state struct {
	open   shape.Roles
	seated int
}

func newAssigner(roleSeats []int) *assigner {
	a, count := new(assigner), 1
	for role, seats := range roleSeats {
		a.places[role] = count
		count *= seats + 1
	}
	a.states, a.costs, a.last = make([]state, count), make([]float64, count), make([]uint8, count)
	for i := range a.states {
		for role, seats := range roleSeats {
			taken := i / a.places[role] % (seats + 1)
			a.states[i].seated += taken
			if taken < seats {
				a.states[i].open |= 1 << role
			}
		}
	}
	return a
}

// assign returns the least cost of seating a team's players in turn, and writes their roles if that is finite.
func (a *assigner) assign(players []*bill, roles []uint8) float64 {
	for i := range a.costs {
		a.costs[i] = math.Inf(1)
	}
	a.costs[0] = 0
	for i, s := range a.states {
		for role := range s.open.All {
			next, cost := i+a.places[role], a.costs[i]+players[s.seated][role]
			if cost < a.costs[next] {
				a.costs[next], a.last[next] = cost, role
			}
		}
	}
	at := len(a.states) - 1
	least := a.costs[at]
	if math.IsInf(least, 1) {
		return least
	}
	for player := range slices.Backward(players) {
		roles[player] = a.last[at]
		at -= a.places[roles[player]]
	}
	return least
}
