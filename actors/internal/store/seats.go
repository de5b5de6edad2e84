package store

import (
	"cmp"
	"time"

	"github.com/muster/muster/domain"
)

// A Sitter is one who has had a seat in a match.
type Sitter struct {
	*domain.Seat
	Team int
	// Since is when the seat was theirs for good.
	Since time.Time
}

// Everyone lists those who have had a seat, team by team.
func (m *Match) Everyone() (all []Sitter) {
	began := cmp.Or(m.ReadyAt, m.MatchedAt) // until it is ready, a seat can be filled again
	for t, team := range m.Teams {
		for _, seats := range [][]domain.Seat{team.Players, team.Left} {
			for i := range seats {
				all = append(all, Sitter{&seats[i], t, cmp.Or(seats[i].JoinedAt, began)})
			}
		}
	}
	return all
}

// Is reports whether a record, which may be nil, is the sitter's, and not one that began after they were erased.
func (s Sitter) Is(p *Player) bool {
	// In virtual time a record can begin at the very moment of a match that its player waited for.
	return p != nil && !p.Since.After(s.Since) && (s.WaitS <= 0 || !p.Since.Equal(s.Since))
}
