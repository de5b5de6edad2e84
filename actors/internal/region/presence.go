package region

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Each of a ticket's queues has a copy of its one record. Whoever changes that tells the others, who read it
// again. A copy that is out of date cannot be taken, so news that is lost costs time and never safety.

// Recheck has a region read some tickets again, since another of their queues may have changed them.
type Recheck struct {
	call.Returns[call.Done]
	Tickets []string `json:"tickets,omitempty"`
	// Stored, unless it is nil, is the region's part of [store.Presences]. What differs from it is read too.
	Stored map[string]int `json:"-"`
}

func init() { call.Register[*Recheck]("recheck") }

// Timeout makes it [call.Brief].
func (*Recheck) Timeout() time.Duration { return 2 * time.Second }

// presences are the live tickets here that list their queues.
type presences struct {
	revisions map[string]int
	// visiting has those that count as live in another region: the first of their queues, while they search.
	visiting map[string]bool
}

func newPresences() presences { return presences{map[string]int{}, map[string]bool{}} }

func (p presences) note(t *store.Ticket) {
	if len(t.Queues) == 0 {
		return
	}
	p.revisions[t.ID] = t.Revision
	delete(p.visiting, t.ID)
	if t.State == domain.TicketSearching && !store.SameQueue(t.Queue, t.Queues[0]) {
		p.visiting[t.ID] = true
	}
}

func (p presences) forget(id string) {
	delete(p.revisions, id)
	delete(p.visiting, id)
}

func (p presences) differingFrom(stored map[string]int) (ids []string) {
	for id, revision := range stored {
		if p.revisions[id] != revision {
			ids = append(ids, id)
		}
	}
	for id := range p.revisions {
		if stored[id] == 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// doubted lists the tickets of which the region may have no copy, or an old one.
func (m *Recheck) doubted(c *Core) []string {
	ids := slices.Clone(m.Tickets)
	if m.Stored != nil {
		ids = append(ids, c.presences.differingFrom(m.Stored)...)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return c.tickets[id] != nil && !c.tickets[id].contested() })
}

func (m *Recheck) want(c *Core, w *Wants) {
	w.queue = c.queueName
	w.presences = append(w.presences, m.doubted(c)...)
}

// step does the work of all the round's rechecks, so that none goes by a record that the round has since changed.
func (*Recheck) step(c *Core) (call.Reply, error) {
	var arrivals []*store.Ticket
	for _, id := range slices.Sorted(maps.Keys(c.known.presences)) {
		stored := c.known.presences[id]
		t := c.tickets[id]
		switch {
		case t != nil && t.record.SameRevision(stored):
		case t != nil && stored != nil && stored.QueuedAt.Equal(t.record.QueuedAt):
			c.renew(t, stored)
		case t != nil:
			c.drop(t)
			fallthrough
		default:
			if stored != nil {
				arrivals = append(arrivals, stored)
			}
		}
	}
	clear(c.known.presences)
	slices.SortStableFunc(arrivals, inLine)
	for _, record := range arrivals {
		c.receive(record, c.nextSeq())
	}
	return call.Done{}, nil
}

// readPresences returns some tickets as a queue has them. One that it may not search with is nil.
func readPresences(
	ctx context.Context, from store.Store, queue string, ids []string,
) (map[string]*store.Ticket, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	presences := make(map[string]*store.Ticket, len(ids))
	var open []*store.Ticket
	for page := range slices.Chunk(ids, loadPage) {
		found, err := byID(ctx, from.Tickets, page)
		if err != nil {
			return nil, err
		}
		for _, id := range page {
			presences[id] = nil
			if t := found[id]; t != nil && t.Open() && t.In(queue) != nil {
				open = append(open, t.In(queue))
			}
		}
	}
	err := recall(ctx, from, open)
	for _, t := range open {
		presences[t.ID] = t
	}
	return presences, err
}

// receive takes in a stored ticket that is searching. If the rules now refuse it, it leaves this queue.
func (c *Core) receive(stored *store.Ticket, seq uint64) {
	c.catchUpWith(stored)
	record, misfit := c.refit(stored)
	leave := func(record *store.Ticket) {
		c.leave(c.adopt(record, seq), domain.TicketCancelled, c.misfitReason(), misfit)
	}
	switch {
	case misfit == "":
		t := c.adopt(record, seq)
		c.arrive(t)
		if record.Taken { // by an earlier owner of this region, who got no further
			c.taken = append(c.taken, t)
		}
	case !record.Contested():
		leave(record)
	default:
		c.proposeTake([]*store.Ticket{record}, func(v roster.Verdict) (call.Reply, error) {
			if v.Err == nil {
				leave(v.Tickets[0])
			}
			return nil, nil
		})
	}
}

// renew follows a change that another queue made to a ticket which goes on searching.
func (c *Core) renew(t *ticket, stored *store.Ticket) {
	c.catchUpWith(stored)
	if record, misfit := c.refit(stored); misfit == "" {
		c.replace(t, record)
		return
	}
	c.drop(t)
	c.receive(stored, t.entry.Seq)
}

// catchUpWith allows for a clock that is behind that of whoever queued a ticket's players.
func (c *Core) catchUpWith(t *store.Ticket) {
	for i := range t.Players {
		c.advance(arrival(t, i))
	}
}

// drop forgets the copy of a ticket that another queue has changed.
func (c *Core) drop(t *ticket) {
	c.dequeue(t, false)
	c.letGo(t.record)
}

// announce has a ticket's other queues told of a change to it, once that is stored.
func (c *Core) announce(t *store.Ticket) {
	if len(t.Others) == 0 {
		return
	}
	if c.ready.News == nil {
		c.ready.News = map[store.Key][]string{}
	}
	for _, key := range t.Keys()[1:] {
		c.ready.News[key] = append(c.ready.News[key], t.ID)
	}
}
