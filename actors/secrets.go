package actors

import "github.com/muster/muster/domain"

// WithoutAvoids returns a ticket's request as it may be shown to those who are
// not to know who avoids whom, such as its players. It leaves the original as it is.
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
