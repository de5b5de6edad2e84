package feed

import (
	"context"
	"io"
	"slices"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// backlog is how many changes a ticket's watcher may leave unread.
const backlog = 64

// A TicketWatch follows one ticket. All of a feed's watches share one reader of the journal.
type TicketWatch struct {
	feed    *Feed
	id      string
	began   uint64 // the latest cursor then
	changes chan store.Event
	err     error // set before changes is closed

	present *store.Event  // until it has been read
	last    *store.Ticket // nil until the ticket exists
}

// WatchTicket starts a watch, or returns nil if there is no such ticket.
func (f *Feed) WatchTicket(ctx context.Context, id string) (*TicketWatch, error) {
	w, err := f.ExpectTicket(ctx, id)
	if err == nil && w.last == nil {
		w.Close()
		return nil, nil
	}
	return w, err
}

// ExpectTicket starts a watch on a ticket that need not exist yet. Its first event is then the ticket's creation.
func (f *Feed) ExpectTicket(ctx context.Context, id string) (*TicketWatch, error) {
	_, latest, err := f.store.Cursors(ctx)
	if err != nil {
		return nil, err
	}
	w := &TicketWatch{feed: f, id: id, began: latest, changes: make(chan store.Event, backlog)}
	f.add(w, latest)
	// Read only now, so that a later change is sure to reach the watch.
	found, err := f.store.Tickets(ctx, id)
	if err != nil {
		w.Close()
		return nil, err
	}
	if found[0] != nil {
		w.last = found[0]
		w.present = &store.Event{Cursor: latest, Change: store.Change{Ticket: found[0]}}
	}
	return w, nil
}

func (f *Feed) add(w *TicketWatch, latest uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watches[w.id] = append(f.watches[w.id], w)
	if f.stop == nil {
		ctx, stop := context.WithCancel(context.Background())
		f.stop = stop
		f.readers.Go(func() { f.read(ctx, latest) })
	}
}

// read hands events to the watches until the last one closes.
func (f *Feed) read(ctx context.Context, cursor uint64) {
	for {
		events, err := f.After(ctx, cursor)
		if !f.hand(ctx, events, err) {
			return
		}
		cursor = events[len(events)-1].Cursor
	}
}

func (f *Feed) hand(reader context.Context, events []store.Event, err error) (goOn bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if reader.Err() != nil {
		return false
	}
	if err != nil {
		for _, watches := range f.watches {
			for _, w := range watches {
				f.end(w, err)
			}
		}
		return false
	}
	for _, e := range events {
		for _, w := range f.watches[subject(e)] {
			select {
			case w.changes <- e:
			default:
				f.end(w, domain.ErrFellBehind.Errorf("the watch was dropped with %d changes unread; start a new one", backlog))
			}
		}
	}
	return true
}

// end needs the lock.
func (f *Feed) end(w *TicketWatch, err error) {
	if w.err != nil {
		return
	}
	w.err = err
	close(w.changes)
	rest := slices.DeleteFunc(slices.Clone(f.watches[w.id]), func(other *TicketWatch) bool { return other == w })
	f.watches[w.id] = rest
	if len(rest) == 0 {
		delete(f.watches, w.id)
	}
	if len(f.watches) == 0 {
		f.stop()
		f.stop = nil
	}
}

// Next returns the present state, then each change, and io.EOF after a final state.
func (w *TicketWatch) Next(ctx context.Context) (store.Event, error) {
	if present := w.present; present != nil {
		w.present = nil
		return *present, nil
	}
	for w.last == nil || !w.last.State.Final() {
		select {
		case e, open := <-w.changes:
			if !open {
				return e, w.err
			}
			if w.isNews(e) {
				w.last = e.Ticket
				return e, nil
			}
		case <-ctx.Done():
			return store.Event{}, ctx.Err()
		}
	}
	return store.Event{}, io.EOF
}

// isNews is false for what the watch has told already, and for an earlier ticket of the same id.
func (w *TicketWatch) isNews(e store.Event) bool {
	if w.last == nil {
		return e.Cursor > w.began
	}
	return e.Ticket.Revision > w.last.Revision && e.Ticket.QueuedAt.Equal(w.last.QueuedAt)
}

// Close ends the watch.
func (w *TicketWatch) Close() {
	w.feed.mu.Lock()
	defer w.feed.mu.Unlock()
	w.feed.end(w, io.EOF)
}
