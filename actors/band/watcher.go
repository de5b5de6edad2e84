package band

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// backlog is how many tickets' changes a watcher may leave unread.
const backlog = 16384

// A Watcher receives the changes in one neighbourhood. A band never waits for it.
type Watcher struct {
	plane *shards.Plane
	at    shards.Point
	sees  shards.Sight
	wake  chan struct{}

	mu       sync.Mutex
	snapshot *shards.View // until it has been read
	unread   []news
	err      error
	pruning  *atomic.Bool // its tree's
}

// news is a change as a watcher keeps it.
type news struct {
	entry   *search.Entry
	arrived bool
}

// NewWatcher returns a watcher of what [shards.Plane.Near] says that a player sees, which starts from a view.
// Only a plane of sites needs pings.
func NewWatcher(plane *shards.Plane, at shards.Point, pings map[string]float64, snapshot *shards.View) *Watcher {
	w := &Watcher{plane: plane, snapshot: snapshot, wake: make(chan struct{}, 1)}
	w.at, w.sees = plane.Near(at, pings)
	return w
}

// Next waits for the snapshot, and then for each run of arrivals or departures.
func (w *Watcher) Next(ctx context.Context) (domain.NeighbourhoodChange, error) {
	for {
		if next, err := w.take(); next.Type != "" || err != nil {
			return next, err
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
	w.snapshot = nil
	if snapshot == nil && len(run) > 0 {
		if n := slices.IndexFunc(run, func(c news) bool { return c.arrived != run[0].arrived }); n > 0 {
			run, w.unread = run[:n], run[n:]
		} else {
			w.unread = nil
		}
	}
	w.mu.Unlock()

	next := domain.NeighbourhoodChange{Type: domain.ChangeDeparture, Tickets: []domain.Neighbour{}}
	switch {
	case snapshot != nil:
		next.Type = domain.ChangeSnapshot
		for _, e := range snapshot.Within(w.sees.Rect) {
			if w.plane.Sees(&w.sees, e) {
				next.Tickets = append(next.Tickets, neighbour(e))
			}
		}
		return next, nil
	case len(run) == 0:
		return domain.NeighbourhoodChange{}, err
	case run[0].arrived:
		next.Type = domain.ChangeArrival
	}
	for _, c := range run {
		next.Tickets = append(next.Tickets, neighbour(c.entry))
	}
	return next, nil
}

func neighbour(e *search.Entry) domain.Neighbour {
	return domain.Neighbour{
		ID:        e.Ticket.ID,
		MMR:       e.MMR,
		LatencyMS: e.Latency,
		Players:   e.Size(),
		QueuedAt:  e.Ticket.QueuedAt,
	}
}

// End stops the watch. Next returns err once what came before has been read.
func (w *Watcher) End(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.end(err)
}

func (w *Watcher) end(err error) {
	if w.err != nil {
		return
	}
	w.err = err
	if w.pruning != nil {
		w.pruning.Store(true)
	}
	w.signal()
}

// onEnd has a flag set once the watch has ended.
func (w *Watcher) onEnd(pruning *atomic.Bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pruning = pruning
	if w.err != nil {
		pruning.Store(true)
	}
}

func (w *Watcher) ended() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err != nil
}

func (w *Watcher) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// offer keeps some changes that the watcher sees.
func (w *Watcher) offer(seen []news) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.err != nil:
	case len(w.unread)+len(seen) > backlog:
		w.unread = nil
		w.end(domain.ErrFellBehind.Errorf("the watch was dropped with over %d changes unread; start a new one", backlog))
	default:
		w.unread = append(w.unread, seen...)
		w.signal()
	}
}
