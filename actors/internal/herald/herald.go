// Package herald takes to a ticket's other queues the news that one of them has changed it. A region hands it
// that and goes on, so two regions never wait for each other. It tries once: a recount mends what is lost.
package herald

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
)

// mostAtOnce is how many tickets one message names, so that reading them holds up no region for long.
const mostAtOnce = 1024

// A Herald is safe for concurrent use.
type Herald struct {
	// Send gives a region a message, and waits for its answer.
	Send func(context.Context, store.Key, *region.Recheck) error

	mu      sync.Mutex
	unsent  map[store.Key][]string
	sending map[store.Key]bool
}

// Note keeps news until it is sent.
func (h *Herald) Note(news map[store.Key][]string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.unsent == nil {
		h.unsent = map[store.Key][]string{}
		h.sending = map[store.Key]bool{}
	}
	for key, tickets := range news {
		h.unsent[key] = append(h.unsent[key], tickets...)
	}
}

// Spread sends what has been noted, in the background. A region that is slow to answer holds up no other.
func (h *Herald) Spread(ctx context.Context, background *sync.WaitGroup) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for key := range h.unsent {
		if !h.sending[key] {
			h.sending[key] = true
			background.Go(func() { _ = h.sendAll(ctx, key) })
		}
	}
}

// Flush sends all of it now, with any news that this causes, in an order that never depends on timing.
func (h *Herald) Flush(ctx context.Context) error {
	for keys := h.waiting(); len(keys) > 0; keys = h.waiting() {
		if err := h.sendAll(ctx, slices.MinFunc(keys, store.CompareKeys)); err != nil {
			return err
		}
	}
	return nil
}

func (h *Herald) waiting() []store.Key {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.unsent) == 0 {
		return nil
	}
	return slices.Collect(maps.Keys(h.unsent))
}

// sendAll returns the last failure. It drops the news that failed, so none piles up for a region that is cut off.
func (h *Herald) sendAll(ctx context.Context, key store.Key) (failure error) {
	for tickets := h.next(key); tickets != nil; tickets = h.next(key) {
		for some := range slices.Chunk(tickets, mostAtOnce) {
			if err := h.Send(ctx, key, &region.Recheck{Tickets: some}); err != nil {
				failure = err
				break
			}
		}
	}
	return failure
}

func (h *Herald) next(key store.Key) []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	tickets := h.unsent[key]
	delete(h.unsent, key)
	if tickets == nil {
		delete(h.sending, key)
	}
	return tickets
}
