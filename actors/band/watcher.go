package band

import (
	"context"
	"slices"
	"sync"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// backlog is how many tickets' changes a watcher may leave unread.
const backlog = 16384

// A Watcher receives the changes in one neighbourhood. A band never waits for it.
type Watcher struct {
	at   shards.Point
	sees shards.Rect
	wake chan struct{}

	mu       sync.Mutex
	snapshot *shards.View // until it has been read
	unread   []change
	err      error
}

// NewWatcher returns a watcher of a point's cell and its eight neighbours, which starts from a view.
func NewWatcher(plane *shards.Plane, at shards.Point, snapshot *shards.View) *Watcher {
	return &Watcher{at: at, sees: plane.Neighbourhood(at), snapshot: snapshot, wake: make(chan struct{}, 1)}
}

// Next waits for the snapshot, and then for each run of arrivals or departures.
func (w *Watcher) Next(ctx context.Context) (domain.NeighbourhoodChange, error) {
	for {
		if news, err := w.take(); news.Type != "" || err != nil {
			return news, err
		}
		select {
		case <-w.wake:
		case <-ctx.Done():
			return domain.NeighbourhoodChange{}, ctx.Err()
		}
	}
}

func (w *Watcher) take() (domain.NeighbourhoodChange, error) {
	w.mu.Lock()
	snapshot, run, err := w.snapshot, w.unread, w.err
	if w.snapshot = nil; snapshot == nil && len(run) > 0 {
		if n := slices.IndexFunc(run, func(c change) bool { return c.arrived != run[0].arrived }); n > 0 {
			run, w.unread = run[:n], run[n:]
		} else {
			w.unread = nil
		}
	}
	w.mu.Unlock()

	news := domain.NeighbourhoodChange{Type: domain.ChangeDeparture, Tickets: []domain.Neighbour{}}
	switch {
	case snapshot != nil:
		news.Type = domain.ChangeSnapshot
		for _, e := range snapshot.Within(w.sees) {
			news.Tickets = append(news.Tickets, neighbour(e))
		}
		return news, nil
	case len(run) == 0:
		return domain.NeighbourhoodChange{}, err
	case run[0].arrived:
		news.Type = domain.ChangeArrival
	}
	for _, c := range run {
		news.Tickets = append(news.Tickets, neighbour(c.entry))
	}
	return news, nil
}

func neighbour(e *search.Entry) domain.Neighbour {
	return domain.Neighbour{ID: e.Ticket.ID, MMR: e.MMR, LatencyMS: e.Latency, Players: e.Size(), QueuedAt: e.Ticket.QueuedAt}
}

// End stops the watch. Next returns err once what came before has been read.
func (w *Watcher) End(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		w.err = err
		w.signal()
	}
}

func (w *Watcher) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// offer keeps the changes that the watcher sees, and reports whether it has ended.
func (w *Watcher) offer(changes []change) (ended bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, c := range changes {
		if w.err != nil || c.quiet || !w.sees.Holds(shards.PointOf(c.entry)) {
			continue
		}
		if w.unread = append(w.unread, c); len(w.unread) > backlog {
			w.unread, w.err = nil, domain.ErrFellBehind.Errorf("the watch was dropped with over %d changes unread; start a new one", backlog)
		}
		w.signal()
	}
	return w.err != nil
}

// tell offers changes to watchers, and returns those that go on.
func tell(watchers []*Watcher, changes []change) []*Watcher {
	return slices.DeleteFunc(watchers, func(w *Watcher) bool { return w.offer(changes) })
}
