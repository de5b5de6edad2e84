package gateway

import (
	"encoding/json"

	"github.com/muster/muster/domain"
)

// This file decides what each caller sees. Every ticket and match passes through it on its way out.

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
	if r.full {
		return ticketView{Ticket: t}
	}
	t.TicketRequest = r.engine.WithoutAvoids(t.TicketRequest)
	own := t.PlayerConnections[r.player]
	if t.PlayerConnections = nil; r.player == "" {
		t.Connection = nil
	}
	return ticketView{Ticket: t, PlayerConnection: own}
}

func (r *request) viewMatch(m domain.Match) domain.Match {
	if !r.full {
		m.Connection = nil
	}
	return m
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
