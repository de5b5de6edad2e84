package simulator

import (
	"context"
	"fmt"
	"hash"
	"hash/fnv"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// An Invariant is something that holds whatever goes wrong.
type Invariant string

const (
	kept        Invariant = "nothing acknowledged is lost"
	oneMatch    Invariant = "nobody is in two matches"
	countsOnce  Invariant = "no result counts twice"
	noGap       Invariant = "events have no gap"
	drains      Invariant = "the queue drains"
	oneSeat     Invariant = "no seat is given twice"
	keepsWait   Invariant = "a ticket keeps its wait"
	ratedRight  Invariant = "ratings are right"
	cooledDown  Invariant = "a cooldown holds"
	lawful      Invariant = "a match keeps the rules"
	repeatable  Invariant = "a request is safe to repeat"
	inStep      Invariant = "an owner agrees with the store"
	neverPanics Invariant = "nothing panics"
)

// A Violation ends a run.
type Violation struct {
	Invariant Invariant
	Detail    string
}

func (v *Violation) Error() string { return fmt.Sprintf("%q is broken: %s", v.Invariant, v.Detail) }

func (i Invariant) require(holds bool, format string, args ...any) {
	if !holds {
		panic(&Violation{i, fmt.Sprintf(format, args...)})
	}
}

// A model is what must be true, worked out from the journal and from what was
// asked for. It keeps facts of its own, and no record that real code could alter.
type model struct {
	store *store.Memory
	// steady means that no clock is ever off, and placed that matches need a server.
	steady, placed bool
	// landed is the batch that the present step has stored, if any.
	landed       *store.Batch
	epochs       map[store.Key]int64
	rulesSettled time.Time // when every node has the latest rules, or zero if they never changed

	now     time.Time
	cursor  uint64
	tickets map[string]*ticket
	live    []*ticket
	holder  map[string]*ticket // each player's live one
	lines   map[string]*ticket // the latest of each line of successors, by its first
	matches map[string]*match
	open    []*match           // not finished or aborted
	matched map[string]*ticket // each player's latest that was
	repeats map[string]repeat  // by the id that it came with
	excused map[excusal]time.Time
	accounts

	seen   map[string]int
	digest hash.Hash64
}

func newModel(s *store.Memory, steady, placed bool) *model {
	return &model{
		store:   s,
		steady:  steady,
		placed:  placed,
		epochs:  map[store.Key]int64{},
		tickets: map[string]*ticket{},
		holder:  map[string]*ticket{},
		lines:   map[string]*ticket{},
		matches: map[string]*match{},
		matched: map[string]*ticket{}, repeats: map[string]repeat{}, excused: map[excusal]time.Time{},
		accounts: newAccounts(), seen: map[string]int{}, digest: fnv.New64a(),
	}
}

// row reads one record behind the faults' back. The memory store's reads never fail.
func row[R any](read func(context.Context, ...string) ([]*R, error), id string) *R {
	rows, _ := read(context.Background(), id)
	return rows[0]
}

// follow takes in a step's events, checks all that they may have changed, and returns them.
func (m *model) follow(now time.Time) []store.Event {
	events, err := m.store.Events(context.Background(), m.cursor)
	if err != nil {
		noGap.require(false, "%v", err)
	} else if len(events) == 0 && m.landed == nil {
		return nil
	}
	noGap.require(m.landed != nil, "there are events with no commit")
	m.now = now
	unread := events
	for _, c := range m.landed.Changes {
		if c.Quiet {
			m.followQuiet(c)
			continue
		}
		noGap.require(len(unread) > 0 && unread[0].ID() == c.ID(), "a change to %s has no event", c.ID())
		e := unread[0]
		unread = unread[1:]
		m.cursor++
		noGap.require(e.Cursor == m.cursor, "cursor %d follows %d", e.Cursor, m.cursor-1)
		if e.Ticket != nil {
			m.followTicket(e.Ticket)
		} else {
			m.followMatch(e.Match, e.Updated)
		}
		_, _ = fmt.Fprintln(m.digest, e.ID(), e.At.UnixNano()) // a hash takes every write
	}
	noGap.require(len(unread) == 0, "there are events with no change")
	m.followPlayers(m.landed)
	m.checkRows(m.landed)
	m.checkSeating()
	m.landed = nil
	return events
}

// checkRows holds the records that a batch wrote to what the events have said.
func (m *model) checkRows(b *store.Batch) {
	for _, c := range b.Changes {
		if c.Ticket != nil {
			m.checkTicketRow(c.Ticket.ID)
		} else {
			m.checkMatchRow(c.Match.ID)
			for _, s := range c.Match.Everyone() {
				m.checkRatingRow(s.ID)
			}
		}
	}
	for _, p := range b.Players {
		m.checkPlayerRow(p.ID)
	}
	for _, r := range b.Ratings {
		m.checkRatingRow(r.Player)
	}
}

// checkAllRows does that for all records that there ever were.
func (m *model) checkAllRows() {
	for _, id := range sortedKeys(m.tickets) {
		m.checkTicketRow(id)
	}
	for _, id := range sortedKeys(m.matches) {
		m.checkMatchRow(id)
	}
	for _, id := range sortedKeys(m.ratings) {
		m.checkRatingRow(id)
	}
}

// checkGauges holds a core to the store, if it is the latest owner of its region.
func (m *model) checkGauges(fence store.Fence, g region.Gauges) {
	if m.epochs[fence.Key] != fence.Epoch {
		return
	}
	live, searching := 0, 0
	copies := g.Shared // of searching tickets in several queues, which may be out of date
	for _, t := range m.live {
		if t.key != fence.Key || t.queues != nil && t.state == domain.TicketSearching {
			continue
		}
		live++
		if t.queues != nil {
			copies--
		} else if t.state == domain.TicketSearching {
			searching++
		}
	}
	inStep.require(g.Live >= live && g.Live <= live+copies && g.Tickets == searching+copies,
		"%v has %d tickets of which %d search, with %d copies, and the store has %d and %d",
		fence.Key, g.Live, g.Tickets, copies, live, searching)
}

// checkPaired makes sure that the queue drains by matching, and not only by timeouts.
func (m *model) checkPaired(now time.Time) {
	for i, t := range m.live {
		key := store.KeyOf(duel, t.key.Region)
		duellist := func(t *ticket) bool { return t.isIn(key) && t.waiting(now) }
		drains.require(!duellist(t) || !slices.ContainsFunc(m.live[:i], duellist),
			"%s is still waiting beside another duellist", t.id)
	}
}

// unfinished names something that has not ended, or is empty.
func (m *model) unfinished() string {
	switch {
	case len(m.live) > 0:
		return fmt.Sprintf("%s is %s", m.live[0].id, m.live[0].state)
	case len(m.open) > 0:
		return fmt.Sprintf("%s is %s", m.open[0].id, m.open[0].state)
	}
	return ""
}

// rulesMoved reports whether any node's rules may have changed since a time.
func (m *model) rulesMoved(since time.Time) bool { return m.rulesSettled.After(since) }

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }
