package region

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// forming is a match on its way through the ready check and placement.
type forming struct {
	record  *store.Match
	tickets []*ticket
	anchor  uint64             // its sequence number, which orders a tick's matches
	cancel  context.CancelFunc // of its placement, if that is under way
}

// reviseMatch stages a change to a match. One that is ready or aborted is no longer the region's.
func (s *state) reviseMatch(f *forming, state domain.MatchState, change func(*store.Match)) {
	next := *f.record
	next.State, next.AcceptBy, next.PlaceBy = state, time.Time{}, time.Time{}
	change(&next)
	f.record = &next
	s.staged.Updates = append(s.staged.Updates, store.Change{Match: &next})
	if next.Live() {
		s.forming[next.ID] = f
	} else {
		f.stopPlacing()
		delete(s.forming, next.ID)
	}
}

// askAll starts the ready check, or skips it if the queue has none.
func (s *state) askAll(f *forming) {
	if s.rules.ReadyCheck == 0 {
		s.place(f)
		return
	}
	by := s.now.Add(s.rules.ReadyCheck)
	s.reviseMatch(f, domain.MatchAccepting, func(m *store.Match) { m.AcceptBy = by })
	for _, t := range f.tickets {
		s.revise(t, domain.TicketAccepting, func(next *store.Ticket) {
			next.MatchID, next.AcceptBy, next.Accepted = f.record.ID, by, append([]string{}, next.Accepted...)
		})
	}
}

// place starts placement, or skips it if the engine has none.
func (s *state) place(f *forming) {
	if s.Place == nil {
		s.ready(f, nil)
		return
	}
	s.reviseMatch(f, domain.MatchPlacing, func(m *store.Match) { m.PlaceBy = s.now.Add(s.PlacementTimeout) })
	for _, t := range f.tickets {
		s.revise(t, domain.TicketPlacing, func(next *store.Ticket) { next.MatchID = f.record.ID })
	}
	s.startPlacing(f)
}

func (s *state) ready(f *forming, connection json.RawMessage) {
	s.reviseMatch(f, domain.MatchReady, func(m *store.Match) { m.ReadyAt, m.Connection = s.now, connection })
	for _, t := range f.tickets {
		s.revise(t, domain.TicketMatched, func(next *store.Ticket) { next.MatchID, next.Connection = f.record.ID, connection })
	}
}

// abort ends the tickets that blame has a sentence for. The rest search again, with their waits kept.
func (s *state) abort(f *forming, reason domain.Reason, blame func(*ticket) string) {
	s.reviseMatch(f, domain.MatchAborted, func(m *store.Match) { m.Reason, m.EndedAt = reason, s.now })
	s.afterCommit = append(s.afterCommit, s.meter.Aborted.Inc)
	for _, t := range f.tickets {
		if detail := blame(t); detail != "" {
			s.end(t, domain.TicketCancelled, reason, detail)
		} else {
			s.revise(t, domain.TicketSearching, func(next *store.Ticket) { next.MatchID = "" })
			s.enqueue(t)
		}
	}
}

// only blames one ticket.
func only(culprit *ticket, detail string) func(*ticket) string {
	return func(t *ticket) string {
		if t == culprit {
			return detail
		}
		return ""
	}
}

// decline penalises one player of a ticket, or all of them if none is named.
func (s *state) decline(t *ticket, player string) {
	var players []string
	for _, p := range t.record.Players {
		if player == "" || player == p.ID {
			players = append(players, p.ID)
		}
	}
	s.staged.Penalise = append(s.staged.Penalise, players...)
	s.abort(s.forming[t.record.MatchID], domain.ReasonDeclined, only(t, fmt.Sprintf("Declined by %s.", strings.Join(players, ", "))))
}

// silent lists the players who have not accepted.
func (t *ticket) silent() (players []string) {
	for _, p := range t.record.Players {
		if !slices.Contains(t.record.Accepted, p.ID) {
			players = append(players, p.ID)
		}
	}
	return players
}

// lapse ends a ready check whose time is up.
func (s *state) lapse(f *forming) {
	s.abort(f, domain.ReasonNoAnswer, func(t *ticket) string {
		silent := t.silent()
		if s.staged.Penalise = append(s.staged.Penalise, silent...); len(silent) == 0 {
			return ""
		}
		return fmt.Sprintf("No answer to the ready check from %s.", strings.Join(silent, ", "))
	})
}

// expire aborts the matches whose ready check or placement has run out of time.
func (s *state) expire() {
	for _, id := range slices.Sorted(maps.Keys(s.forming)) {
		switch f := s.forming[id]; {
		case f.record.State == domain.MatchAccepting && !s.now.Before(f.record.AcceptBy):
			s.lapse(f)
		case f.record.State == domain.MatchPlacing && !s.now.Before(f.record.PlaceBy):
			s.abort(f, domain.ReasonPlacementFailed, only(nil, ""))
		}
	}
}
