// Package feed follows a store's journal for subscribers. Each reads at its own
// pace from the store, so none can hold the engine up, and none misses an event
// without being told.
package feed

import (
	"context"
	"sync"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
)

// A Feed is one engine's view of the journal.
type Feed struct {
	store store.Store
	// poll is how often to look for events that another node wrote.
	poll time.Duration
	// life ends when the engine closes.
	life context.Context

	mu      sync.Mutex
	changed chan struct{} // nil while nobody waits
	watches map[string][]*TicketWatch
	stop    context.CancelFunc // of the reader that serves the watches
	readers sync.WaitGroup
}

// New returns a feed that lasts as long as life.
func New(life context.Context, records store.Store, poll time.Duration) *Feed {
	return &Feed{store: records, poll: poll, life: life, watches: map[string][]*TicketWatch{}}
}

// Wait waits for the feed's goroutines, once its life has ended.
func (f *Feed) Wait() { f.readers.Wait() }

// Notify says that this process has committed events.
func (f *Feed) Notify() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.changed != nil {
		close(f.changed)
		f.changed = nil
	}
}

func (f *Feed) change() <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.changed == nil {
		f.changed = make(chan struct{})
	}
	return f.changed
}

// After waits for events after a cursor, and returns some.
func (f *Feed) After(ctx context.Context, cursor uint64) ([]store.Event, error) {
	for {
		if f.life.Err() != nil {
			return nil, call.ErrStopped
		}
		changed := f.change()
		if events, err := f.store.Events(ctx, cursor); len(events) > 0 || err != nil {
			return events, err
		}
		select {
		case <-changed:
		case <-time.After(f.poll):
		case <-f.life.Done():
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
