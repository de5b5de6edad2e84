package search

import (
	"slices"

	"github.com/muster/muster/domain"
)

// A Lineup is a proposed match.
type Lineup struct {
	Anchor *Entry
	// Seats holds the teams in turn, each in the order of its roles. Open seats are left out.
	Seats []Seat
	Cost  domain.Cost
	// Site is empty in a queue without sites.
	Site string
	// Chosen has the value that the players settle on, for each tag that they must overlap in.
	Chosen map[string]string
}

// A Seat is taken by one player of a ticket.
type Seat struct {
	Entry  *Entry
	Player int
	Fit    domain.Fit
	Team   int // its place in [domain.Queue.Shape]
	Role   string

	role uint8
	paid float32 // their part of the price
}

// MMR is the player's rating in this seat.
func (s Seat) MMR() float64 { return s.Entry.rating(s.Player, int(s.role)) }

// ids lists the line-up's tickets, each once.
func (l Lineup) ids() (ids []string) {
	for _, s := range l.Seats {
		if s.Player == 0 {
			ids = append(ids, s.Entry.Ticket.ID)
		}
	}
	return ids
}

// seats lists a draft's players, but for those who were there before.
func (s *shape) seats(d draft) []Seat {
	seats := make([]Seat, 0, len(d))
	for i := range d {
		if p := &d[i]; p.entry != nil && p.slot != pinned {
			seats = append(seats, Seat{
				Entry: p.entry, Player: int(p.player), Fit: p.member().fit(int(p.role)), Team: int(p.team), Role: s.roleNames[p.role], role: p.role,
			})
		}
	}
	return seats
}

// arrange makes a draft of players who have their teams and roles.
func (s *shape) arrange(picks []pick) draft {
	d := s.newDraft()
	for _, p := range picks {
		seats := d.of(&s.teams[p.team])
		if i := slices.IndexFunc(seats, func(seat pick) bool { return seat.entry == nil && seat.role == p.role }); i >= 0 {
			seats[i].give(p)
		}
	}
	return d
}

// lineup describes the draft that was last appraised.
func (j *judge) lineup(d draft, r *reach, v *verdict) Lineup {
	l := Lineup{Anchor: r.anchor, Seats: j.seats(d), Cost: v.Cost, Site: r.site.site}
	common, n := v.Price(), 0
	for i := range d {
		if p := &d[i]; p.entry != nil && p.slot != pinned {
			own := j.mmrCost(p.entry.MMR-j.balance.mmr) + j.latencyCost(p.lag-j.balance.lag) + j.roleCost(p.member(), int(p.role))
			l.Seats[n].paid, common, n = float32(own), common-own, n+1
		}
	}
	for i := range l.Seats {
		l.Seats[i].paid += float32(common / float64(n))
	}
	if len(j.queue.Constraints) > 0 {
		l.Chosen = j.chosen(j.ask(d, 0).picks)
	}
	return l
}
