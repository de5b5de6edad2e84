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
	"github.com/muster/muster/domain/estimate"
	"github.com/muster/muster/domain/search"
)

// Create queues a ticket.
type Create struct {
	call.Returns[Created]
	Request domain.TicketRequest `json:"request"` // normalised, with an id
	// Unnamed means that the sender gave no id, so that its body alone can show it to be a repeat.
	Unnamed bool `json:"unnamed,omitempty"`
	// Under is the rules that it was normalised by, if that was in this process.
	Under *domain.Queue `json:"-"`
	// Others has what the rest of its queues made of it, and Refusal is set if one of them would not have it.
	Others  []Assessment  `json:"others,omitempty"`
	Refusal *domain.Error `json:"refusal,omitempty"`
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
	p, entry := m.proposal(c)
	c.propose(p, func(c *Core, _ roster.Proposal, v roster.Verdict) (call.Reply, error) { return m.judged(c, entry, v) })
	return nil, nil // judged replies
}

// proposal also returns the entry by which it estimated the ticket's wait, unless it refuses it.
func (m *Create) proposal(c *Core) (roster.Proposal, *search.Entry) {
	var unnamed *roster.Unnamed
	if m.Unnamed {
		unnamed = c.terms().unnamed(m.asked())
	}
	t, refusal := m.admit(c)
	if refusal != nil {
		return roster.Refuse{Ticket: m.Request.ID, Unnamed: unnamed, Err: refusal}, nil
	}
	t.Seq = c.nextSeq()
	t.Epoch = c.fence.Epoch
	entry := c.entryOf(t, t.Seq)
	t.Estimate = c.learning.estimate(entry)
	if len(t.Queues) > 0 {
		m.addOthers(c, t)
	}
	t.After(nil)
	return roster.Admit{Ticket: t, Unnamed: unnamed}, entry
}

// admit makes the ticket that a request asks for, if all of its queues may take it.
func (m *Create) admit(c *Core) (*store.Ticket, *domain.Error) {
	if err := c.checkOpen(); err != nil {
		return nil, m.Request.RefusedBy(c.queueName, err)
	}
	if c.full != nil {
		return nil, c.full
	}
	t, err := c.build(m.Request, m.Under)
	if err != nil {
		return nil, m.Request.RefusedBy(c.queueName, call.Refusal(err))
	}
	return t, m.Refusal
}

// addOthers gives a new ticket its presences in its other queues, and the estimate for a match in any.
func (m *Create) addOthers(c *Core, t *store.Ticket) {
	estimates := []*domain.Estimate{t.Estimate}
	for _, other := range m.Others {
		estimates = append(estimates, other.Estimate)
	}
	t.Estimate = estimate.AnyOf(0, estimates...)
	t.Others = presencesOf(m.Others)
	t.FirstBody = c.terms().digest(m.asked())
}

// asked returns as much of a ticket as tells one request from another.
func (m *Create) asked() *store.Ticket {
	return &store.Ticket{Ticket: domain.Ticket{TicketRequest: m.Request}, Others: presencesOf(m.Others)}
}

func (c *Core) checkOpen() *domain.Error {
	if c.source == nil {
		return domain.ErrInvalid.Errorf("%q was removed from the rules", c.queueName).In("queue")
	}
	if c.rules.Closed() {
		return domain.ErrQueueClosed.Errorf("the queue %q is closed to new tickets", c.queueName)
	}
	return nil
}

// build makes a ticket of a request that was normalised under some rules, which may be unknown.
func (c *Core) build(r domain.TicketRequest, under *domain.Queue) (t *store.Ticket, err error) {
	t = &store.Ticket{Ticket: domain.Ticket{TicketRequest: r, State: domain.TicketSearching, QueuedAt: c.now}}
	if under != c.source {
		t.TicketRequest, err = c.terms().fit(r)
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

func (m *Create) judged(c *Core, entry *search.Entry, v roster.Verdict) (call.Reply, error) {
	switch {
	case v.Err != nil:
		return nil, v.Err
	case v.Earlier == nil:
		t := v.Tickets[0]
		if entry.Ticket != &t.Ticket { // the roster has added to its standings
			entry = c.entryOf(t, t.Seq)
		}
		c.arrive(c.adoptAs(t, entry))
		c.announce(t)
		return Created{&t.Ticket, true}, nil
	}
	unnamedRepeat := v.Earlier.ID != m.Request.ID
	if unnamedRepeat || c.terms().repeats(m.asked(), v.Earlier) {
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
