package region

import (
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/estimate"
	"github.com/muster/muster/domain/search"
)

// A ticket is a live one: its latest record, and how the search and the estimator know it.
type ticket struct {
	record *store.Ticket
	entry  *search.Entry
	wait   *estimate.Wait // nil outside the queue
	// forming is nil while it searches.
	forming *forming
	// seats are those that it is taking, one a player.
	seats []domain.TicketSeat
	// askedAt is when its latest ready check began, in Unix nanoseconds.
	askedAt int64
}

func (c *Core) nextSeq() uint64 {
	c.seq++
	return c.seq
}

// adopt takes in a stored ticket, and leaves it outside the queue.
func (c *Core) adopt(record *store.Ticket, seq uint64) *ticket {
	return c.adoptAs(record, c.entryOf(record, seq))
}

func (c *Core) adoptAs(record *store.Ticket, entry *search.Entry) *ticket {
	t := &ticket{record: record, entry: entry}
	if record.State == domain.TicketAccepting {
		t.askedAt = record.AcceptBy.Add(-c.rules.ReadyCheck).UnixNano()
	}
	c.keep(t)
	return t
}

// keep and letGo begin and end a ticket's life here.
func (c *Core) keep(t *ticket) {
	c.tickets[t.record.ID] = t
	c.sites.use(&t.record.TicketRequest, 1)
	c.shared.note(t)
}

func (c *Core) letGo(record *store.Ticket) {
	delete(c.tickets, record.ID)
	c.sites.use(&record.TicketRequest, -1)
	c.shared.forget(record.ID)
}

func (c *Core) setRecord(t *ticket, record *store.Ticket) {
	t.record = record
	c.shared.note(t)
}

func (c *Core) entryOf(record *store.Ticket, seq uint64) *search.Entry {
	var standings []search.Standing
	for _, s := range record.Standings {
		standing := search.Standing{Protection: s.Protection, Uncertainty: s.Uncertainty, Games: s.Games, Since: s.Since}
		if c.heedsLadder() {
			standing.Sheltered = s.Provisional
			standing.Bonus = s.Bonus
		}
		if s.Past != nil {
			standing.Recent, standing.Sides = s.Past.Recent, s.Past.Sides
			standing.Chosen = s.Past.Chosen
		}
		standings = append(standings, standing)
	}
	entry := c.learning.worth.Entry(c.rules, &record.Ticket, seq, standings)
	entry.TimeoutAt = record.TimeoutFrom().Add(c.rules.Timeout).UnixNano()
	return entry
}

// arrive puts a ticket in the queue for the first time.
func (c *Core) arrive(t *ticket) {
	c.enqueue(t)
	c.learner.Observe(t.entry)
	if len(c.found.lineups)+len(c.passes.next) > 0 {
		c.found.newcomers += t.entry.Size()
	}
	c.recent.arrived(&t.record.Ticket, c.now)
}

func (c *Core) enqueue(t *ticket) {
	c.queue.Add(t.entry)
	c.bands.Arrive(t.entry)
	c.sites.prefer(t.entry, 1)
	c.players += t.entry.Size()
	c.awake = append(c.awake, t.entry)
	c.passes.noteArrival(t.entry)
	t.forming = nil
	t.wait = c.learning.follow(t.wait, t.entry, t.record.TimeoutFrom(), c.now)
	if t.record.FirstTicketID != "" || len(t.record.Queues) > 0 {
		c.outOfLine[t.record.ID] = t
		c.soonestOutOfLine = min(c.soonestOutOfLine, t.entry.TimeoutAt)
	}
}

// dequeue takes a ticket out of the queue. Only a new match counts as matched, for the estimates.
func (c *Core) dequeue(t *ticket, matched bool) {
	c.queue.Remove(t.entry)
	c.bands.Depart(t.entry)
	c.sites.prefer(t.entry, -1)
	c.players -= t.entry.Size()
	delete(c.outOfLine, t.record.ID)
	if t.wait != nil {
		c.learning.end(t.wait, matched, c.now)
		t.wait = nil
		c.lesson.due = true
	}
}

// revise stages a change to a ticket. One that ends is forgotten.
func (c *Core) revise(t *ticket, state domain.TicketState, change func(*store.Ticket)) {
	if state == domain.TicketAccepting && t.record.State != state {
		t.askedAt = c.now.UnixNano()
	}
	next := *t.record
	next.State = state
	next.Taken = false
	if state != domain.TicketAccepting {
		next.AcceptBy, next.Accepted, next.Ready = time.Time{}, nil, nil
	}
	if state == domain.TicketSearching || state.Final() {
		next.Join = nil
	}
	if state.Final() {
		next.EndedAt = c.now
	}
	change(&next)
	c.staged.Updates = append(c.staged.Updates, next.After(t.record))
	if state == domain.TicketSearching || t.record.State == domain.TicketSearching {
		c.announce(t.record)
	}
	c.setRecord(t, &next)
	if state.Final() {
		c.letGo(t.record)
	}
}

// end stages the end of a ticket that is outside the queue, without a match.
func (c *Core) end(t *ticket, state domain.TicketState, reason domain.Reason, detail string) {
	c.revise(t, state, func(next *store.Ticket) { next.Reason, next.Detail = reason, detail })
}

// sendBack lets a ticket search again with its wait kept, unless a cancel has been waiting for this.
func (c *Core) sendBack(t *ticket, match string, reason domain.Reason) {
	if t.record.CancelWanted {
		c.revise(t, domain.TicketCancelled, func(next *store.Ticket) {
			next.Reason = domain.ReasonRequested
			next.MatchID = ""
		})
		return
	}
	c.revise(t, domain.TicketSearching, func(next *store.Ticket) {
		next.LastAbort = &domain.Abort{MatchID: match, Reason: reason, At: c.now}
		next.MatchID = ""
	})
	c.enqueue(t)
}
