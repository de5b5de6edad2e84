package region

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Create queues a ticket.
type Create struct {
	call.Returns[Created]
	Request domain.TicketRequest `json:"request"` // normalised, with an id
	// Unnamed means that the sender gave no id, so that its body alone can show it to be a repeat.
	Unnamed bool `json:"unnamed,omitempty"`
	// Under is the rules that it was normalised by, if that was in this process.
	Under *domain.Queue `json:"-"`
}

// Created has the new ticket, or the earlier one that the request repeats.
type Created struct {
	Ticket *domain.Ticket `json:"ticket"`
	New    bool           `json:"new,omitempty"`
}

func init() { call.Register[*Create]("create") }

// Doubts is true of a refusal that an earlier try may have escaped.
func (*Create) Doubts(refusal domain.Code) bool { return refusal != domain.ErrTicketConflict }

func (m *Create) want(c *Core, w *Wants) { w.ratingsOf(m.Request.Players, c.rules) }

func (m *Create) step(c *Core) (call.Reply, error) {
	var unnamed *roster.Unnamed
	if m.Unnamed {
		unnamed = c.terms().unnamed(m.Request)
	}
	t, err := c.build(m)
	if err != nil {
		c.propose(roster.Refuse{Ticket: m.Request.ID, Unnamed: unnamed, Err: call.Refusal(err)}, m.judged)
		return nil, nil
	}
	t.Seq = c.nextSeq()
	t.Epoch = c.fence.Epoch
	t.Estimate = c.learning.estimate(c.entryOf(t, t.Seq))
	t.After(nil)
	c.propose(roster.Admit{Ticket: t, Unnamed: unnamed}, m.judged)
	return nil, nil // judged replies
}

// build makes the ticket that a request asks for, if this region may take it.
func (c *Core) build(m *Create) (t *store.Ticket, err error) {
	switch {
	case c.source == nil:
		return nil, domain.ErrInvalid.Errorf("%q was removed from the rules", m.Request.Queue).In("queue")
	case c.rules.Closed():
		return nil, domain.ErrQueueClosed.Errorf("the queue %q is closed to new tickets", c.queueName)
	case c.full != nil:
		return nil, c.full
	}
	t = &store.Ticket{Ticket: domain.Ticket{TicketRequest: m.Request, State: domain.TicketSearching, QueuedAt: c.now}}
	if m.Under != c.source {
		t.TicketRequest, err = c.terms().fit(m.Request)
		if err != nil {
			return nil, err
		}
	}
	c.rules.RememberAvoidTag(&t.TicketRequest)
	return t, c.complete(t)
}

// complete gives a ticket's players their stored ratings and standings, and checks what depends on those.
func (c *Core) complete(t *store.Ticket) error {
	c.addStandings(t)
	return c.rules.CheckRated(&t.TicketRequest)
}

// inRange keeps a stored rating on the plane, since its player cannot be asked for another.
func (c *Core) inRange(mmr float64) float64 {
	limits := c.rules.Bands.Range(c.regionName)
	return max(limits.MinMMR, min(mmr, limits.MaxMMR))
}

func (m *Create) judged(c *Core, p roster.Proposal, v roster.Verdict) (call.Reply, error) {
	switch {
	case v.Err != nil:
		return nil, v.Err
	case v.Earlier == nil:
		t := v.Tickets[0]
		c.arrive(c.adopt(t, t.Seq))
		return Created{&t.Ticket, true}, nil
	}
	unnamedRepeat := v.Earlier.ID != m.Request.ID
	if unnamedRepeat || c.terms().repeats(m.Request, v.Earlier) {
		return Created{Ticket: &v.Earlier.Ticket}, nil
	}
	return nil, domain.ErrTicketConflict.Errorf("ticket %q exists with another body", m.Request.ID)
}

// refit returns a stored ticket in the present rules' terms, or says why they refuse it.
func (c *Core) refit(record *store.Ticket) (_ *store.Ticket, misfit string) {
	if c.source == nil {
		return record, fmt.Sprintf("The queue %s was removed from the rules.", record.Queue)
	}
	next := *record
	next.Players = slices.Clone(next.Players)
	for i := range next.Players {
		if next.Standing(i).Rated {
			p := &next.Players[i]
			p.MMR = new(c.inRange(*p.MMR))
			p.RoleMMR = maps.Clone(p.RoleMMR)
			for role, mmr := range p.RoleMMR {
				p.RoleMMR[role] = c.inRange(mmr)
			}
		}
	}
	var err error
	next.TicketRequest, err = c.terms().fit(next.TicketRequest)
	if err != nil {
		return record, fmt.Sprintf("The new rules refuse this ticket: %v.", err)
	} else if reflect.DeepEqual(&next.TicketRequest, &record.TicketRequest) {
		return record, ""
	}
	next.Edition = 0 // so that its next change stores this body
	return &next, ""
}
