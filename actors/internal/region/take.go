package region

import (
	"slices"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A region decides about a ticket only while no other can. One that searches several queues must first be
// taken, by a proposal. From then on it is like any other, until it ends, searches again or is given back.

func (t *ticket) contested() bool { return t.record.Contested() }

// take proposes to take those of some tickets that are contested, and then tries again whatever wanted them.
// By then they are all taken, or else those that had changed are no longer here.
func (c *Core) take(again func() (call.Reply, error), tickets ...*ticket) {
	var records []*store.Ticket
	for _, t := range tickets {
		if t.contested() && !slices.Contains(records, t.record) {
			records = append(records, t.record)
		}
	}
	c.proposeTake(records, func(v roster.Verdict) (call.Reply, error) {
		for _, record := range v.Tickets {
			t := c.tickets[record.ID]
			if v.Err == nil {
				c.setRecord(t, record)
				c.taken = append(c.taken, t)
			} else if t != nil && t.record == record { // whoever changed it will say so, if it still searches
				c.drop(t)
			}
		}
		return again()
	})
}

// takeInTick is [Core.take] for a step that answers no request.
func (c *Core) takeInTick(again func(), tickets ...*ticket) {
	c.take(func() (call.Reply, error) {
		again()
		return nil, nil
	}, tickets...)
}

func (c *Core) proposeTake(records []*store.Ticket, then func(roster.Verdict) (call.Reply, error)) {
	c.sealIfFull()
	c.taking = true
	c.propose(roster.Take{Tickets: records}, func(_ *Core, _ roster.Proposal, v roster.Verdict) (call.Reply, error) {
		return then(v)
	})
}

// returnUnused ends a round. It lets the other queues have the tickets that were taken and then not wanted.
func (c *Core) returnUnused() {
	for _, t := range c.taken {
		if t.record.Taken {
			c.sealIfFull()
			c.revise(t, domain.TicketSearching, func(*store.Ticket) {})
			c.keepQuiet()
		}
	}
	c.taken = nil
}

// keepQuiet keeps the change that was just staged out of the journal.
func (c *Core) keepQuiet() { c.staged.Updates[len(c.staged.Updates)-1].Quiet = true }

// leave is for a ticket that is outside the queue, and may not come back. It goes on in those of its
// other queues that have time left for it. If there is none it ends, and leave reports that.
func (c *Core) leave(t *ticket, state domain.TicketState, reason domain.Reason, detail string) (ended bool) {
	was := t.record
	rest := was.Without(func(queue string) bool {
		return store.SameQueue(queue, c.queueName) || state == domain.TicketTimedOut && c.overdueIn(queue, was)
	})
	if rest == nil || was.CancelWanted {
		c.end(t, state, reason, detail)
		return true
	}
	c.revise(t, domain.TicketSearching, func(next *store.Ticket) {
		next.TicketRequest, next.Standings, next.Others = rest.TicketRequest, rest.Standings, rest.Others
		next.Seq, next.Epoch = rest.Seq, rest.Epoch
		next.LeftQueues = rest.LeftQueues
		if was.MatchID != "" {
			next.LastAbort = &domain.Abort{MatchID: was.MatchID, Reason: reason, At: c.now}
			next.MatchID = ""
		}
	})
	if was.State == domain.TicketSearching {
		c.keepQuiet()
	}
	c.letGo(was)
	return false
}

func (c *Core) overdueIn(queue string, t *store.Ticket) bool {
	_, q, err := c.setup.Rules.Queue(queue)
	return err == nil && c.now.Sub(t.TimeoutFrom()) >= q.Timeout
}
