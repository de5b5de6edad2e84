package actors

import (
	"cmp"
	"container/heap"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// maxLoad bounds the memory that requests take on their way through the actors.
const maxLoad = 2048

// A batch is requests between two ticks that share no player or ticket id.
// Their order across regions cannot matter, so the regions take them in parallel.
// A long one goes out in loads, each filled while the regions serve the one before.
type batch struct {
	size     int
	waiting  int       // live tickets before it
	nextTick time.Time // the first that has work, once the batch is in

	filling, sent load
}

// A load is up to maxLoad requests of a batch.
type load struct {
	size             int
	parts            []*part
	players, tickets map[string]bool
}

// A part is one region's share of a load.
type part struct {
	region   *region.Region
	requests []region.Timed
	creates  []region.Create // what the requests point to
	arrivals []int           // the index of each request's arrival, or -1
	replies  func(context.Context) []region.Outcome
}

func (l *load) shares(t *domain.TicketRequest) bool {
	return l.tickets[t.ID] || slices.ContainsFunc(t.Players, func(p domain.Player) bool { return l.players[p.ID] })
}

func (b *batch) shares(t *domain.TicketRequest) bool { return b.filling.shares(t) || b.sent.shares(t) }

// empty keeps the load's memory for the next one.
func (l *load) empty() {
	for _, p := range l.parts {
		clear(p.requests)
		clear(p.creates)
		*p = part{requests: p.requests[:0], creates: p.creates[:0], arrivals: p.arrivals[:0]}
	}
	clear(l.tickets)
	clear(l.players)
	l.size, l.parts = 0, l.parts[:0]
}

// addPart reuses the memory of a part that has been answered, if there is one.
func (l *load) addPart(r *region.Region) {
	l.parts = slices.Grow(l.parts, 1)[:len(l.parts)+1]
	p := &l.parts[len(l.parts)-1]
	*p = cmp.Or(*p, new(part))
	(*p).region = r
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
	if err := v.makeRoom(ctx, &request); err != nil {
		return err
	}
	if v.batch.size == 0 && v.Waiting() >= v.options.MaxWaiting {
		v.refuse(index, v.errFull())
		return nil
	}
	if !a.CancelAt.IsZero() {
		// Only a ticket that this very arrival makes is its to cancel.
		if _, err := v.stored(ctx, request.ID); errors.Is(err, domain.ErrNotFound) {
			heap.Push(&v.cancels, cancellation{a.CancelAt, request.ID, a.QueuedAt})
		}
	}
	if err := v.add(&request, nil, index); err != nil {
		v.refuse(index, err)
	}
	return nil
}

// makeRoom sends on what a request about a ticket cannot go with.
func (v *Virtual) makeRoom(ctx context.Context, t *domain.TicketRequest) error {
	if b := &v.batch; b.shares(t) || b.waiting+b.size >= v.options.MaxWaiting {
		return v.flush(ctx)
	} else if b.filling.size >= maxLoad {
		return v.send(ctx)
	}
	return nil
}

// add puts a ticket's cancel, or else its create, in the batch at the present time.
func (v *Virtual) add(t *domain.TicketRequest, cancel *region.Cancel, arrival int) error {
	b, l := &v.batch, &v.batch.filling
	r, err := v.host.Region(store.KeyOf(t.Queue, t.Region))
	if err != nil {
		return err
	}
	i := slices.IndexFunc(l.parts, func(p *part) bool { return p.region == r })
	if i < 0 {
		next, due := v.nextTick()
		if b.nextTick = v.soonestTick(r); due && next.Before(b.nextTick) {
			b.nextTick = next
		}
		i = len(l.parts)
		l.addPart(r)
	}
	p, req := l.parts[i], region.Timed{Message: cancel, At: v.Now()}
	if cancel == nil {
		p.creates = append(p.creates, region.Create{Request: *t})
		req.Message = &p.creates[len(p.creates)-1]
	}
	p.requests, p.arrivals = append(p.requests, req), append(p.arrivals, arrival)
	if b.size == 0 {
		b.waiting = v.Waiting()
	}
	if b.size, l.size = b.size+1, l.size+1; l.tickets == nil {
		l.tickets, l.players = map[string]bool{}, map[string]bool{}
	}
	l.tickets[t.ID] = true
	for i := range t.Players {
		l.players[t.Players[i].ID] = true
	}
	return nil
}

// flush sends the rest of the batch, and waits for all of it.
func (v *Virtual) flush(ctx context.Context) error {
	err := cmp.Or(v.send(ctx), v.collect(ctx))
	v.batch.size, v.batch.waiting = 0, 0
	return err
}

// send waits for the load before, so that what a region commits together never depends on timing.
func (v *Virtual) send(ctx context.Context) error {
	b, err := &v.batch, v.collect(ctx)
	b.filling, b.sent = b.sent, b.filling
	for _, p := range b.sent.parts {
		p.replies = p.region.Submit(p.requests)
	}
	return err
}

// collect waits for the load that was sent, and reports what came of it.
func (v *Virtual) collect(ctx context.Context) (err error) {
	for _, p := range v.batch.sent.parts {
		for n, reply := range p.replies(ctx) {
			switch arrival := p.arrivals[n]; {
			case reply.Err != nil && call.Refusal(reply.Err).Code == domain.ErrUnavailable:
				err = call.Refusal(reply.Err)
			case arrival < 0 && reply.Err == nil:
				v.report.Cancelled = append(v.report.Cancelled, reply.Reply.(*domain.Ticket))
			case arrival >= 0 && reply.Err != nil:
				v.refuse(arrival, reply.Err)
			case arrival >= 0 && !reply.Reply.(region.Created).New:
				v.refuse(arrival, nil)
			}
		}
	}
	if err != nil {
		v.batch.sent = load{} // a region may still be reading it
	}
	v.batch.sent.empty()
	return err
}
