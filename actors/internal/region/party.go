package region

import (
	"cmp"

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
}

func init() { call.Register[*SetPlayers]("set_players") }

// Doubts is true of any refusal, since an earlier try may have escaped it.
func (*SetPlayers) Doubts(refusal domain.Code) bool { return refusal != ErrMissed }

func (m *SetPlayers) want(c *Core, w *Wants) { w.ratingsOf(m.Players, c.rules) }

func (m *SetPlayers) step(c *Core) (_ call.Reply, err error) {
	t := c.tickets[m.Ticket]
	if t == nil || t.forming != nil {
		return nil, errMissed
	}
	was, next := t.record, *t.record
	next.Players = m.Players
	next.Standings = nil
	next.TicketRequest, err = c.terms().fit(next.TicketRequest)
	if err != nil {
		return nil, err
	}
	before := c.terms().digest(requestOf(was))
	if c.terms().digest(next.TicketRequest) == before {
		return &was.Ticket, nil
	} else if err := c.complete(&next); err != nil {
		return nil, err
	}
	c.rules.RememberAvoidTag(&next.TicketRequest)
	next.FirstBody = cmp.Or(next.FirstBody, before)
	if next.Standings == nil {
		next.Standings = make([]store.Standing, len(next.Players))
	}
	for i := range next.Players {
		next.Standings[i].Since = c.now
		if stayed := playerIndex(&was.TicketRequest, next.Players[i].ID); stayed >= 0 {
			next.Standings[i].Since = was.Standing(stayed).Since
		}
	}
	next.After(was)
	settle := func(c *Core, _ roster.Proposal, v roster.Verdict) (call.Reply, error) {
		if v.Err != nil {
			return nil, v.Err
		}
		c.replace(t, v.Tickets[0])
		return &t.record.Ticket, nil
	}
	c.propose(roster.Reseat{Was: was, Next: &next}, settle)
	return nil, nil
}

// replace gives a searching ticket another body, in the same place in line.
func (c *Core) replace(t *ticket, record *store.Ticket) {
	wait := t.wait
	t.wait = nil // the estimator goes on following it
	c.dequeue(t, false)
	c.sites.use(&t.record.TicketRequest, -1)
	c.sites.use(&record.TicketRequest, 1)
	t.record = record
	t.entry = c.entryOf(record, t.entry.Seq)
	t.wait = wait
	c.enqueue(t)
}
