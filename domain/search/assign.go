package search

import (
	"math"
	"slices"
)

// exactSeats is the most seats that are assigned, or split into teams, in the best possible way.
const exactSeats = 16

// A bill is what each role costs one player, infinite where they may not play it.
type bill [maxRoles]float64

// An assigner hands out a few seats' roles at the least cost. A state counts the seats taken
// of each role, as the digits of one number, and the players sit down in turn.
type assigner struct {
	places [maxRoles]int // of each role's digit
	states []state
	costs  []float64
	last   []uint8 // the role by which each state is best reached
}

type state struct {
	open   roleSet
	seated uint8
}

func newAssigner(roleSeats []int) *assigner {
	a, count := new(assigner), 1
	for role, seats := range roleSeats {
		a.places[role], count = count, count*(seats+1)
	}
	a.states, a.costs, a.last = make([]state, count), make([]float64, count), make([]uint8, count)
	for i := range a.states {
		for role, seats := range roleSeats {
			taken := i / a.places[role] % (seats + 1)
			a.states[i].seated += uint8(taken)
			a.states[i].open |= roleSet(one(taken < seats)) << role
		}
	}
	return a
}

// assign returns the least cost of seating every player, or limit if none is lower. It writes their roles, if it is given room.
func (a *assigner) assign(players []*bill, limit float64, roles []uint8) float64 {
	for i := range a.costs {
		a.costs[i] = limit
	}
	a.costs[0] = min(0, limit)
	end, least := -1, limit
	for i, s := range a.states {
		cost := a.costs[i]
		if cost >= least {
			continue
		} else if int(s.seated) == len(players) {
			end, least = i, cost
			continue
		}
		for open, player := s.open, players[s.seated]; open != 0; open &= open - 1 {
			role := open.first() & (maxRoles - 1)
			if next := i + a.places[role]; cost+player[role] < a.costs[next] {
				a.costs[next], a.last[next] = cost+player[role], uint8(role)
			}
		}
	}
	if end >= 0 && roles != nil {
		for player := range slices.Backward(players) {
			roles[player] = a.last[end]
			end -= a.places[roles[player]]
		}
	}
	return least
}

var unlimited = math.Inf(1)
