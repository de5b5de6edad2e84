package actors

import (
	"cmp"
	"context"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/storage"
	"github.com/muster/muster/domain"
)

// An earlyWatch is on a region that has had no ticket. Starting the region would use up
// one of its queue's names, perhaps for a typo, so it waits for a ticket in the journal.
type earlyWatch struct {
	key    storage.Key
	events Subscription
	open   func(context.Context) (call.Watch, error)

	begun, heard bool
	watch        call.Watch // nil until the region runs
	ended        error
}

// Next gives an empty snapshot, and later the region's own as arrivals.
func (w *earlyWatch) Next(ctx context.Context) (change domain.NeighbourhoodChange, err error) {
	if !w.begun {
		w.begun = true
		return domain.NeighbourhoodChange{Type: domain.ChangeSnapshot, Tickets: []domain.Neighbour{}}, nil
	} else if w.ended != nil {
		return change, w.ended
	}
	for !w.heard {
		event, err := w.events.Next(ctx)
		if err != nil {
			return change, err
		}
		w.heard = event.Ticket != nil && storage.KeyOf(event.Ticket.Queue, event.Ticket.Region) == w.key
	}
	if w.watch == nil {
		w.watch, err = w.open(ctx)
	}
	for err == nil && len(change.Tickets) == 0 {
		if change, err = w.watch.Next(ctx); change.Type == domain.ChangeSnapshot {
			change.Type = domain.ChangeArrival
		}
	}
	return change, err
}

func (w *earlyWatch) End(cause error) {
	if w.ended = cmp.Or(w.ended, cause); w.watch != nil {
		w.watch.End(cause)
	}
}
