//go:build unix

package main

import (
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/domain"
)

// latest is each ticket and match as the events left it.
func (b *backend) latest() (map[string]domain.Ticket, map[string]domain.Match) {
	tickets, matches := map[string]domain.Ticket{}, map[string]domain.Match{}
	for _, e := range b.events {
		if e.match.ID != "" {
			matches[e.match.ID] = e.match
		} else {
			tickets[e.ticket.ID] = e.ticket
		}
	}
	return tickets, matches
}

// drained reports whether the events tell of every ticket, and leave nothing to do.
func (b *backend) drained() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	tickets, matches := b.latest()
	live := map[string]int{}
	for _, t := range tickets {
		if !t.State.Final() {
			if live[t.Region]++; live[t.Region] > 1 {
				return false
			}
		}
	}
	for _, m := range matches {
		if m.EndedAt.IsZero() {
			return false
		}
	}
	return len(tickets) == b.made && len(b.acknowledged) == b.made
}

// audit holds the store to everything that was acknowledged or announced.
func (b *backend) audit() {
	tickets, matches := b.latest()
	for _, e := range b.events {
		if first := b.acknowledged[e.ticket.ID]; !e.ticket.QueuedAt.Equal(first.QueuedAt) {
			b.Errorf("%+v lost its wait: %s", first, e.Data)
		}
	}
	for id := range b.acknowledged {
		stored, announced := b.ticket(id), tickets[id]
		if stored.State != announced.State || stored.MatchID != announced.MatchID || !stored.QueuedAt.Equal(announced.QueuedAt) {
			b.Errorf("%+v is stored as %+v", announced, stored)
		}
		if stored.State == domain.TicketMatched && matches[stored.MatchID].State != domain.MatchFinished {
			b.Errorf("%+v has no finished match", stored)
		}
	}
	for id, m := range matches {
		if diff := cmp.Diff(m, ask[domain.Match](b.server, 200, "GET /v1/matches/"+id, "")); diff != "" {
			b.Errorf("match %s is not stored as announced: %s", id, diff)
		}
		if m.State == domain.MatchFinished {
			b.auditResult(m, tickets)
		}
	}
	for line := range b.results {
		if m := matches[strings.Split(line, "/")[3]]; m.State != domain.MatchFinished {
			b.Errorf("%s was acknowledged, and left %+v", line, m)
		}
	}
	b.auditSums(tickets, matches)
	if len(b.results) == 0 {
		b.Error("no match was played")
	}
}

// auditResult relies on each player queueing once: a second match or a result counted twice would show in their rating.
func (b *backend) auditResult(m domain.Match, tickets map[string]domain.Ticket) {
	for team, mmr := range []float64{1516, 1484} {
		seat := m.Teams[team].Players[0]
		if t := tickets[seat.Ticket]; t.MatchID != m.ID || string(t.Connection) != `"`+m.ID+`"` {
			b.Errorf("match %s seats %+v", m.ID, t)
		}
		if p := ask[domain.Profile](b.server, 200, "GET /v1/players/"+seat.ID, ""); p.Ratings["duel"] != (domain.Rating{MMR: mmr, Games: 1}) {
			b.Errorf("match %s left %+v", m.ID, p)
		}
	}
}
