package store

import (
	"slices"

	"github.com/muster/muster/domain"
)

// Reaches reports whether an id comes after the filter's, in its order.
func (f Filter) Reaches(id string) bool {
	if f.Backward && f.After != "" {
		return id < f.After
	}
	return id > f.After
}

// SelectsTicket reports whether a ticket is one that the filter wants, on whichever page.
func (f Filter) SelectsTicket(t *Ticket) bool {
	if f.Live && t.State.Final() {
		return false
	}
	if f.Player != "" && !slices.ContainsFunc(t.Players, func(p domain.Player) bool { return p.ID == f.Player }) {
		return false
	}
	return f.takes(t.Queue, t.Region, string(t.State))
}
