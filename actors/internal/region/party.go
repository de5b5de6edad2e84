package region

import (
	"cmp"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// SetPlayers replaces a searching ticket's players. It keeps its place and its timeout.
type SetPlayers struct {
	call.Returns[*domain.Ticket]
	alone
	Ticket  string          `json:"ticket"`
	Players []domain.Player `json:"players"` // normalised
	// Others has what the rest of the ticket's queues made of it, with those players.
	Others []Assessment `json:"others,omitempty"`
}

func init() { call.Register[*SetPlayers]("set_players") }

// Doubts is true of any refusal, since an earlier try may have escaped it.
func (*SetPlayers) Doubts(refusal domain.Code) bool { return refusal != ErrMissed }

func (m *SetPlayers) want(c *Core, w *Wants) { w.ratingsOf(m.Players, c.rules) }

func (m *SetPlayers) step(c *Core) (call.Reply, error) {
	t := c.tickets[m.Ticket]
	if t == nil || t.forming != nil {
		return nil, errMissed
	}
	if t.contested() {
		c.take(func() (call.Reply, error) { return m.step(c) }, t)
		return nil, nil
	}
	was := t.record
	next, err := m.takePlayers(c, was)
	if err != nil {
		return nil, err
	}
	before := c.terms().digest(was)
	if c.terms().digest(next) == before {
		return &was.Ticket, nil
	}
	if err := c.complete(next); err != nil {
		return nil, was.RefusedBy(c.queueName, call.Refusal(err))
	}
	c.rules.RememberAvoidTag(&next.TicketRequest)
	next.FirstBody = cmp.Or(next.FirstBody, before)
	next = next.Map(func(seen *store.Ticket) *store.Ticket { return withArrivals(seen, was, c.now) })
	next.After(was)
	settle := func(c *Core, _ roster.Proposal, v roster.Verdict) (call.Reply, error) {
		if v.Err != nil {
			return nil, v.Err
		}
		c.replace(t, v.Tickets[0])
		c.announce(t.record)
		return &t.record.Ticket, nil
	}
	c.propose(roster.Reseat{Was: was, Next: next}, settle)
	return nil, nil
}

// takePlayers returns a ticket with the new players in each of its queues. This one has yet to rate them.
func (m *SetPlayers) takePlayers(c *Core, was *store.Ticket) (next *store.Ticket, err error) {
	next = new(*was)
	next.Taken = false
	next.Players = m.Players
	next.Standings = nil
	next.Others = slices.Clone(was.Others)
	for i, other := range was.Others {
		same := func(a Assessment) bool { return store.SameQueue(a.Request.Queue, other.Request.Queue) }
		found := slices.IndexFunc(m.Others, same)
		if found < 0 {
			return nil, errMissed
		}
		next.Others[i].Request, next.Others[i].Standings = m.Others[found].Request, m.Others[found].Standings
	}
	next.TicketRequest, err = c.terms().fit(next.TicketRequest)
	return next, err
}

// withArrivals returns a ticket whose players who are new to it wait from now.
func withArrivals(t, was *store.Ticket, now time.Time) *store.Ticket {
	next := *t
	next.Standings = make([]store.Standing, len(t.Players))
	copy(next.Standings, t.Standings)
	for i := range next.Players {
		next.Standings[i].Since = now
		if stayed := playerIndex(&was.TicketRequest, next.Players[i].ID); stayed >= 0 {
			next.Standings[i].Since = was.Standing(stayed).Since
		}
	}
	return &next
}

// replace gives a searching ticket another body, in the same place in line.
func (c *Core) replace(t *ticket, record *store.Ticket) {
	wait := t.wait
	t.wait = nil // the estimator goes on following it
	c.dequeue(t, false)
	c.sites.use(&t.record.TicketRequest, -1)
	c.sites.use(&record.TicketRequest, 1)
	c.setRecord(t, record)
	t.entry = c.entryOf(record, t.entry.Seq)
	t.wait = wait
	c.enqueue(t)
}
