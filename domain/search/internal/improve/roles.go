package improve

import (
	"math"

	"github.com/muster/muster/domain/search/internal/draft"
)

// mayTake reports whether a player may take another's seat, in another role: a teammate's, or as a solo any solo's.
func mayTake(s, other *draft.Seat) bool {
	if s.Team == other.Team {
		return s.Role != other.Role && s.MayMove() && other.MayMove()
	}
	return s.Role != other.Role && s.MovesAlone() && other.MovesAlone()
}

// moveCost is what it adds to the price of roles if a player changes to another.
func (m *Improver) moveCost(s *draft.Seat, role uint8) float64 {
	return m.price.Roles.Of(s.Player.Picks, role) - m.price.Roles.Of(s.Player.Picks, s.Role)
}

// swapsFreely reports whether two players may take each other's seats at no higher price of roles.
func (m *Improver) swapsFreely(a, b *draft.Seat) bool {
	return mayTake(a, b) && m.moveCost(a, b.Role)+m.moveCost(b, a.Role) <= 0
}

// changeRoles swaps two players' seats where that suits them better.
func (m *Improver) changeRoles() {
	seats := m.draft.Seats
	for i := 0; i < len(seats) && m.score.Roles > 0; i++ {
		a := &seats[i]
		for k := 0; k < len(seats) && a.MayMove() && !a.Player.Picks.First.Has(a.Role); k++ {
			if b := &seats[k]; mayTake(a, b) && m.moveCost(a, b.Role)+m.moveCost(b, a.Role) < 0 {
				m.trySwap(i, k)
			}
		}
	}
}

// alignLanes swaps two teammates' roles where they do not mind, and it may bring opponents or teams closer.
func (m *Improver) alignLanes() {
	seats := m.draft.Seats
	for i := 0; i < len(seats) && len(m.shape.RoleNames) > 1; i++ {
		a := &seats[i]
		if !a.MayMove() || a.Player.Picks.First == 1<<a.Role && m.score.Roles == 0 {
			continue
		}
		for k := m.shape.Teams[a.Team].First; k < i && !m.steps.Out(); k++ {
			if b := &seats[k]; m.swapsFreely(a, b) && m.mayAlign(i, k) {
				m.trySwap(i, k)
			}
		}
	}
}

// mayAlign guesses whether it helps if the players of two seats swap.
func (m *Improver) mayAlign(i, k int) bool {
	a, b := &m.draft.Seats[i], &m.draft.Seats[k]
	if m.shape.Seats <= exactSeats || a.Player.RoleMMR != nil || b.Player.RoleMMR != nil {
		return true
	}
	rivalOfA, rivalOfB := m.rival(i), m.rival(k)
	if rivalOfA == nil || rivalOfB == nil {
		return false
	}
	now := math.Abs(a.MMR-rivalOfA.MMR) + math.Abs(b.MMR-rivalOfB.MMR)
	return math.Abs(a.MMR-rivalOfB.MMR)+math.Abs(b.MMR-rivalOfA.MMR) < now
}

// rival returns the one direct opponent of a seat, if it has one.
func (m *Improver) rival(seat int) *draft.Seat {
	seats := m.draft.Seats
	if !m.shape.Mirrored() || m.shape.RoleSeats[seats[seat].Role] != 2 {
		return nil
	}
	rival := &seats[(seat+len(seats)/2)%len(seats)]
	if rival.Role != seats[seat].Role || !rival.Taken() {
		return nil
	}
	return rival
}

func (m *Improver) trySwap(a, b int) bool {
	mark := m.draft.Mark()
	m.draft.Swap(a, b)
	return m.keep(mark)
}
