package region

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// form makes a match of a line-up, given the ticket in each of its seats.
func (c *Core) form(lineup search.Lineup, seated []*ticket) {
	c.sealIfFull()
	if c.staged.Updates == nil {
		c.staged.Updates = make([]store.Change, 0, min(len(c.found.lineups), c.portion()/len(seated)+1)*(len(seated)+1))
	}
	f := c.draft(lineup, seated)
	for _, t := range f.tickets {
		c.dequeue(t, true)
	}
	c.askAll(f)
	c.learning.worth.Learn(c.rules, lineup, c.lastTick)
	c.ready.Formed = append(c.ready.Formed, &f.record.Match)
	c.tick.did.Matches = append(c.tick.did.Matches, &f.record.Match)
}

// draft describes a line-up as a match that has no state yet.
func (c *Core) draft(lineup search.Lineup, seated []*ticket) *forming {
	m := &store.Match{Match: domain.Match{
		ID: c.setup.NewID('m'), Queue: c.queueName, Region: c.regionName, MatchedAt: c.now, Cost: lineup.Cost.Rounded(),
		Site: lineup.Site, Chosen: lineup.Chosen, RulesVersion: c.rulesVersion,
		Teams: make([]domain.Team, 0, len(c.shape)), OpenSeats: c.rules.MatchSeats() - len(lineup.Seats),
	}}
	if c.rules.Rating != domain.RatingNone {
		m.Pool = c.rules.RatingPool
		m.Model = c.rules.Model()
		m.ByRole = c.rules.RatingByRole
	}
	f := &forming{id: m.ID, record: m, tickets: make([]*ticket, 0, len(lineup.Seats))}
	seats := make([]domain.Seat, len(lineup.Seats))
	players := c.drafted[:0]
	first := 0
	for i, seat := range lineup.Seats {
		t := seated[i]
		if seat.Player == 0 {
			f.add(t)
		}
		seats[i] = c.seatOf(t.record, seat.Player, seat.Role, seat.Fit, m.Site)
		players = append(players, playerOf(t.record, &seats[i]))
		noteNewcomer(m, t.record, &seats[i])
		if i+1 == len(seats) || lineup.Seats[i+1].Team != seat.Team {
			m.Teams = append(m.Teams, teamOf(c.shape[seat.Team], seats[first:i+1:i+1]))
			m.Places = append(m.Places, seat.Team)
			first = i + 1
		}
	}
	m.Uneven = c.uneven(m)
	if m.Places[len(m.Places)-1] == len(m.Places)-1 {
		m.Places = nil
	}
	c.setChances(m.Teams, players)
	c.drafted = players
	return f
}

// arrival is when one of a ticket's players began to wait.
func arrival(t *store.Ticket, player int) time.Time {
	return cmp.Or(t.Standing(player).Since, t.QueuedAt)
}

func (c *Core) seatOf(t *store.Ticket, player int, role string, fit domain.Fit, site string) domain.Seat {
	p := &t.Players[player]
	seat := domain.Seat{
		ID: p.ID, Name: p.Name, Ticket: t.ID, Role: role, Fit: fit, MMR: p.MMRAs(role), LatencyMS: p.LatencyMS,
		WaitS: round(c.now.Sub(arrival(t, player)).Seconds()), Estimate: t.Estimate, Data: p.Data, TicketData: t.Data,
	}
	if site != "" {
		seat.LatencyMS = p.Pings[site]
	}
	if len(p.Tags)+len(t.Tags)+len(c.rules.Tags) > 0 {
		seat.Tags = c.rules.SeatTags(&t.TicketRequest, player)
	}
	return seat
}

// teamOf describes a team from its seats that are taken.
func teamOf(shape domain.TeamShape, seats []domain.Seat) domain.Team {
	team := domain.Team{Name: shape.Name, Players: seats, OpenSeats: max(0, shape.Seats-len(seats))}
	if team.OpenSeats > 0 {
		team.OpenRoles = slices.Clone(shape.Roles)
	}
	for i := range seats {
		team.MMR += seats[i].MMR
		if at := slices.Index(team.OpenRoles, seats[i].Role); at >= 0 {
			team.OpenRoles = slices.Delete(team.OpenRoles, at, at+1)
		}
	}
	team.MMR = round(team.MMR / float64(max(len(seats), 1)))
	return team
}

// uneven reports whether a new match has like teams of different sizes, or lacks the opponent that its shape has.
func (c *Core) uneven(m *store.Match) bool {
	for i := 0; m.OpenSeats > 0 && i < len(m.Teams); i++ {
		for j := range i {
			a, b := c.shape[m.Places[i]], c.shape[m.Places[j]]
			if a.Seats == b.Seats && slices.Equal(a.Roles, b.Roles) && m.Teams[i].OpenSeats != m.Teams[j].OpenSeats {
				return true
			}
		}
	}
	return len(m.Teams) == 1 && len(c.shape) > 1
}

// round keeps three decimals, which is all that a reader wants.
func round(x float64) float64 { return math.Round(x*1000) / 1000 }
