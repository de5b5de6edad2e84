package draft

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A Lineup is a proposed match.
type Lineup struct {
	Anchor *ticket.Entry
	// Seats holds the teams in turn, each in the order of its roles. Open seats are left out.
	Seats []Placed
	Cost  domain.Cost
	// Site is empty in a queue without sites.
	Site string
	// Chosen has the value that the players settle on, for each tag that they must overlap in.
	Chosen map[string]string
}

// Placed is one player of a ticket, in a seat of a line-up.
type Placed struct {
	Entry  *ticket.Entry
	Player int
	Fit    domain.Fit
	Team   int // its place in [domain.Queue.Shape]
	Role   string
	// Paid is their part of the price.
	Paid float32

	role uint8
}

// Place returns one of a ticket's players in a team and a role.
func Place(s *shape.Shape, e *ticket.Entry, player, team int, role uint8) Placed {
	fit := e.Players[player].Picks.Fit(role)
	return Placed{Entry: e, Player: player, Fit: fit, Team: team, Role: s.RoleNames[role], role: role}
}

// MMR is the player's rating in this seat.
func (p Placed) MMR() float64 { return p.Entry.Players[p.Player].MMRAs(p.role) }

// TicketIDs lists the line-up's tickets, each once.
func (l Lineup) TicketIDs() (ids []string) {
	for _, s := range l.Seats {
		if s.Player == 0 {
			ids = append(ids, s.Entry.Ticket.ID)
		}
	}
	return ids
}

// Lineup lists who is seated, but for those who are pinned. It leaves the cost to its caller.
func (d *Draft) Lineup() Lineup {
	l := Lineup{Seats: make([]Placed, 0, d.Players), Site: d.Site.Name}
	for i := range d.Seats {
		if s := &d.Seats[i]; s.MayMove() {
			l.Seats = append(l.Seats, Place(d.Shape, s.Entry, int(s.Index), int(s.Team), s.Role))
		}
	}
	if d.Running && len(l.Seats) > 0 {
		l.Anchor = l.Seats[0].Entry
	} else if !d.Running {
		l.Anchor = d.Candidates[0].Entry
	}
	return l
}
