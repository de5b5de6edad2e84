package actors

import (
	"container/heap"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/storage"
	"github.com/muster/muster/domain"
)

// maxBatch bounds the memory that one batch takes on its way through the actors.
const maxBatch = 4096

// A batch is requests between two ticks that share no player or ticket id.
// Their order across regions cannot matter, so the regions take them in parallel.
type batch struct {
	size         int
	parts, spare []*part
	players      map[string]bool
	tickets      map[string]bool
	nextTick     time.Time // the first that has work, once the batch is in
}

// A part is one region's share of a batch.
type part struct {
	region   *region.Region
	requests []call.Request
	arrivals []int // the index of each request's arrival, or -1
}

// newPart reuses the memory of a part that has been answered, if there is one.
func (b *batch) newPart(r *region.Region) *part {
	if len(b.spare) == 0 {
		return &part{region: r}
	}
	p := b.spare[0]
	b.spare = b.spare[1:]
	clear(p.requests)
	return &part{r, p.requests[:0], p.arrivals[:0]}
}

// A cancellation is an arrival's CancelAt.
type cancellation struct {
	at       time.Time
	ticket   string
	queuedAt time.Time
}

// cancels is a heap, soonest first.
type cancels []cancellation

func (c cancels) Len() int           { return len(c) }
func (c cancels) Less(i, j int) bool { return c[i].at.Before(c[j].at) }
func (c cancels) Swap(i, j int)      { c[i], c[j] = c[j], c[i] }
func (c *cancels) Push(x any)        { *c = append(*c, x.(cancellation)) }

func (c *cancels) Pop() any {
	last := (*c)[len(*c)-1]
	if *c = (*c)[:len(*c)-1]; len(*c) == 0 {
		*c = nil
	}
	return last
}

func (v *Virtual) refuse(arrival int, err error) {
	at := len(v.report.Refused)
	for at > 0 && v.report.Refused[at-1].Arrival > arrival {
		at--
	}
	v.report.Refused = slices.Insert(v.report.Refused, at, Refusal{arrival, err})
}

func (v *Virtual) admit(ctx context.Context, index int, a *domain.Arrival) error {
	request, err := v.normalise(a.TicketRequest)
	if err != nil {
		v.refuse(index, err)
		return nil
	}
	if v.batch.shares(&request) || v.batch.size == maxBatch || v.Waiting()+v.batch.size >= v.options.MaxWaiting {
		if err := v.flush(ctx); err != nil {
			return err
		}
	}
	if v.Waiting() >= v.options.MaxWaiting {
		v.refuse(index, v.errFull())
		return nil
	}
	if !a.CancelAt.IsZero() {
		// Only a ticket that this very arrival makes is its to cancel.
		if _, err := v.stored(ctx, request.ID); errors.Is(err, domain.ErrNotFound) {
			heap.Push(&v.cancels, cancellation{a.CancelAt, request.ID, a.QueuedAt})
		}
	}
	if err := v.add(&request, call.Request{Create: &request}, index); err != nil {
		v.refuse(index, err)
	}
	return nil
}

func (v *Virtual) cancelAt(ctx context.Context, c cancellation) error {
	v.moveTo(c.at)
	if v.batch.tickets[c.ticket] {
		if err := v.flush(ctx); err != nil {
			return err
		}
	}
	found, err := v.store.Tickets(ctx, c.ticket)
	if err != nil || found[0] == nil || found[0].State.Final() || !found[0].QueuedAt.Equal(c.queuedAt) {
		return err
	}
	if v.batch.shares(&found[0].TicketRequest) {
		if err := v.flush(ctx); err != nil {
			return err
		}
	}
	return v.add(&found[0].TicketRequest, call.Request{Cancel: &call.Cancel{Ticket: c.ticket, Reason: domain.ReasonRequested}}, -1)
}

func (b *batch) shares(t *domain.TicketRequest) bool {
	return b.tickets[t.ID] || slices.ContainsFunc(t.Players, func(p domain.Player) bool { return b.players[p.ID] })
}

// add puts a request about a ticket in the batch, at the present time.
func (v *Virtual) add(t *domain.TicketRequest, req call.Request, arrival int) error {
	b := &v.batch
	r, err := v.host.Region(storage.KeyOf(t.Queue, t.Region))
	if err != nil {
		return err
	}
	i := slices.IndexFunc(b.parts, func(p *part) bool { return p.region == r })
	if i < 0 {
		next, due := v.nextTick()
		if b.nextTick = v.soonestTick(r); due && next.Before(b.nextTick) {
			b.nextTick = next
		}
		i, b.parts = len(b.parts), append(b.parts, b.newPart(r))
	}
	req.At = v.Now()
	b.parts[i].requests, b.parts[i].arrivals = append(b.parts[i].requests, req), append(b.parts[i].arrivals, arrival)
	if b.size++; b.tickets == nil {
		b.tickets, b.players = map[string]bool{}, map[string]bool{}
	}
	b.tickets[t.ID] = true
	for i := range t.Players {
		b.players[t.Players[i].ID] = true
	}
	return nil
}

func (v *Virtual) flush(ctx context.Context) (err error) {
	parts := v.batch.parts
	v.batch.size, v.batch.parts = 0, nil
	clear(v.batch.tickets)
	clear(v.batch.players)
	waits := make([]func(context.Context) []call.Reply, len(parts))
	for i, p := range parts {
		waits[i] = p.region.Submit(p.requests)
	}
	for i, p := range parts {
		for n, reply := range waits[i](ctx) {
			switch arrival := p.arrivals[n]; {
			case reply.Err != nil && reply.Err.Code == domain.ErrUnavailable:
				err = reply.Err
			case arrival < 0 && reply.Ticket != nil:
				v.report.Cancelled = append(v.report.Cancelled, reply.Ticket)
			case arrival >= 0 && reply.Err != nil:
				v.refuse(arrival, reply.Err)
			case arrival >= 0 && !reply.Created:
				v.refuse(arrival, nil)
			}
		}
	}
	if err == nil {
		v.batch.spare = parts
	}
	return err
}
