package region

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// In a large lobby somebody is nearly always away, so a ready check that began
// again for each of them would never end. Their seats are filled again instead,
// and only the newcomers are asked.
const (
	// smallLobby is the most seats for which a failed ready check aborts the match.
	smallLobby = 16
	// maxRefills is how many times a lobby's deadline may pass before it is given up.
	maxRefills = 5
)

// fail ends the tickets of a ready check that blame has a sentence for.
func (c *Core) fail(f *forming, reason domain.Reason, blame func(*ticket) string) {
	sentences := map[*ticket]string{}
	staying := 0
	for _, t := range f.tickets {
		sentences[t] = blame(t)
		if sentences[t] == "" {
			staying += len(t.record.Players)
		}
	}
	refill := store.Refill{Wanted: f.count().Of}
	if f.record.Refill != nil {
		refill = *f.record.Refill
	}
	late := f.overdue(c.now)
	if late {
		refill.Lapses++
	}
	worthRefilling := refill.Wanted > smallLobby && 2*staying >= refill.Wanted && refill.Lapses <= maxRefills
	mayRefill := f.into == nil && worthRefilling && search.Local(c.rules) && c.fits(f.record)
	if !mayRefill {
		c.abort(f, reason, func(t *ticket) string { return sentences[t] })
		return
	}
	waited := late && f.record.Refill != nil
	lost := staying < f.count().Of
	if lost {
		refill.Since = c.now
		refill.Reason = reason
		c.vacate(f, &refill, sentences)
	}
	switch count := f.count(); {
	case waited && count.Accepted == count.Of && c.legal(f): // it has had its time to fill up
		c.place(f)
	case !lost:
		c.abort(f, refill.Reason, only(nil, ""))
	}
}

// vacate takes tickets out of a lobby, and gives it the time of a ready check to fill their seats.
func (c *Core) vacate(f *forming, refill *store.Refill, sentences map[*ticket]string) {
	s := c.reseat(f.record, f.records())
	tickets := f.tickets
	s.remove(func(seat domain.Seat) bool { return sentences[c.tickets[seat.Ticket]] != "" })
	s.match.Refill = refill
	f.tickets = slices.DeleteFunc(slices.Clone(tickets), func(t *ticket) bool { return sentences[t] != "" })
	c.askRest(f, s.done(c))
	for _, t := range tickets {
		if sentences[t] != "" {
			c.end(t, domain.TicketCancelled, refill.Reason, sentences[t])
		}
	}
}

// askRest gives a lobby its new teams and a new deadline, which those who have accepted need not hear of.
func (c *Core) askRest(f *forming, reseated *store.Match) {
	by := c.now.Add(c.rules.ReadyCheck)
	count := f.count()
	c.reviseMatch(f, domain.MatchAccepting, func(m *store.Match) {
		*m = *reseated
		m.AcceptBy = by
	})
	c.staged.Updates[len(c.staged.Updates)-1].Updated = true
	for _, t := range f.tickets {
		if len(t.record.Accepted) < len(t.record.Players) {
			c.ask(t, by, count)
		}
	}
}

func (f *forming) records() map[string]*store.Ticket {
	records := make(map[string]*store.Ticket, len(f.tickets))
	for _, t := range f.tickets {
		records[t.record.ID] = t.record
	}
	return records
}

func (f *forming) vacant() bool {
	return f.record.Refill != nil && f.count().Of < f.record.Refill.Wanted
}

func (c *Core) lobbyOffer(f *forming) search.Offer {
	o, _ := c.offerOf(f.record, f.record.Refill.Since, func(id string) *search.Entry { return c.tickets[id].entry })
	waits := make([]float64, len(o.Seated)) // they are all still waiting
	for i, seat := range o.Seated {
		waits[i] = c.now.Sub(arrival(c.tickets[seat.Entry.Ticket.ID].record, seat.Player)).Seconds()
	}
	o.WaitS = c.leadingWait(waits)
	return o
}

// legal reports whether a lobby that has changed may start as it is.
func (c *Core) legal(f *forming) bool {
	return search.MayStart(c.rules, c.lobbyOffer(f), c.now.UnixNano())
}

// accepted follows the last acceptance of those who are in a lobby.
func (c *Core) accepted(f *forming) {
	switch {
	case f.vacant():
	case f.record.Refill == nil || c.legal(f):
		c.place(f)
	default:
		c.abort(f, f.record.Refill.Reason, only(nil, ""))
	}
}

// refill is the stage of a tick that finds newcomers for the lobbies that have lost players.
func (c *Core) refill() *Job {
	var lobbies []*forming
	for f := range maps.Values(c.forming) {
		if f.record.State == domain.MatchAccepting && f.vacant() {
			lobbies = append(lobbies, f)
		}
	}
	if len(lobbies) == 0 || c.queue.Len() == 0 {
		return nil
	}
	slices.SortFunc(lobbies, func(a, b *forming) int { return strings.Compare(a.id, b.id) })
	offers := make([]search.Offer, len(lobbies))
	records := make([]*store.Match, len(lobbies))
	for i, f := range lobbies {
		offers[i] = c.lobbyOffer(f)
		records[i] = f.record
	}
	return c.recruit(offers, false, func(i int, lineup search.Lineup) {
		if lobbies[i].record == records[i] { // or it has changed meanwhile
			c.seatNewcomers(lobbies[i], lineup)
		}
	})
}

func (c *Core) seatNewcomers(f *forming, lineup search.Lineup) {
	old := len(f.tickets)
	c.enlist(f, lineup)
	s := c.reseat(f.record, f.records())
	for _, t := range f.tickets[old:] {
		s.add(c, t.record, t.seats, time.Time{})
	}
	c.askRest(f, s.done(c))
}
