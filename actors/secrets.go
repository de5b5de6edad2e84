package actors

import (
	"slices"

	"github.com/muster/muster/actors/internal/view"
	"github.com/muster/muster/domain"
)

// TicketFor returns a ticket as one of its players may see it, which is what their token gets over HTTP.
// Its MMR, tags and data are there only if all its queues show them. It shares memory with the original.
func (e *Engine) TicketFor(t domain.Ticket, player string) domain.Ticket {
	rules := e.currentRules()
	_, q, _ := rules.Queue(t.Queue) // a queue that has gone is nil, and shows nothing
	var named []*domain.Queue
	for _, name := range slices.Concat(t.Queues, t.LeftQueues) {
		_, other, _ := rules.Queue(name)
		named = append(named, other)
	}
	t.TicketRequest = e.WithoutAvoids(t.TicketRequest)
	return view.Token(t, player, q, named...)
}

// WithoutAvoids returns a ticket's request as it may be shown to those who are
// not to know who avoids whom, such as support staff. It leaves the original as it is.
func (e *Engine) WithoutAvoids(t domain.TicketRequest) domain.TicketRequest {
	if _, q, err := e.currentRules().Queue(t.Queue); err == nil {
		return q.WithoutAvoids(t)
	}
	t = new(domain.Queue).WithoutAvoids(t)
	t.Tags = nil // its queue has gone, and any of them may have been the list
	for i := range t.Players {
		t.Players[i].Tags = nil
	}
	return t
}
