package actors

import (
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// What crosses the API is copied, so that a caller cannot change what the engine holds.

func copyEvent(e store.Event) domain.Event {
	if e.Match != nil {
		return domain.Event{Cursor: e.Cursor, At: e.At, Match: new(e.Match.Clone()), Updated: e.Updated}
	}
	event := domain.Event{Cursor: e.Cursor, At: e.At, Ticket: new(e.Ticket.Clone())}
	if e.Ticket.Shared() {
		for _, request := range e.Ticket.Requests()[1:] {
			event.OtherQueues = append(event.OtherQueues, request.Clone())
		}
	}
	return event
}
