package region

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// running is a ready match that offers its open seats.
//
// Only its region changes its teams, so no seat is given twice. But a result may
// finish it at any time, so each change is proposed for as long as it is ready.
type running struct {
	record  *store.Match
	tickets map[string]*store.Ticket // with a seat in it
	entries map[string]*search.Entry // of those, as far as they were needed; nil where the rules now refuse one
	// join is the one set of joiners that is on its way in. The offer outlasts it.
	join *forming
	// resting is when it next looks for joiners, after some found no room on its server.
	resting time.Time
}

// Backfill marks who has left a ready match, and offers its open seats for a time. For no time it ends the offer.
type Backfill struct {
	call.Returns[*domain.Match]
	alone
	Match string        `json:"match"`
	Left  []string      `json:"left,omitempty"`
	For   time.Duration `json:"for,omitempty"`
	// Returned are leavers who get their seats back. Seats, if it is set, is the most who may join from now on.
	Returned []string `json:"returned,omitempty"`
	Seats    *int     `json:"seats,omitempty"`
}

func init() { call.Register[*Backfill]("backfill") }

func (m *Backfill) want(_ *Core, w *Wants) {
	w.matches = append(w.matches, m.Match)
	w.seated = true
	w.returning = append(w.returning, m.Returned...)
}

func (m *Backfill) step(c *Core) (call.Reply, error) {
	was := c.known.matches[m.Match]
	switch {
	case was == nil:
		return nil, errMissed
	case m.For == 0 && was.Backfill == nil:
		return &was.Match, nil
	case m.For == 0:
		return &c.withdraw(was).Match, nil
	case was.State != domain.MatchReady:
		return nil, domain.ErrWrongState.Errorf("match %q is %s; only a ready match offers seats", was.ID, was.State)
	case !c.fits(was):
		return nil, domain.ErrWrongState.Errorf(
			"match %q has a shape or a site that its queue's rules no longer give", was.ID)
	case !search.Local(c.rules):
		return nil, domain.ErrWrongState.Errorf("the %s search of the queue %q does no backfill; that needs credit",
			c.rules.Search, c.queueName)
	}
	if err := checkPlayed(&was.Match, "left", m.Left); err != nil {
		return nil, err
	}
	if err := checkPlayed(&was.Match, "returned", m.Returned); err != nil {
		return nil, err
	}
	next, returned, err := m.reseat(c, was)
	if err != nil {
		return nil, err
	}
	next.Backfill = m.offerOf(&next.Match, c.now)
	unchanged := !returned && next.OpenSeats == was.OpenSeats
	if unchanged && next.Backfill == nil && was.Backfill == nil {
		return &was.Match, nil
	}
	// Those who are on their way in were chosen for the seats and the players that the match had then.
	tooManyJoiners := m.Seats != nil && c.joinersOf(was.ID) > *m.Seats
	if returned || next.Backfill == nil || tooManyJoiners {
		c.forget(was.ID)
	}
	if next.Backfill != nil {
		c.offer(next, c.known.tickets)
	}
	c.update(was, next)
	return &next.Match, nil
}

// reseat returns a copy of a match with the leavers out, and those who returned back in.
func (m *Backfill) reseat(c *Core, was *store.Match) (next *store.Match, returned bool, err error) {
	hasLeft := func(id string) bool { return slices.Contains(m.Left, id) }
	leaves := slices.ContainsFunc(slices.Concat(was.PlayerIDs()...), hasLeft)
	s := c.reseat(was, c.known.tickets)
	s.remove(func(seat domain.Seat) bool { return slices.Contains(m.Left, seat.ID) })
	returned, err = s.seatAgain(c, m.Returned)
	if err != nil || !leaves && !returned {
		return new(*was), false, err
	}
	return s.done(c), returned, nil
}

// offerOf returns the offer that a match is to have, which is nil if it has no seat to give.
func (m *Backfill) offerOf(match *domain.Match, now time.Time) *domain.Offer {
	if match.OpenSeats == 0 || m.Seats != nil && *m.Seats == 0 {
		return nil
	}
	offer := &domain.Offer{Since: now, Until: now.Add(m.For)}
	if match.Backfill != nil {
		offer.Since = match.Backfill.Since
	}
	if m.Seats != nil {
		offer.Seats = *m.Seats
	}
	return offer
}

// joinersOf counts the players who are on their way into a match.
func (c *Core) joinersOf(match string) int {
	if r := c.running[match]; r != nil && r.join != nil {
		return len(r.join.joining())
	}
	return 0
}

// offer holds a match whose seats are on offer.
func (c *Core) offer(m *store.Match, tickets map[string]*store.Ticket) {
	r := cmp.Or(c.running[m.ID], &running{entries: map[string]*search.Entry{}})
	r.record = m
	r.tickets = tickets
	c.running[m.ID] = r
}

// update proposes a change to a running match. If it has ended meanwhile, a request for that fails.
func (c *Core) update(was, next *store.Match) {
	change := next.After(was)
	change.Updated = true
	c.propose(&roster.WhileReady{Match: was.ID, Decided: roster.Decided{Updates: []store.Change{change}}},
		func(c *Core, _ roster.Proposal, v roster.Verdict) (call.Reply, error) {
			if v.Err == nil {
				return nil, nil
			}
			c.forget(was.ID)
			return nil, errMissed
		})
}

// withdraw ends a match's offer, and returns the match without it.
func (c *Core) withdraw(was *store.Match) *store.Match {
	next := *was
	next.Backfill = nil
	c.forget(was.ID)
	c.update(was, &next)
	return &next
}

// forget lets go of a match that no longer offers seats, and sends back those who were joining it.
func (c *Core) forget(id string) {
	if r := c.running[id]; r != nil {
		delete(c.running, id)
		if r.join != nil {
			c.abort(r.join, domain.ReasonOfferEnded, only(nil, ""))
		}
	}
}

// offers lists the running matches, the longest on offer first.
func (c *Core) offers() []*running {
	if len(c.running) == 0 {
		return nil
	}
	return slices.SortedFunc(maps.Values(c.running), func(a, b *running) int {
		return cmp.Or(a.record.Backfill.Since.Compare(b.record.Backfill.Since), cmp.Compare(a.record.ID, b.record.ID))
	})
}

// finished reports whether the round's records show that a match has ended.
func (c *Core) finished(r *running) bool {
	m, read := c.known.matches[r.record.ID]
	return read && m.State != domain.MatchReady
}

// expireOffers ends those that have run out or been overtaken by a result.
func (c *Core) expireOffers() {
	for _, r := range c.offers() {
		if c.finished(r) {
			c.forget(r.record.ID)
		} else if r.join == nil && !c.now.Before(r.record.Backfill.Until) {
			c.withdraw(r.record)
		}
	}
}

// backfill is the stage of a tick that finds joiners for the matches that have none on the way.
func (c *Core) backfill() *Job {
	var matches []*store.Match
	var offers []search.Offer
	for _, r := range c.offers() {
		if r.join != nil || c.now.Before(r.resting) {
			continue
		}
		entryOf := func(id string) *search.Entry { return c.seatedEntry(r, id) }
		if o, ok := c.offerOf(r.record, r.record.Backfill.Since, entryOf); ok {
			matches = append(matches, r.record)
			offers = append(offers, o)
		}
	}
	if len(offers) == 0 || c.queue.Len() == 0 {
		return nil
	}
	return c.recruit(offers, true, func(i int, lineup search.Lineup) {
		if r := c.running[matches[i].ID]; r != nil && r.record == matches[i] { // or it has changed meanwhile
			c.beginJoin(r, lineup)
		}
	})
}

func (c *Core) seatedEntry(r *running, id string) *search.Entry {
	e, tried := r.entries[id]
	if guest := r.record.Guests[id]; !tried && guest != nil {
		e = c.entryOf(guest, 0)
		r.entries[id] = e
	}
	if t := r.tickets[id]; !tried && t != nil {
		if t, misfit := c.refit(t); misfit == "" {
			e = c.entryOf(t, 0)
		}
		r.entries[id] = e
	}
	return e
}
