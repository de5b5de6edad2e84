package actors

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/feed"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Cursors returns the oldest cursor that a subscription can start from, and that of the latest event.
func (e *Engine) Cursors(ctx context.Context) (oldest, latest uint64, err error) {
	defer e.settle(ctx, &err)
	return e.store.Cursors(ctx)
}

// Events returns the events after a cursor, and does not wait for any. The limit is
// as a [Filter]'s. It refuses a cursor as [Engine.Subscribe] does.
func (e *Engine) Events(ctx context.Context, after uint64, limit int) (events []domain.Event, err error) {
	defer e.settle(ctx, &err)
	if err := checkLimit(limit); err != nil {
		return nil, err
	}
	limit = cmp.Or(limit, defaultPage)
	for len(events) < limit {
		more, err := e.store.Events(ctx, after)
		if err != nil {
			return nil, err
		}
		if len(more) == 0 {
			break
		}
		for _, stored := range more[:min(len(more), limit-len(events))] {
			events = append(events, asOfItsTime(stored))
		}
		after = events[len(events)-1].Cursor
	}
	return events, nil
}

// A Subscription reads events in order and without gaps. It is for one
// goroutine, holds nothing up, and needs no closing.
type Subscription struct {
	feed   *feed.Feed
	cursor uint64
	unread []store.Event
}

// Subscribe starts after a cursor: 0 in a new store, that of the last event
// handled, or one from [Engine.Cursors]. It refuses a cursor that is no longer
// kept, or that was lost in a restore, with [domain.ErrCursorExpired].
func (e *Engine) Subscribe(ctx context.Context, after uint64) (s *Subscription, err error) {
	defer e.settle(ctx, &err)
	first, err := e.store.Events(ctx, after)
	if err != nil {
		return nil, err
	}
	return &Subscription{feed: e.feed, cursor: after, unread: first}, nil
}

// Next waits for the next event. It returns [domain.ErrFellBehind] once that is
// no longer kept, and [domain.ErrUnavailable] if the engine closed or its store failed.
func (s *Subscription) Next(ctx context.Context) (event domain.Event, err error) {
	if len(s.unread) == 0 {
		s.unread, err = s.feed.After(ctx, s.cursor)
		if errors.Is(err, domain.ErrCursorExpired) {
			return event, domain.ErrFellBehind.Errorf("%v", err)
		} else if err != nil {
			return event, streamError(ctx, err)
		}
	}
	event, s.unread = asOfItsTime(s.unread[0]), s.unread[1:]
	s.cursor = event.Cursor
	return event, nil
}

// asOfItsTime copies an event of the journal, with an estimate that its ticket's wait had not passed.
func asOfItsTime(stored store.Event) domain.Event {
	event := copyEvent(stored)
	catchUp(event.Ticket, event.At)
	return event
}

// Buffered is how many events Next can return without waiting.
func (s *Subscription) Buffered() int { return len(s.unread) }

// streamError leaves the ends that a reader expects as they are, and gives the rest a code.
func streamError(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return cmp.Or(ctx.Err(), error(call.Refusal(err)))
}

// A TicketWatch follows one ticket. It is for one goroutine, and must be closed.
type TicketWatch struct {
	engine *Engine
	watch  interface {
		Next(context.Context) (store.Event, error)
		Close()
	}
}

// WatchTicket starts a watch on a ticket.
func (e *Engine) WatchTicket(ctx context.Context, id string) (w *TicketWatch, err error) {
	defer e.settle(ctx, &err)
	if domain.CheckID("id", id) != nil {
		return nil, errNoSuch("ticket", id)
	}
	watch, err := e.feed.WatchTicket(ctx, id)
	if watch == nil {
		return nil, cmp.Or(err, errNoSuch("ticket", id))
	}
	return &TicketWatch{e, watch}, nil
}

// FollowTicket is [Engine.WatchTicket], but the watch lasts until the ticket's match
// has ended. If that is aborted, the watch goes on into the ticket's successor.
func (e *Engine) FollowTicket(ctx context.Context, id string) (*TicketWatch, error) {
	w, err := e.WatchTicket(ctx, id)
	if err == nil {
		w.watch = &feed.Follower{TicketWatch: w.watch.(*feed.TicketWatch)}
	}
	return w, err
}

// expectTicket is [Engine.FollowTicket] for a ticket that may be yet to be created.
func (e *Engine) expectTicket(ctx context.Context, id string) (w *TicketWatch, err error) {
	defer e.settle(ctx, &err)
	if domain.CheckID("id", id) != nil {
		return nil, errNoSuch("ticket", id)
	}
	watch, err := e.feed.ExpectTicket(ctx, id)
	if err != nil {
		return nil, err
	}
	return &TicketWatch{e, &feed.Follower{TicketWatch: watch}}, nil
}

// Next returns the ticket's present state, then waits for each change. After a final state it returns [io.EOF].
func (w *TicketWatch) Next(ctx context.Context) (domain.Event, error) {
	stored, err := w.watch.Next(ctx)
	if err != nil {
		return domain.Event{}, streamError(ctx, err)
	}
	event := copyEvent(stored)
	if event.At.IsZero() {
		event.At = w.engine.now()
	}
	w.engine.refresh(ctx, event.Ticket)
	return event, nil
}

// Close ends the watch.
func (w *TicketWatch) Close() { w.watch.Close() }

// A NeighbourhoodWatch follows the tickets searching near a point. It is for one goroutine, and must be closed.
type NeighbourhoodWatch struct{ watch call.Watch }

// WatchNear starts a watch on a point's cell of the plane and the eight around it, whatever the layout.
// In a queue with sites the point has pings in place of a latency.
func (e *Engine) WatchNear(ctx context.Context, near domain.WaitQuery) (w *NeighbourhoodWatch, err error) {
	defer e.settle(ctx, &err)
	key, q, err := e.locatePoint(&near)
	if err != nil {
		return nil, err
	}
	if len(q.Regions) == 0 {
		if err := e.checkSpareName(ctx, key); err != nil {
			return nil, err
		}
	}
	watch, err := e.site.Watch(ctx, key, near)
	if err != nil {
		return nil, err
	}
	return &NeighbourhoodWatch{watch}, nil
}

// checkSpareName keeps half of a queue's region names from watches, which take one even if it is a typo.
func (e *Engine) checkSpareName(ctx context.Context, key store.Key) error {
	keys, err := e.site.Keys(ctx)
	keys = slices.DeleteFunc(keys, func(other store.Key) bool { return other.Queue != key.Queue })
	if err == nil && len(keys) >= domain.MaxRegions/2 && !slices.Contains(keys, key) {
		return domain.ErrNotFound.Errorf("region %q has had no ticket, and its queue has %d regions already",
			key.Region, len(keys))
	}
	return err
}

// Next returns a snapshot, then waits for each run of arrivals or departures.
// It returns [domain.ErrFellBehind] to a slow reader, and [domain.ErrUnavailable]
// if the region restarted. A new watch then starts from a new snapshot.
func (w *NeighbourhoodWatch) Next(ctx context.Context) (domain.NeighbourhoodChange, error) {
	change, err := w.watch.Next(ctx)
	return change, streamError(ctx, err)
}

// Close ends the watch.
func (w *NeighbourhoodWatch) Close() { w.watch.End(io.EOF) }
