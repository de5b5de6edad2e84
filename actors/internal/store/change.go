package store

import (
	"time"

	"github.com/muster/muster/domain"
)

// A Change has either a ticket or a match. [Ticket.After] and [Match.After] make one.
type Change struct {
	Ticket *Ticket
	Match  *Match
	// Was is the match that Match replaces, if any. An [Event] has none.
	Was *Match
	// New is set if no record may have this id yet. Otherwise the stored one must be of the revision before.
	New bool
	// Quiet keeps it out of the journal.
	Quiet bool
	// Updated marks the event of a match that has changed within its state.
	Updated bool
}

// ID is that of the change's ticket or match.
func (c Change) ID() string {
	if c.Match != nil {
		return c.Match.ID
	}
	return c.Ticket.ID
}

// Stale is the error for a change that does not follow the stored record.
func (c Change) Stale() error {
	if c.Match != nil {
		return &StaleError{Match: c.Match.ID}
	}
	return &StaleError{Ticket: c.Ticket.ID}
}

// Absent is the revision of a record that is not there.
const Absent = -1

// Revisions returns the revision that must be stored for the change to be made, and the one that it leaves.
func (c Change) Revisions() (from, to int) {
	if c.Match != nil {
		to = c.Match.Revision
	} else {
		to = c.Ticket.Revision
	}
	if c.New {
		return Absent, to
	}
	return to - 1, to
}

// Holder is the match that a ticket is kept for, if there is one.
func (t *Ticket) Holder() string {
	if t.State == domain.TicketMatched {
		return t.MatchID
	}
	return ""
}

// An Event is a change in the journal.
type Event struct {
	Cursor uint64
	At     time.Time
	Change
}

// A Stamp places a ticket or a match among its own earlier states.
//
// Most of such a record is its body, which seldom changes: a ticket's request and
// standings, or a match's teams. A database writes each edition of it once.
type Stamp struct {
	// Revision counts the record's changes.
	Revision int `json:"revision,omitempty"`
	// Edition is the revision that last changed its body. At 0 the body is not kept apart.
	Edition int `json:"edition,omitempty"`
}

func (s Stamp) next(sameBody bool) Stamp {
	s.Revision++
	if !sameBody || s.Edition == 0 {
		s.Edition = s.Revision
	}
	return s
}

// After stamps t as the state that follows was, which is nil for a new ticket. Nothing may change t afterwards.
// A request that differs in any way must have a slice of players of its own.
func (t *Ticket) After(was *Ticket) Change {
	if was == nil {
		t.Stamp = Stamp{}.next(false)
		return Change{Ticket: t, New: true}
	}
	samePlayers := same(t.Players, was.Players) && same(t.Standings, was.Standings)
	t.Stamp = was.next(samePlayers && same(t.Others, was.Others) && t.QueuedAt.Equal(was.QueuedAt))
	return Change{Ticket: t}
}

// After stamps m as the state that follows was, which is nil for a new match. Nothing may change m afterwards.
func (m *Match) After(was *Match) Change {
	if m.State == domain.MatchReady && (was == nil || was.State != domain.MatchReady) {
		m.Counted = true
	}
	if was == nil {
		m.Stamp = Stamp{}.next(false)
		return Change{Match: m, New: true}
	}
	m.Stamp = was.next(m.MatchedAt.Equal(was.MatchedAt) && same(m.Teams, was.Teams))
	return Change{Match: m, Was: was}
}

// same reports whether two slices are one. That is enough, since nobody changes a record's slice in place.
func same[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// A StaleError is an [ErrConflict] over one ticket or match, whose id it has.
type StaleError struct{ Ticket, Match string }

func (e *StaleError) Error() string { return e.Ticket + e.Match + " changed since it was read" }
func (e *StaleError) Unwrap() error { return ErrConflict }
