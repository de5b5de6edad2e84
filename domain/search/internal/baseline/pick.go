package baseline

import (
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A pick is one player of a ticket, with the team and the role that they are to have.
type pick struct {
	entry        *ticket.Entry
	player, team int
	role         uint8
}

func (p *pick) member() *ticket.Player { return &p.entry.Players[p.player] }

// seat lists the picks of a full match in the order of its seats.
func seat(s *shape.Shape, picks []pick) (seats []draft.Placed) {
	left := slices.Clone(picks)
	for team, t := range s.Teams {
		for _, role := range t.SeatRoles {
			i := slices.IndexFunc(left, func(p pick) bool { return p.team == team && p.role == role })
			seats = append(seats, draft.Place(s, left[i].entry, left[i].player, team, role))
			left = slices.Delete(left, i, i+1)
		}
	}
	return seats
}
