package actors

import (
	"slices"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// What crosses the API is copied, so that a caller cannot change what the engine holds.

func copyOf[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

func copyRequest(r domain.TicketRequest) domain.TicketRequest {
	r.Data, r.Players = slices.Clone(r.Data), slices.Clone(r.Players)
	for i := range r.Players {
		p := &r.Players[i]
		p.MMR, p.Data = copyOf(p.MMR), slices.Clone(p.Data)
	}
	return r
}

func copyTicket(stored *domain.Ticket) domain.Ticket {
	t := *stored
	t.TicketRequest, t.Estimate = copyRequest(t.TicketRequest), copyOf(t.Estimate)
	t.Accepted, t.Connection = slices.Clone(t.Accepted), slices.Clone(t.Connection)
	return t
}

func copyResult(r domain.Result) domain.Result {
	return domain.Result{Winner: copyOf(r.Winner), Outcome: r.Outcome, Leavers: slices.Clone(r.Leavers)}
}

func copyMatch(stored *domain.Match) domain.Match {
	m := *stored
	m.Teams, m.Connection = slices.Clone(m.Teams), slices.Clone(m.Connection)
	for t := range m.Teams {
		m.Teams[t].Players = slices.Clone(m.Teams[t].Players)
		for i := range m.Teams[t].Players {
			s := &m.Teams[t].Players[i]
			s.Estimate, s.Data, s.TicketData = copyOf(s.Estimate), slices.Clone(s.Data), slices.Clone(s.TicketData)
		}
	}
	if m.Result != nil {
		m.Result = new(copyResult(*m.Result))
	}
	return m
}

func copyEvent(e store.Event) domain.Event {
	if e.Match != nil {
		return domain.Event{Cursor: e.Cursor, At: e.At, Match: new(copyMatch(&e.Match.Match))}
	}
	return domain.Event{Cursor: e.Cursor, At: e.At, Ticket: new(copyTicket(&e.Ticket.Ticket))}
}
