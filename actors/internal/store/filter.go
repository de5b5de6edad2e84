package store

import (
	"strings"
)

// Reaches reports whether an id comes after the filter's, in its order.
func (f Filter) Reaches(id string) bool {
	if f.Backward && f.After != "" {
		return id < f.After
	}
	return id > f.After
}

// Compare orders two ids as the filter's pages do.
func (f Filter) Compare(a, b string) int {
	if f.Backward {
		a, b = b, a
	}
	return strings.Compare(a, b)
}

// SelectsTicket reports whether a ticket is one that the filter wants, on whichever page.
func (f Filter) SelectsTicket(t *Ticket) bool {
	if f.Live && t.State.Final() {
		return false
	}
	if f.Player != "" && !t.HasPlayer(f.Player) {
		return false
	}
	return f.takes(t.Queue, t.Region, string(t.State))
}
