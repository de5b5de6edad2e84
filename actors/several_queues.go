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
	if len(each) == 0 {
		return nil, nil, nil
	}
	all = make([]region.Assessment, len(each))
	failures := make([]error, len(each))
	inParallel(len(each), func(i int) {
		key := store.KeyOf(each[i].Queue, each[i].Region)
		all[i], failures[i] = write(ctx, e, key, &region.Assess{Request: each[i], Queued: queued})
	})
	for i, err := range failures {
		if errors.Is(err, domain.ErrInvalid) || errors.Is(err, domain.ErrQueueClosed) {
			refusal = cmp.Or(refusal, each[i].RefusedBy(each[i].Queue, call.Refusal(err)))
			all[i].Request = each[i]
		} else if err != nil {
			return nil, nil, err
		}
	}
	return all, refusal, nil
}

// recheckInQueues lets a caller's next request find a change in each of a ticket's queues. One that does not answer
// learns of it later.
func (e *Engine) recheckInQueues(ctx context.Context, t *domain.Ticket) {
	if len(t.Queues) == 0 {
		return
	}
	inParallel(len(t.Queues), func(i int) {
		_, _ = ask(ctx, e, store.KeyOf(t.Queues[i], t.Region), &region.Recheck{Tickets: []string{t.ID}})
	})
}

// announce is for a region that has changed tickets which other queues have too.
func (e *Engine) announce(news map[store.Key][]string) {
	e.herald.Note(news)
	if e.options.onWallClock() { // virtual time flushes it at moments of its own
		e.herald.Spread(e.life, &e.workers)
	}
}

func (e *Engine) recheck(ctx context.Context, key store.Key, m *region.Recheck) error {
	_, err := call.Ask(ctx, e.site, key, m)
	return err
}

// recount holds the regions that run here to the store's list of the tickets that search several queues.
func (e *Engine) recount(ctx context.Context) {
	stored, err := e.store.SharedTickets(store.Own(ctx), "")
	if err != nil {
		return // the next one tries again
	}
	var rechecks sync.WaitGroup
	for _, r := range e.host.Regions() {
		if stored[r.Key] == nil && !r.HasShared() {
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
	stored, err := e.store.SharedTickets(ctx, f.Region)
	if err != nil {
		return nil, err
	}
	var ids []string
	for key, tickets := range stored {
		for id := range tickets {
			if key.Queue == f.Queue && f.Reaches(id) {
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
			if t != nil && t.Shared() && t.In(f.Queue) != nil && f.SelectsTicket(t.In(f.Queue)) {
				page = append(page, t.In(f.Queue))
			}
		}
		if len(page) >= f.Limit {
			break
		}
	}
	return page, nil
}
