package actors

import (
	"cmp"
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

// A load is up to maxLoad requests of a batch. Its memory serves a later load once it is answered.
type load struct {
	size             int
	creates          []region.Create
	parts, spare     []*part
	byKey            map[store.Key]*part
	players, tickets map[string]bool
}

// A part is one region's share of a load.
type part struct {
	region   *region.Region
	bundle   region.Bundle
	arrivals []int // the index of each input's arrival, or -1
	letter   *call.Letter
}

// A cancellation is an arrival's CancelAt.
type cancellation struct {
	ticket   string
	queuedAt time.Time
}

func (l *load) shares(t *domain.TicketRequest) bool {
	for i := range t.Players {
		if l.players[t.Players[i].ID] {
			return true
		}
	}
	return l.tickets[t.ID]
}

func (b *batch) shares(t *domain.TicketRequest) bool { return b.filling.shares(t) || b.sent.shares(t) }

func (l *load) empty() {
	clear(l.byKey)
	clear(l.tickets)
	clear(l.players)
	clear(l.creates)
	for _, p := range l.parts { // or they would keep their tickets alive
		clear(p.bundle.Inputs)
		p.region, p.letter = nil, nil
	}
	l.spare = append(l.spare, l.parts...)
	l.size = 0
	l.creates = l.creates[:0]
	l.parts = l.parts[:0]
}

func (l *load) newPart(key store.Key, r *region.Region) *part {
	if l.byKey == nil {
		l.byKey = map[store.Key]*part{}
		l.tickets = map[string]bool{}
		l.players = map[string]bool{}
	}
	p := new(part)
	if last := len(l.spare) - 1; last >= 0 {
		p, l.spare = l.spare[last], l.spare[:last]
	}
	p.region = r
	p.bundle.Inputs = p.bundle.Inputs[:0]
	p.arrivals = p.arrivals[:0]
	l.parts = append(l.parts, p)
	l.byKey[key] = p
	return p
}

func (v *Virtual) refuse(arrival int, err error) {
	v.report.Refused = append(v.report.Refused, Refusal{arrival, err})
}

func (v *Virtual) admit(ctx context.Context, index int, a *domain.Arrival) error {
	if err := v.flushAround(ctx, &a.TicketRequest); err != nil {
		return err
	}
	key, create, err := v.creation(ctx, a.TicketRequest)
	if err != nil {
		v.refuse(index, err)
		return nil
	}
	request := &create.Request
	if err := v.makeRoom(ctx, key, request); err != nil {
		return err
	}
	if !a.CancelAt.IsZero() {
		// Only a ticket that this very arrival makes is its to cancel.
		if _, err := v.stored(ctx, request.ID); errors.Is(err, domain.ErrNotFound) {
			v.cancels.add(a.CancelAt, cancellation{request.ID, a.QueuedAt})
		}
	}
	l := &v.batch.filling
	l.creates = append(l.creates, create)
	if err := v.add(key, request, &l.creates[len(l.creates)-1], index); err != nil {
		v.refuse(index, err)
	}
	return v.flushAround(ctx, &a.TicketRequest)
}

// flushAround has a request about a ticket in several queues go alone, since its order across regions matters.
func (v *Virtual) flushAround(ctx context.Context, t *domain.TicketRequest) error {
	if len(t.Queues) < 2 {
		return nil
	}
	return v.flush(ctx)
}

func (v *Virtual) cancelAt(ctx context.Context, at time.Time, c cancellation) error {
	v.moveTo(at)
	if v.batch.shares(&domain.TicketRequest{ID: c.ticket}) {
		if err := v.flush(ctx); err != nil {
			return err
		}
	}
	found, err := v.store.Tickets(ctx, c.ticket)
	if err != nil || found[0] == nil || found[0].State.Final() || !found[0].QueuedAt.Equal(c.queuedAt) {
		return err
	}
	request := &found[0].TicketRequest
	key := store.KeyOf(request.Queue, request.Region)
	if err := v.makeRoom(ctx, key, request); err != nil {
		return err
	}
	if err := v.add(key, request, &region.Cancel{Ticket: c.ticket, Reason: domain.ReasonRequested}, -1); err != nil {
		return err
	}
	return v.flushAround(ctx, request)
}

// makeRoom sends on what a request about a ticket cannot go with. At a limit
// each goes alone, so that which of them is refused never depends on timing.
func (v *Virtual) makeRoom(ctx context.Context, key store.Key, t *domain.TicketRequest) error {
	b := &v.batch
	crowded := b.filling.byKey[key] == nil && v.host.Crowded(key)
	if crowded || b.shares(t) || b.waiting+b.size >= v.options.MaxWaiting {
		return v.flush(ctx)
	}
	if b.filling.size >= maxLoad {
		return v.send(ctx)
	}
	return nil
}

// add puts a message about a ticket in the batch at the present time.
func (v *Virtual) add(key store.Key, t *domain.TicketRequest, m call.Message, arrival int) error {
	b := &v.batch
	l := &v.batch.filling
	p := l.byKey[key]
	if p == nil {
		r, err := v.host.Region(key)
		if err != nil {
			return err
		}
		next, due := v.nextTick()
		b.nextTick = v.soonestTick(r)
		if due && next.Before(b.nextTick) {
			b.nextTick = next
		}
		p = l.newPart(key, r)
	}
	p.bundle.Inputs = append(p.bundle.Inputs, region.Input{Message: m, At: v.Now()})
	p.arrivals = append(p.arrivals, arrival)
	if b.size == 0 {
		b.waiting = v.Waiting()
	}
	b.size++
	l.size++
	l.tickets[t.ID] = true
	for i := range t.Players {
		l.players[t.Players[i].ID] = true
	}
	return nil
}

// flush sends the rest of the batch, and waits for all of it.
func (v *Virtual) flush(ctx context.Context) error {
	err := cmp.Or(v.send(ctx), v.collect(), v.herald.Flush(ctx))
	v.batch.size, v.batch.waiting = 0, 0
	return err
}

// send waits for the load before, so that what a region commits together never depends on timing.
func (v *Virtual) send(ctx context.Context) error {
	b := &v.batch
	err := v.collect()
	b.filling, b.sent = b.sent, b.filling
	for _, p := range b.sent.parts {
		p.letter = p.region.Post(ctx, &p.bundle)
	}
	return err
}

// collect waits for the load that was sent, and reports what came of it.
func (v *Virtual) collect() (err error) {
	for _, p := range v.batch.sent.parts {
		outcomes, failure := await(p.letter)
		err = cmp.Or(err, failure)
		for n, o := range outcomes {
			switch arrival := p.arrivals[n]; {
			case arrival < 0 && o.Err == nil:
				v.report.Cancelled = append(v.report.Cancelled, o.Reply.(*domain.Ticket))
			case arrival >= 0 && (o.Err != nil || !o.Reply.(region.Created).New):
				v.refuse(arrival, o.Err)
			}
		}
	}
	if err != nil {
		v.batch.sent = load{} // a region may be reading it still
	}
	v.batch.sent.empty()
	return err
}

// await returns a bundle's outcomes, or an error if any of them is unknown.
func await(l *call.Letter) ([]region.Outcome, error) {
	reply, err := l.Await()
	if err != nil {
		return nil, call.Refusal(err)
	}
	outcomes := reply.([]region.Outcome)
	unavailable := func(o region.Outcome) bool { return o.Err != nil && call.Refusal(o.Err).Code == domain.ErrUnavailable }
	if i := slices.IndexFunc(outcomes, unavailable); i >= 0 {
		return nil, call.Refusal(outcomes[i].Err)
	}
	return outcomes, nil
}
