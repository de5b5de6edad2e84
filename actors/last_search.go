package actors

import (
	"cmp"
	"context"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// lastSearch is nil if a player has ended no search in the time for which matches are kept.
// Latest is the match that their record names, and may be nil.
func (e *Engine) lastSearch(ctx context.Context, p *store.Player, latest *store.Match) (*domain.LastSearch, error) {
	last := p.LastSearch
	switch {
	case last == nil:
		return searchThatFound(latest, p.ID), nil
	case last.State == domain.TicketMatched:
		matches, err := e.store.Matches(ctx, last.MatchID)
		if err != nil {
			return nil, err
		}
		return searchThatFound(matches[0], p.ID), nil
	case e.now().Sub(last.EndedAt) > e.options.KeepMatches:
		return nil, nil
	}
	return new(*last), nil
}

// searchThatFound describes the search that seated a player in a match, which may be nil.
func searchThatFound(m *store.Match, player string) *domain.LastSearch {
	if m == nil {
		return nil
	}
	for _, seat := range m.Everyone() {
		if seat.ID != player || seat.Ticket == "" {
			continue
		}
		last := &domain.LastSearch{
			TicketID: seat.Ticket, Queue: m.Queue, Region: m.Region, State: domain.TicketMatched, MatchID: m.ID,
			WaitS: seat.WaitS, EndedAt: cmp.Or(seat.JoinedAt, m.ReadyAt, m.MatchedAt),
		}
		if m.State == domain.MatchAborted {
			last.Reason, last.Detail = m.Reason, "Its match was aborted."
		}
		return last
	}
	return nil
}
