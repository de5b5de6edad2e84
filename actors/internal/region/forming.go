package region

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	// pauseSlack is how late a tick may be before the region takes itself to have been paused.
	pauseSlack = 500 * time.Millisecond
	// maxRestarts is how many pauses may restart one match's deadlines,
	// so that a region which is always late still keeps them.
	maxRestarts = 3
)

// forming is a new match, or a running one's joiners, on the way through the ready check and placement.
type forming struct {
	id      string
	record  *store.Match
	tickets []*ticket
	// restarts counts the pauses that restarted a deadline.
	restarts int
	blamed   blamed
	tries    tries

	// For joiners, record has only the state and deadlines of their join, and is not stored.
	into *running
}

func (f *forming) add(t *ticket) {
	f.tickets = append(f.tickets, t)
	t.forming = f
}

func (f *forming) overdue(now time.Time) bool {
	return f.record.State == domain.MatchAccepting && !now.Before(f.record.AcceptBy) ||
		f.record.State == domain.MatchPlacing && !now.Before(f.record.PlaceBy)
}

// reviseMatch stages a change to a match. One that is ready or aborted has formed.
func (c *Core) reviseMatch(f *forming, state domain.MatchState, change func(*store.Match)) {
	was, next := f.record, *f.record
	next.State = state
	next.AcceptBy, next.PlaceBy = time.Time{}, time.Time{}
	change(&next)
	f.blamed.record(&next)
	f.blamed = blamed{}
	if was.State == domain.MatchPlacing {
		c.ready.Abandon = append(c.ready.Abandon, f.id)
	}
	if was.State == "" {
		was = nil
	}
	f.record = &next
	if f.into == nil {
		c.staged.Updates = append(c.staged.Updates, next.After(was))
	}
	if state == domain.MatchAccepting || state == domain.MatchPlacing {
		c.forming[f.id] = f
		return
	}
	delete(c.forming, f.id)
	if f.into != nil {
		f.into.join = nil
	}
}

// askAll starts the ready check, or skips it if the queue has none.
func (c *Core) askAll(f *forming) {
	if c.rules.ReadyCheck == 0 {
		c.place(f)
		return
	}
	by := c.now.Add(c.rules.ReadyCheck)
	count := f.count()
	c.reviseMatch(f, domain.MatchAccepting, func(m *store.Match) { m.AcceptBy = by })
	for _, t := range f.tickets {
		c.ask(t, by, count)
	}
}

func (c *Core) ask(t *ticket, by time.Time, count *domain.ReadyCount) {
	c.revise(t, domain.TicketAccepting, func(next *store.Ticket) {
		t.bind(next)
		next.AcceptBy = by
		next.Accepted = append([]string{}, next.Accepted...)
		next.Ready = count
	})
}

// bind notes a ticket's match in its next record.
func (t *ticket) bind(next *store.Ticket) {
	f := t.forming
	next.MatchID = f.record.ID
	if f.into != nil {
		next.Join = &store.Join{ID: f.id, PlaceBy: f.record.PlaceBy, Seats: t.seats}
	}
}

// place starts placement, or skips it if the engine has none.
func (c *Core) place(f *forming) {
	if c.setup.PlacementTimeout == 0 {
		c.start(f, domain.Server{})
		return
	}
	c.reviseMatch(f, domain.MatchPlacing, func(m *store.Match) { m.PlaceBy = c.now.Add(c.setup.PlacementTimeout) })
	for _, t := range f.tickets {
		c.revise(t, domain.TicketPlacing, t.bind)
	}
	if !slices.Contains(c.placing, f) {
		c.placing = append(c.placing, f)
	}
}

// start makes a match ready, which ends its tickets.
func (c *Core) start(f *forming, server domain.Server) {
	if f.into != nil {
		c.seatJoiners(f, server)
		return
	}
	c.reviseMatch(f, domain.MatchReady, func(m *store.Match) { c.makeReady(m, server) })
	c.seatAll(f.tickets, &f.record.Match, server)
	if f.record.Backfill != nil {
		c.offer(f.record, f.records())
	}
}

// makeReady notes the server of a match that starts now, and offers its open seats if the rules say so.
func (c *Core) makeReady(m *store.Match, server domain.Server) {
	m.ReadyAt = c.now
	m.Refill = nil
	m.Connection, m.ServerHandle = server.Connection, server.Handle
	if m.OpenSeats > 0 && c.rules.Backfill.Auto > 0 && c.fits(m) {
		m.Backfill = &domain.Offer{Since: c.now, Until: c.now.Add(c.rules.Backfill.Auto)}
	}
}

// seatAll ends tickets in a match, and tells each where its players sit.
func (c *Core) seatAll(tickets []*ticket, m *domain.Match, server domain.Server) {
	players := 0
	for _, t := range tickets {
		players += len(t.record.Players)
	}
	seats := make([]domain.TicketSeat, players)
	for _, t := range tickets {
		t.seats, seats = seats[:len(t.record.Players):len(t.record.Players)], seats[len(t.record.Players):]
	}
	for team, seat := range m.Seats {
		t := c.tickets[seat.Ticket]
		if t == nil || t.forming != tickets[0].forming {
			continue // seated before
		}
		t.seats[playerIndex(&t.record.TicketRequest, seat.ID)] = domain.TicketSeat{
			ID: seat.ID, Team: team, Side: m.Teams[team].Name, Role: seat.Role, Fit: seat.Fit, Site: m.Site,
		}
	}
	for _, t := range tickets {
		c.revise(t, domain.TicketMatched, func(next *store.Ticket) {
			next.MatchID = m.ID
			next.Seats = t.seats
			next.Connection = server.Connection
			next.CancelWanted = false
			next.Chosen = m.Chosen
			next.Seq, next.Epoch = t.entry.Seq, c.fence.Epoch
			if len(server.Players) > 0 {
				next.PlayerConnections = maps.Clone(server.Players)
				stranger := func(id string, _ json.RawMessage) bool { return playerIndex(&next.TicketRequest, id) < 0 }
				maps.DeleteFunc(next.PlayerConnections, stranger)
			}
		})
	}
}

// playerIndex is -1 for a player who is not on the ticket.
func playerIndex(t *domain.TicketRequest, id string) int {
	for i := range t.Players {
		if t.Players[i].ID == id {
			return i
		}
	}
	return -1
}

// abort ends the tickets that blame has a sentence for. The rest search again.
func (c *Core) abort(f *forming, reason domain.Reason, blame func(*ticket) string) {
	c.reviseMatch(f, domain.MatchAborted, func(m *store.Match) {
		m.Reason = reason
		m.EndedAt = c.now
	})
	for _, t := range f.tickets {
		c.release(t, reason, blame(t))
	}
}

// release takes a ticket out of its match. It ends if there is a sentence against it.
func (c *Core) release(t *ticket, reason domain.Reason, blame string) {
	switch {
	case blame == "":
		c.sendBack(t, t.record.MatchID, reason)
	case reason == c.misfitReason(): // which is no fault of the ticket's in its other queues
		c.leave(t, domain.TicketCancelled, reason, blame)
	default:
		c.end(t, domain.TicketCancelled, reason, blame)
	}
}

// only blames one ticket.
func only(culprit *ticket, detail string) func(*ticket) string {
	return func(t *ticket) string {
		if t == culprit {
			return detail
		}
		return ""
	}
}

// overdue lists the matches whose ready check or placement has run out of time, in a fixed order.
func (c *Core) overdue() (late []*forming) {
	for _, f := range c.forming {
		if f.overdue(c.now) {
			late = append(late, f)
		}
	}
	slices.SortFunc(late, func(a, b *forming) int { return strings.Compare(a.id, b.id) })
	return late
}

func (c *Core) expire() {
	for _, f := range c.overdue() {
		c.sealIfFull()
		if f.record.State == domain.MatchAccepting {
			c.lapse(f)
		} else {
			if c.sites.unserved(f) {
				c.failed(f.record.Site, "no server was found in time", failingAfter)
			}
			c.giveUp(f)
		}
	}
}

// restart begins a step again whose deadline passed while nobody could have met it.
func (c *Core) restart(f *forming) {
	if f.record.State == domain.MatchAccepting {
		c.askAll(f)
	} else {
		c.place(f)
	}
}

// forgivePause spares those whose answers may have lain unread while the process stood still.
func (c *Core) forgivePause() {
	for _, f := range c.overdue() {
		f.restarts++
		if f.restarts <= maxRestarts {
			c.restart(f)
		}
	}
}
