package region

import (
	"fmt"
	"slices"

	"github.com/muster/muster/domain"
)

// seatAgain returns some leavers to their seats, and reports whether any of them was one.
func (s seating) seatAgain(c *Core, players []string) (returned bool, err error) {
	for n, id := range players {
		for i := range s.match.Teams {
			team := &s.match.Teams[i]
			at := slices.IndexFunc(team.Left, func(seat domain.Seat) bool { return seat.ID == id })
			if at < 0 {
				continue
			}
			seat := team.Left[at]
			if !hasSeatFor(teamOf(c.shape[s.match.Places[i]], team.Players), seat.Role) {
				return false, domain.ErrWrongState.Errorf("the seat of %q was filled", id).In(fmt.Sprintf("returned[%d]", n))
			}
			team.Players = append(team.Players, seat)
			team.Left = slices.Concat(team.Left[:at], team.Left[at+1:])
			returned = true
		}
	}
	return returned, nil
}

func hasSeatFor(team domain.Team, role string) bool {
	return team.OpenSeats > 0 && (role == "" || slices.Contains(team.OpenRoles, role))
}

// offerAfter returns what is left of a match's offer once so many have joined, which is nil if that is nothing.
func offerAfter(m *domain.Match, joiners int) *domain.Offer {
	left := *m.Backfill
	if m.OpenSeats == 0 || left.Seats > 0 && joiners >= left.Seats {
		return nil
	}
	left.Seats = max(left.Seats-joiners, 0)
	return &left
}

// appendTicketsOfLeavers adds to a list, each once, the tickets of some who have left a match.
func appendTicketsOfLeavers(tickets []string, m *domain.Match, players []string) []string {
	for _, team := range m.Teams {
		for _, seat := range team.Left {
			if slices.Contains(players, seat.ID) && !slices.Contains(tickets, seat.Ticket) {
				tickets = append(tickets, seat.Ticket)
			}
		}
	}
	return tickets
}
