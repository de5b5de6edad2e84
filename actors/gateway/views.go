package gateway

import (
	"encoding/json"

	"github.com/muster/muster/domain"
)

// Every ticket and match passes through this file on its way out, to get the view of its caller's audience.

// A ticketView is a ticket as one caller sees it.
type ticketView struct {
	domain.Ticket
	PlayerConnection json.RawMessage   `json:"player_connection,omitempty" doc:"For a caller with a token, their own of player_connections, in its place."`
	Tokens           map[string]string `json:"tokens,omitempty" doc:"By player id. Only callers with the API key see them, and not in streams."`
}

// showTicket is viewTicket with the tokens, for the API key.
func (r *request) showTicket(t domain.Ticket) ticketView {
	view := r.viewTicket(t)
	if r.full {
		view.Tokens = r.engine.Tokens(t)
	}
	return view
}

func (r *request) viewTicket(t domain.Ticket) ticketView {
	switch {
	case r.player != "":
		t = r.engine.TicketFor(t, r.player)
		own := t.PlayerConnections[r.player]
		t.PlayerConnections = nil
		return ticketView{Ticket: t, PlayerConnection: own}
	case r.full:
		t.AvoidTags = nil // no part of the API, so that an answer's request can be sent again
		return ticketView{Ticket: t}
	case !r.audience.SeesAvoids():
		t.TicketRequest = r.engine.WithoutAvoids(t.TicketRequest)
	}
	return ticketView{Ticket: r.audience.Ticket(t)}
}

// An otherQueue is a ticket's request as one of its queues took it.
type otherQueue struct{ domain.TicketRequest }

// viewOtherQueues shows a player nothing, since each queue has its own rules for what they may see.
func (r *request) viewOtherQueues(requests []domain.TicketRequest) (views []otherQueue) {
	if r.player != "" {
		return nil
	}
	for _, request := range requests {
		views = append(views, otherQueue{r.viewTicket(domain.Ticket{TicketRequest: request}).TicketRequest})
	}
	return views
}

// A matchView is a match as one caller sees it.
type matchView struct {
	domain.Match
	ServerToken string `json:"server_token,omitempty" doc:"For its game server. Only that and the API key see it, and not in events."`
}

// showMatch is viewMatch with the server's token, for the API key and that server.
func (r *request) showMatch(m domain.Match) matchView {
	view := matchView{Match: r.viewMatch(m)}
	if r.full || r.server {
		view.ServerToken = r.engine.ServerToken(m)
	}
	return view
}

func (r *request) viewMatch(m domain.Match) domain.Match {
	if r.full {
		return m
	}
	return r.audience.Match(m)
}

// each returns what view makes of every item. It is never nil, which JSON would write as null.
func each[T, V any](items []T, view func(T) V) []V {
	views := make([]V, len(items))
	for i, item := range items {
		views[i] = view(item)
	}
	return views
}

// listed is never nil either.
func listed[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
