// Package tally works out what a batch adds to the hourly sums. Those are stored in
// the batch itself, so they count just what was committed. It reads nothing but the batch.
package tally

import (
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/domain"
)

// Of returns what some changes add. A ticket counts under the given version of the rules, and a match under its own.
func Of(changes []store.Change, rulesVersion int) (parts []sums.Part) {
	t := tally{rulesVersion: rulesVersion, byKey: map[sums.Key]*sums.Sums{}}
	for _, c := range changes {
		if c.Match == nil {
			t.ticket(c)
			continue
		}
		// Taking back what a match counted for is all that an abort, a joiner or a corrected result needs.
		t.match(c.Match, 1)
		if c.Was != nil {
			t.match(c.Was, -1)
		}
	}
	for key, s := range t.byKey {
		if packed := s.Pack(); packed != nil {
			parts = append(parts, sums.Part{Key: key, Sums: packed})
		}
	}
	return parts
}

type tally struct {
	rulesVersion int
	byKey        map[sums.Key]*sums.Sums
}

// at returns the sums of a moment's hour.
func (t *tally) at(moment time.Time, queue, region string, rulesVersion int) *sums.Sums {
	place := store.KeyOf(queue, region)
	key := sums.Key{Hour: sums.HourOf(moment), Queue: place.Queue, Region: place.Region, RulesVersion: rulesVersion}
	s := t.byKey[key]
	if s == nil {
		s = new(sums.Sums)
		t.byKey[key] = s
	}
	return s
}

// ticket relies on this: one that was cancelled or timed out never changes again.
func (t *tally) ticket(c store.Change) {
	ticket := c.Ticket
	count := func(figure sums.Figure, moment time.Time) {
		for _, queue := range ticket.QueueNames() {
			t.at(moment, queue, ticket.Region, t.rulesVersion)[figure]++
		}
	}
	if c.New {
		count(sums.Tickets, createdAt(ticket))
	}
	switch ticket.State {
	case domain.TicketCancelled:
		count(sums.Cancelled, ticket.EndedAt)
	case domain.TicketTimedOut:
		count(sums.TimedOut, ticket.EndedAt)
	}
}

// createdAt is for a new ticket. A successor has the QueuedAt of its forerunner, and is made by an abort.
func createdAt(t *store.Ticket) time.Time {
	if t.LastAbort != nil {
		return t.LastAbort.At
	}
	return t.QueuedAt
}
