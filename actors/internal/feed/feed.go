// Package feed follows a store's journal for subscribers. Each reads at its own
// pace from the store, so none can hold the engine up, and none misses an event
// without being told.
package feed

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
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

// patience is how long a reader waits for a store that fails: enough for a restart or a failover.
const patience = 2 * time.Minute

var retries = backoff.Backoff{First: 50 * time.Millisecond, Last: 500 * time.Millisecond}

// After waits for events after a cursor, and returns some. It rides out a passing fault of the store.
func (f *Feed) After(ctx context.Context, cursor uint64) ([]store.Event, error) {
	for failures, sound := 0, time.Now(); ; {
		if f.life.Err() != nil {
			return nil, call.ErrStopped
		}
		changed := f.change()
		pause := f.poll
		switch events, err := f.Ready(ctx, cursor); {
		case len(events) > 0 || errors.Is(err, domain.ErrCursorExpired):
			return events, err
		case err == nil:
			failures = 0
		case failures > 0 && time.Since(sound) > patience:
			return nil, err
		default:
			failures++
			if failures == 1 {
				sound = time.Now()
			}
			pause = retries.Jittered(failures)
		}
		select {
		case <-changed:
		case <-time.After(pause):
		case <-f.life.Done():
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Ready is one try of [Feed.After], which waits for no event. It has a deadline of its own, since
// a reader's context can last for ever, and so would its wait on a silent connection.
func (f *Feed) Ready(ctx context.Context, cursor uint64) ([]store.Event, error) {
	ctx, cancel := context.WithTimeout(ctx, store.Patience)
	defer cancel()
	defer context.AfterFunc(f.life, cancel)()
	return f.store.Events(ctx, cursor)
}
