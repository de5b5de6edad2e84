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
	call.Resumes
	Tickets []string `json:"tickets,omitempty"`
	// Stored, unless it is nil, is the region's part of [store.SharedTickets]. What differs from it is read too.
	Stored map[string]int `json:"-"`
}

func init() { call.Register[*Recheck]("recheck") }

// Timeout makes it [call.Brief].
func (*Recheck) Timeout() time.Duration { return 2 * time.Second }

// doubted lists the tickets of which the region may have no copy, or an old one.
func (m *Recheck) doubted(c *Core) []string {
	ids := slices.Clone(m.Tickets)
	if m.Stored != nil {
		ids = append(ids, c.shared.differingFrom(m.Stored)...)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return c.tickets[id] != nil && !c.tickets[id].contested() })
}

func (m *Recheck) want(c *Core, w *Wants) {
	w.queue = c.queueName
	w.copies = append(w.copies, m.doubted(c)...)
}

// step does the work of all the round's rechecks, so that none goes by a record that the round has since changed.
func (*Recheck) step(c *Core) (call.Reply, error) {
	var arrivals []*store.Ticket
	for _, id := range slices.Sorted(maps.Keys(c.known.copies)) {
		stored := c.known.copies[id]
		t := c.tickets[id]
		stays := t != nil && stored != nil && stored.QueuedAt.Equal(t.record.QueuedAt) // an id may be used again
		if stays {
			c.renew(t, stored)
			continue
		}
		if t != nil {
			c.drop(t)
		}
		if stored != nil {
			arrivals = append(arrivals, stored)
		}
	}
	clear(c.known.copies)
	slices.SortStableFunc(arrivals, inLine)
	for _, record := range arrivals {
		c.receive(record, c.placeOf(record))
	}
	return call.Done{}, nil
}

// readCopies returns some tickets as a queue has them. One that it may not search with is nil.
func readCopies(
	ctx context.Context, from store.Store, queue string, ids []string,
) (map[string]*store.Ticket, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	copies := make(map[string]*store.Ticket, len(ids))
	var open []*store.Ticket
	for page := range slices.Chunk(ids, loadPage) {
		found, err := byID(ctx, from.Tickets, page)
		if err != nil {
			return nil, err
		}
		for _, id := range page {
			copies[id] = nil
			if t := found[id]; t != nil && t.Open() && t.In(queue) != nil {
				open = append(open, t.In(queue))
			}
		}
	}
	err := recall(ctx, from, open)
	for _, t := range open {
		copies[t.ID] = t
	}
	return copies, err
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

// placeOf returns the place in line that a ticket was given here, unless the region has been loaded since,
// or an old copy of its forerunner still has that place.
func (c *Core) placeOf(t *store.Ticket) uint64 {
	if t.Epoch == c.fence.Epoch && !c.shared.places[t.Seq] {
		return t.Seq
	}
	return c.nextSeq()
}

// renew follows any change that another queue has made to a ticket which goes on searching.
func (c *Core) renew(t *ticket, stored *store.Ticket) {
	if t.record.SameRevision(stored) {
		return
	}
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
