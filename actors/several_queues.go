package actors

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// recountEvery is how long a queue may have the wrong tickets, if the news of a change to one was lost.
const recountEvery = 2 * time.Second

// inParallel does some work for each of a ticket's queues, which may be on different nodes.
func inParallel(queues int, work func(i int)) {
	if queues == 1 {
		work(0)
		return
	}
	var all sync.WaitGroup
	for i := range queues {
		all.Go(func() { work(i) })
	}
	all.Wait()
}

// assess has each of a ticket's other queues admit it, and returns the first refusal too.
// A request that is refused comes back as it is, since a repeat of a ticket is answered all the same.
func (e *Engine) assess(
	ctx context.Context, each []domain.TicketRequest, queued bool,
) (all []region.Assessment, refusal *domain.Error, _ error) {
	for _, request := range each {
		key := store.KeyOf(request.Queue, request.Region)
		assessment, err := write(ctx, e, key, &region.Assess{Request: request, Queued: queued})
		if err != nil && !errors.Is(err, domain.ErrInvalid) && !errors.Is(err, domain.ErrQueueClosed) {
			return nil, nil, err
		}
		if err != nil {
			refusal = cmp.Or(refusal, request.RefusedBy(request.Queue, call.Refusal(err)))
			assessment.Request = request
		}
		all = append(all, assessment)
	}
	return all, refusal, nil
}

// tellQueues lets a caller's next request find a change in each of a ticket's queues. One that does not answer
// learns of it later.
func (e *Engine) tellQueues(ctx context.Context, t *domain.Ticket) {
	if len(t.Queues) == 0 {
		return
	}
	inParallel(len(t.Queues), func(i int) {
		_, _ = ask(ctx, e, store.KeyOf(t.Queues[i], t.Region), &region.Recheck{Tickets: []string{t.ID}})
	})
}

// spreadNews is for a region that has changed tickets which other queues have too.
func (e *Engine) spreadNews(news map[store.Key][]string) {
	e.herald.Note(news)
	if e.options.rescheduled == nil { // virtual time flushes it at moments of its own
		e.herald.Spread(e.life, &e.workers)
	}
}

func (e *Engine) sendNews(ctx context.Context, key store.Key, m *region.Recheck) error {
	_, err := call.Ask(ctx, e.site, key, m)
	return err
}

// recount holds the regions that run here to the store's list of the tickets that search several queues.
func (e *Engine) recount(ctx context.Context) {
	stored, err := e.store.Presences(store.Own(ctx))
	if err != nil {
		return // the next one tries again
	}
	var rechecks sync.WaitGroup
	for _, r := range e.host.Regions() {
		if stored[r.Key] == nil && !r.Shares() {
			continue
		}
		m := &region.Recheck{Stored: stored.Of(r.Key)}
		rechecks.Go(func() { _, _ = r.Call(ctx, m) }) // a region logs its failure, and loads again
	}
	rechecks.Wait()
}

// listTickets is the store's list, with the searching tickets that the filter's queue shares with others.
func (e *Engine) listTickets(ctx context.Context, f store.Filter) ([]*store.Ticket, error) {
	own, err := e.store.ListTickets(ctx, f)
	mayShare := f.Queue != "" && (f.State == "" || f.State == string(domain.TicketSearching))
	if err != nil || !mayShare {
		return own, err
	}
	shared, err := e.listShared(ctx, f)
	all := slices.Concat(own, shared)
	slices.SortStableFunc(all, func(a, b *store.Ticket) int { return f.Compare(a.ID, b.ID) })
	return slices.CompactFunc(all, func(a, b *store.Ticket) bool { return a.ID == b.ID }), err
}

func (e *Engine) listShared(ctx context.Context, f store.Filter) (page []*store.Ticket, err error) {
	stored, err := e.store.Presences(ctx)
	if err != nil {
		return nil, err
	}
	var ids []string
	for key, tickets := range stored {
		for id := range tickets {
			if key.Queue == f.Queue && cmp.Or(f.Region, key.Region) == key.Region && f.Reaches(id) {
				ids = append(ids, id)
			}
		}
	}
	slices.SortFunc(ids, f.Compare)
	for some := range slices.Chunk(ids, f.Limit) {
		found, err := e.store.Tickets(ctx, some...)
		if err != nil {
			return nil, err
		}
		for _, t := range found {
			if t != nil && t.Listed() && t.In(f.Queue) != nil && f.SelectsTicket(t.In(f.Queue)) {
				page = append(page, t.In(f.Queue))
			}
		}
		if len(page) >= f.Limit {
			break
		}
	}
	return page, nil
}
