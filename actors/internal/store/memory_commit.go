package store

import (
	"context"
	"slices"
	"sync"
)

// largeBatch is the number of changes that is worth a goroutine.
const largeBatch = 128

// Commit need not wait for a large batch to be written: that cannot fail, and
// whoever reads next waits for the lock.
func (m *Memory) Commit(_ context.Context, b *Batch) error {
	m.mu.Lock()
	if err := m.check(b); err != nil {
		m.mu.Unlock()
		return err
	}
	if len(b.Changes) < largeBatch {
		defer m.mu.Unlock()
		m.writeChanges(b)
		m.writeRest(b)
		return nil
	}
	go func(b Batch) {
		defer m.mu.Unlock()
		var writers sync.WaitGroup
		writers.Go(func() { m.writeRest(&b) })
		m.writeChanges(&b)
		writers.Wait()
	}(*b)
	return nil
}

func (m *Memory) check(b *Batch) error {
	for _, f := range b.Fences {
		if o := m.owners[f.Key]; o == nil || o.epoch != f.Epoch {
			return &FencedError{f.Key}
		}
	}
	for i, c := range b.Changes {
		if from, _ := c.Revisions(); from != m.revision(c) && !follows(b.Changes, i) {
			return c.Stale()
		}
	}
	for _, p := range b.Players {
		var version int64
		if stored := m.players.byID[p.ID]; stored != nil {
			version = stored.Version
		}
		if p.Replaces != version {
			return ErrConflict
		}
	}
	nextVersion := 1
	if m.rules != nil {
		nextVersion = m.rules.Version + 1
	}
	if b.Rules != nil && b.Rules.Version != nextVersion {
		return ErrConflict
	}
	return m.pools.check(b.Ratings)
}

// revision is that of the stored record which a change is to.
func (m *Memory) revision(c Change) int {
	if c.Match != nil {
		if stored := m.matches.byID[c.Match.ID]; stored != nil {
			return stored.Revision
		}
	} else if stored := m.tickets.byID[c.Ticket.ID]; stored != nil {
		return stored.Revision
	}
	return Absent
}

// follows reports whether a change comes straight after an earlier one to its record.
func follows(changes []Change, i int) bool {
	from, _ := changes[i].Revisions()
	for j, id := i-1, changes[i].ID(); j >= 0; j-- {
		if c := changes[j]; c.ID() == id && (c.Match == nil) == (changes[i].Match == nil) {
			_, to := c.Revisions()
			return to == from
		}
	}
	return false
}

func (m *Memory) writeChanges(b *Batch) {
	if b.At.After(m.now) {
		m.now = b.At
	}
	for _, c := range b.Changes {
		if c.Match != nil {
			m.writeMatch(c.Match)
		} else {
			m.writeTicket(c.Ticket)
		}
		if c.Quiet {
			continue
		}
		m.latest++
		if m.journaled {
			m.journal = append(m.journal, Event{m.latest, b.At, Change{Ticket: c.Ticket, Match: c.Match, Updated: c.Updated}})
		}
	}
	for _, e := range b.Erasures {
		if e.Pool == "" {
			m.eraseSeats(e.Player)
			m.unforgotten[e.Player] = true
		}
	}
}

func (m *Memory) writeTicket(t *Ticket) {
	if t.State.Final() {
		switch was, holder := m.tickets.byID[t.ID], t.Holder(); {
		case was != nil && was.State.Final():
		case holder != "":
			m.held[holder] = append(m.held[holder], t.ID)
		default:
			m.tickets.end(t.ID, t.EndedAt)
		}
	}
	m.tickets.byID[t.ID] = t
	m.listed.note(t)
}

func (m *Memory) writeMatch(match *Match) {
	if was := m.matches.byID[match.ID]; !match.EndedAt.IsZero() && (was == nil || was.EndedAt.IsZero()) {
		m.matches.end(match.ID, match.EndedAt)
		for _, ticket := range m.held[match.ID] {
			m.tickets.end(ticket, match.EndedAt)
		}
		delete(m.held, match.ID)
	}
	m.matches.byID[match.ID] = match
	if m.erased[match.ID] != nil {
		m.erased[match.ID] = slices.DeleteFunc(m.erased[match.ID], func(id string) bool { return !match.has(id) })
	}
}

func (m *Memory) eraseSeats(player string) {
	for id, match := range m.matches.byID {
		if m.played(player, match) {
			m.erased[id] = append(m.erased[id], player)
		}
	}
}

func (m *Memory) writeRest(b *Batch) {
	for _, p := range b.Players {
		m.players.byID[p.ID] = p
		m.noteIfBarred(p)
		if p.Empty() {
			m.players.drop(p.ID)
		}
	}
	m.pools.write(b)
	m.archive.write(b)
	for _, l := range b.Lessons {
		m.owner(l.Key).lesson = l.Body
	}
	if b.Rules != nil {
		m.rules = b.Rules
	}
}
