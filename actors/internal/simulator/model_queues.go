package simulator

import (
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// isIn reports whether a region is one of the ticket's.
func (t *ticket) isIn(key store.Key) bool {
	return key == t.key || key.Region == t.key.Region && slices.Contains(t.queues, key.Queue)
}

func (t *ticket) otherQueues() []string {
	return slices.DeleteFunc(slices.Clone(t.queues), func(queue string) bool { return queue == t.key.Queue })
}

// sharedIn bounds how many tickets that list their queues a region has, if it has heard of all changes until a time.
func (m *model) sharedIn(key store.Key, heard time.Time) (least, most int) {
	for _, t := range m.tickets {
		switch {
		case t.queues == nil:
		case t.changed.After(heard):
			most++
		case t.state == domain.TicketSearching && t.isIn(key), !t.state.Final() && t.key == key:
			least++
			most++
		}
	}
	return least, most
}

// followQuiet takes in a change that has no event. It may change nothing that a ticket's players wait to hear.
func (m *model) followQuiet(c store.Change) {
	r := c.Ticket
	noGap.require(r != nil && m.tickets[r.ID] != nil, "%s has changed with no event", c.ID())
	t := m.tickets[r.ID]
	oneMatch.require(r.MatchID == t.match, "%s is taken by %s while it is in %s", t.id, r.Queue, t.match)
	noGap.require(r.Revision == t.revision+1, "%s goes from revision %d to %d", t.id, t.revision, r.Revision)
	noGap.require(r.State == t.state && slices.Equal(idsOf(r.Players), t.players), "%s has changed with no event", t.id)
	keepsWait.require(r.QueuedAt.Equal(t.queuedAt), "%s was queued at %v, and now at %v", t.id, t.queuedAt, r.QueuedAt)
	if t.taken && len(r.Queues) == len(t.queues) {
		m.seen["shared ticket given back"]++
	}
	m.followQueues(t, r)
	t.revision = r.Revision
	t.cancelWanted = r.CancelWanted
}

// followQueues holds any change of a ticket to the one queue that may make it, and to a cause for each that it leaves.
func (m *model) followQueues(t *ticket, r *store.Ticket) {
	key := store.KeyOf(r.Queue, r.Region)
	lawful.require(t.isIn(key), "%s is in %v, which it did not ask for or has left", t.id, key)
	open := t.state == domain.TicketSearching && !t.taken
	if len(t.queues) > 1 && open {
		oneMatch.require(r.Taken, "%s changes, and no queue has taken it", t.id)
	} else {
		oneMatch.require(!r.Taken, "%s is taken by %s, and %s has it", t.id, r.Queue, t.key.Queue)
	}
	for _, queue := range t.queues {
		if !slices.Contains(r.Queues, queue) {
			m.seen["shared ticket left a queue"]++
			overdue := m.landed.At.Sub(t.queuedAt) >= timeouts[queue] || !m.steady && r.FirstTicketID != ""
			kept.require(overdue || m.rulesMoved(dawn), "%s has left %s, for no cause", t.id, queue)
		}
	}
	if len(t.queues) > 1 && r.State != t.state && t.state != "" {
		m.seen["shared ticket "+sharedSteps[r.State]]++
	}
	t.key, t.queues, t.taken = key, r.Queues, r.Taken
	t.changed = m.now
}

var sharedSteps = map[domain.TicketState]string{
	domain.TicketSearching: "sent back",
	domain.TicketAccepting: "asked",
	domain.TicketPlacing:   "placing",
	domain.TicketMatched:   "matched",
	domain.TicketCancelled: "cancelled",
	domain.TicketTimedOut:  "timed out",
}
