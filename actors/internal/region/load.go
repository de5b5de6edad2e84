package region

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// load claims the region and takes in its live tickets and matches. Tickets
// keep their waits. Those that the rules no longer allow end with a reason.
func (s *state) load() (err error) {
	ctx, cancel := store.Deadline()
	defer cancel()
	if s.fence, err = s.Store.Claim(ctx, s.key, s.Node); err != nil {
		return err
	}
	live := store.Filter{Key: s.key, Live: true}
	records, err := s.Store.ListTickets(ctx, live)
	if err != nil {
		return err
	}
	matches, err := s.Store.ListMatches(ctx, live)
	if err != nil {
		return err
	}

	slices.SortStableFunc(records, func(a, b *store.Ticket) int { return a.QueuedAt.Compare(b.QueuedAt) })
	if len(records) > 0 {
		s.advance(s.Now())
	}
	reason, misfits := domain.ReasonRulesChanged, map[*ticket]string{}
	if s.source == nil {
		reason = domain.ReasonQueueRemoved
	}
	for _, record := range records {
		s.advance(record.QueuedAt)
		record, misfit := s.refit(record)
		t := s.adopt(record)
		switch searching := record.State == domain.TicketSearching; {
		case searching && misfit == "":
			s.arrive(t)
		case searching:
			s.end(t, domain.TicketCancelled, reason, misfit)
		case misfit != "":
			misfits[t] = misfit
		}
	}
	for _, m := range matches {
		s.resume(m, reason, misfits)
	}
	_, err = s.commit()
	return err
}

// refit returns a ticket in the present rules' spelling, or says why they refuse it.
func (s *state) refit(record *store.Ticket) (_ *store.Ticket, misfit string) {
	if s.source == nil {
		return record, fmt.Sprintf("The queue %s was removed from the rules.", record.Queue)
	}
	request, err := s.normalise(record.TicketRequest)
	if err != nil {
		return record, fmt.Sprintf("The new rules refuse this ticket: %v.", err)
	}
	if reflect.DeepEqual(request, record.TicketRequest) {
		return record, ""
	}
	respelled := *record
	respelled.TicketRequest = request
	return &respelled, ""
}

// resume goes on with a match that was forming. A deadline that passed while
// nobody owned the region starts again, since nobody could have met it.
func (s *state) resume(m *store.Match, reason domain.Reason, misfits map[*ticket]string) {
	f := &forming{record: m}
	for _, team := range m.Teams {
		for _, seat := range team.Players {
			if t := s.tickets[seat.Ticket]; !slices.Contains(f.tickets, t) {
				f.tickets = append(f.tickets, t)
			}
		}
	}
	s.forming[m.ID] = f
	switch {
	case slices.ContainsFunc(f.tickets, func(t *ticket) bool { return misfits[t] != "" }):
		s.abort(f, reason, func(t *ticket) string { return misfits[t] })
	case m.State == domain.MatchAccepting && !s.now.Before(m.AcceptBy):
		s.askAll(f)
	case m.State == domain.MatchPlacing && (s.Place == nil || !s.now.Before(m.PlaceBy)):
		s.place(f)
	case m.State == domain.MatchPlacing:
		s.startPlacing(f)
	}
}
