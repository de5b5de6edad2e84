package region

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
	"github.com/muster/muster/domain/search"
)

// A seating is a match's teams while they are being changed. Each is at its place in the queue's shape.
type seating struct {
	match   *store.Match // a copy
	tickets map[string]*store.Ticket
}

// reseat begins a change to a match's teams. Tickets are those that have seats in it.
func (c *Core) reseat(m *store.Match, tickets map[string]*store.Ticket) seating {
	next := *m
	next.Teams = slices.Clone(m.Teams)
	next.Places = nil
	for i := range next.Teams {
		next.Teams[i].Players = slices.Clone(m.Teams[i].Players)
		next.Places = append(next.Places, m.Place(i))
	}
	return seating{&next, tickets}
}

// remove takes seats out. In a match that is running they move to their team's leavers.
func (s seating) remove(gone func(domain.Seat) bool) {
	for i := range s.match.Teams {
		team := &s.match.Teams[i]
		for _, seat := range team.Players {
			if gone(seat) && s.match.State == domain.MatchReady {
				team.Left = append(slices.Clip(team.Left), seat)
			}
		}
		team.Players = slices.DeleteFunc(team.Players, gone)
	}
}

// add seats a ticket's players. A team that was left out comes last, so that the others keep their indexes.
func (s seating) add(c *Core, t *store.Ticket, seats []domain.TicketSeat, joinedAt time.Time) {
	m := s.match
	for player, given := range seats {
		i := slices.Index(m.Places, given.Team)
		if i < 0 {
			i = len(m.Teams)
			m.Teams = append(m.Teams, domain.Team{})
			m.Places = append(m.Places, given.Team)
		}
		seat := c.seatOf(t, player, given.Role, given.Fit, m.Site)
		seat.JoinedAt = joinedAt
		noteNewcomer(m, t, &seat)
		m.Teams[i].Players = append(m.Teams[i].Players, seat)
	}
}

// done works out all that follows from the seats, and returns the match.
func (s seating) done(c *Core) *store.Match {
	m := s.match
	if m.State != domain.MatchReady {
		s.tidy()
	}
	m.OpenSeats = c.rules.MatchSeats()
	var players []rating.Player
	rated := true
	for i, was := range m.Teams {
		shape := c.shape[m.Places[i]]
		team := &m.Teams[i]
		slices.SortStableFunc(was.Players, func(a, b domain.Seat) int {
			return cmp.Compare(slices.Index(shape.Roles, a.Role), slices.Index(shape.Roles, b.Role))
		})
		*team = teamOf(shape, was.Players)
		team.Left = was.Left
		team.WinChance = was.WinChance
		m.OpenSeats -= len(was.Players)
		if len(was.Players) == 0 {
			team.MMR = was.MMR
			rated = false
		}
		for n := range team.Players {
			seat := &team.Players[n]
			players = append(players, playerOf(cmp.Or(s.tickets[seat.Ticket], m.Guests[seat.Group()]), seat))
		}
	}
	if rated {
		c.setChances(m.Teams, players)
	}
	if m.State != domain.MatchReady {
		m.Uneven = c.uneven(m)
	}
	return m
}

// tidy leaves out the empty teams of a match that has not started, and puts the rest in order.
func (s seating) tidy() {
	m := s.match
	teams, places := m.Teams, m.Places
	m.Teams, m.Places = nil, nil
	for _, place := range slices.Sorted(slices.Values(places)) {
		if team := teams[slices.Index(places, place)]; len(team.Players) > 0 {
			m.Teams = append(m.Teams, team)
			m.Places = append(m.Places, place)
		}
	}
}

// fits reports whether a match has the shape, and a site, that the rules now give.
func (c *Core) fits(m *store.Match) bool {
	site, known := c.rules.Site(m.Site)
	siteAllowed := site == m.Site && (known || len(c.rules.Sites) == 0)
	if c.source == nil || !siteAllowed {
		return false
	}
	seats := m.OpenSeats
	for i, team := range m.Teams {
		if m.Place(i) >= len(c.shape) {
			return false
		}
		shape := c.shape[m.Place(i)]
		roles := slices.Clone(team.OpenRoles)
		for _, seat := range team.Players {
			if seat.Role != "" {
				roles = append(roles, seat.Role)
			}
		}
		slices.Sort(roles)
		sameSize := len(team.Players)+team.OpenSeats == shape.Seats
		sameRoles := slices.Equal(roles, slices.Sorted(slices.Values(shape.Roles)))
		if shape.Name != team.Name || !sameSize || !sameRoles {
			return false
		}
		seats += len(team.Players)
	}
	return seats == c.rules.MatchSeats()
}

// offerOf describes a match to the search, unless one of its tickets has no entry.
func (c *Core) offerOf(m *store.Match, since time.Time, entry func(ticket string) *search.Entry) (search.Offer, bool) {
	o := search.Offer{Site: m.Site, Since: since.UnixNano(), AnyLatency: lacksLatency(m)}
	if m.Backfill != nil {
		o.Most = m.Backfill.Seats
	}
	var waits []float64
	for team, seat := range m.Seats {
		e := entry(seat.Group())
		if e == nil {
			return o, false
		}
		player := playerIndex(&e.Ticket.TicketRequest, seat.ID)
		o.Seated = append(o.Seated, search.Seat{Entry: e, Player: player, Team: m.Place(team), Role: seat.Role})
	}
	for _, team := range m.Teams {
		for _, seat := range slices.Concat(team.Players, team.Left) {
			if seat.JoinedAt.IsZero() {
				waits = append(waits, seat.WaitS)
			}
		}
		for _, seat := range team.Left {
			o.Barred = append(o.Barred, seat.ID)
		}
	}
	o.WaitS = c.leadingWait(waits)
	return o, len(o.Seated) > 0
}

// leadingWait is the one that a match's limits follow.
func (c *Core) leadingWait(waits []float64) float64 {
	if c.rules.RelaxBy == domain.RelaxByNewest {
		return slices.Min(waits)
	}
	return slices.Max(waits)
}

// recruit returns the job that searches for each offer's joiners, among the tickets that may be taken.
// Then is told of each line-up whose tickets are all still searching, with the number of its offer.
func (c *Core) recruit(offers []search.Offer, running bool, then func(int, search.Lineup)) *Job {
	scene := c.scene()
	view := c.queue.View()
	var lineups []search.Lineup
	run := func() {
		batch := search.Batch{Now: scene.now, Below: math.Inf(-1), Above: math.Inf(1)}
		batch.Tickets = slices.DeleteFunc(view.All(), func(e *search.Entry) bool {
			return running && e.Ticket.JoinRunning != nil && !*e.Ticket.JoinRunning
		})
		lineups = search.Backfill(scene.rules, batch, offers)
	}
	job := singleJob(run, func() {
		for i, lineup := range lineups {
			if len(lineup.Seats) > 0 {
				c.whenFree(lineup, func([]*ticket) { then(i, lineup) }, func([]*ticket) {})
			}
		}
	})
	job.recruits = true
	return job
}

// enlist takes a line-up's tickets out of the queue and into a match that has formed already.
func (c *Core) enlist(f *forming, lineup search.Lineup) {
	for _, seat := range lineup.Seats {
		t := c.tickets[seat.Entry.Ticket.ID]
		if t.forming == nil {
			t.seats = make([]domain.TicketSeat, len(t.record.Players))
			c.dequeue(t, false)
			f.add(t)
		}
		id := t.record.Players[seat.Player].ID
		t.seats[seat.Player] = domain.TicketSeat{ID: id, Team: seat.Team, Role: seat.Role, Fit: seat.Fit}
	}
}
