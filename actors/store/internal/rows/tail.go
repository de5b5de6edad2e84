package rows

import (
	"slices"
	"sync"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

const (
	// tailEvents is how many events a tail keeps, and tailPage how many one read of it returns.
	tailEvents = 1 << 14
	tailPage   = 1024
)

// A tail has the last events that this process committed, so that a reader who keeps up costs no query and no decoding.
type tail struct {
	mu     sync.Mutex
	events []store.Event // in order, with gaps where another process wrote
	read   bool          // since it was last emptied
}

// add takes the events of a commit that ended at a cursor.
func (t *tail) add(b *store.Batch, last uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.read {
		return
	}
	var events []store.Event
	at := time.UnixMicro(Micros(b.At)).UTC()
	for _, c := range b.Changes {
		if !c.Quiet {
			change := store.Change{Ticket: c.Ticket, Match: c.Match, Updated: c.Updated}
			events = append(events, store.Event{At: at, Change: change})
		}
	}
	for i := range events {
		events[i].Cursor = last - uint64(len(events)-1-i)
	}
	i, _ := t.find(last) // two commits can return in either order
	t.events = slices.Insert(t.events, i, events...)
	if len(t.events) > tailEvents {
		t.events = slices.Clone(t.events[len(t.events)-tailEvents/2:])
	}
}

func (t *tail) find(cursor uint64) (int, bool) {
	compare := func(e store.Event, cursor uint64) int { return int(int64(e.Cursor - cursor)) }
	return slices.BinarySearchFunc(t.events, cursor, compare)
}

// after returns the events that it has straight after a cursor.
func (t *tail) after(cursor uint64) []store.Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.read = true
	first, _ := t.find(cursor + 1)
	n := 0
	for n < tailPage && first+n < len(t.events) && t.events[first+n].Cursor == cursor+1+uint64(n) {
		n++
	}
	return slices.Clone(t.events[first : first+n])
}

func (t *tail) empty() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.events = nil
	t.read = false
}
