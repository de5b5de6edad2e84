package store

import (
	"slices"

	"github.com/muster/muster/domain"
)

// A Participant is one who has had a seat in a match.
type Participant struct {
	*domain.Seat
	Team int
}

// Everyone lists those who have had a seat, team by team.
func (m *Match) Everyone() (all []Participant) {
	for t, team := range m.Teams {
		for _, seats := range [][]domain.Seat{team.Players, team.Left} {
			for i := range seats {
				all = append(all, Participant{&seats[i], t})
			}
		}
	}
	return all
}

func (m *Match) has(player string) bool {
	is := func(s domain.Seat) bool { return s.ID == player }
	inTeam := func(t domain.Team) bool { return slices.ContainsFunc(t.Players, is) || slices.ContainsFunc(t.Left, is) }
	return slices.ContainsFunc(m.Teams, inTeam)
}
