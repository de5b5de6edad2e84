package roster

import (
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// leastProtection is where a fading protection ends.
const leastProtection = 0.1

// A ledger is records as they stand after the batch so far.
type ledger struct {
	players map[string]account
	tickets map[string]*store.Ticket
	matches map[string]*store.Match
	erased  map[string][]string // by match
	batch   store.Batch
}

type account struct {
	*store.Player // nil if there is none
	revised       bool
}

// Settle returns the batch that stores a group, and the verdicts on each change's proposals.
// It alters nothing in its arguments but the records that are lent.
func Settle(r Records, group []*Change) (*store.Batch, [][]Verdict) {
	l := open(r, group)
	verdicts := make([][]Verdict, len(group))
	for i, c := range group {
		l.batch.Fences = append(l.batch.Fences, c.Fence)
		if c.At.After(l.batch.At) {
			l.batch.At = c.At
		}
		if c.Lesson != nil {
			l.batch.Lessons = append(l.batch.Lessons, store.Lesson{Key: c.Fence.Key, Body: c.Lesson})
		}
		l.enter(&c.Decided, c)
		verdicts[i] = make([]Verdict, len(c.Proposals))
		for n, p := range c.Proposals {
			verdicts[i][n] = p.judge(l, c)
		}
	}
	return &l.batch, verdicts
}

func open(r Records, group []*Change) *ledger {
	l := &ledger{
		players: make(map[string]account, len(r.Players)),
		tickets: make(map[string]*store.Ticket, len(r.Tickets)),
		matches: map[string]*store.Match{},
	}
	l.erased = r.Erased
	changes := 0
	for _, c := range group {
		changes += len(c.Updates) + len(c.Proposals)
	}
	l.batch.Changes = make([]store.Change, 0, changes)
	l.batch.Players = make([]*store.Player, 0, len(r.Players))
	for _, p := range r.Players {
		if p != nil {
			l.players[p.ID] = account{Player: p}
		}
	}
	for _, t := range r.Tickets {
		if t != nil {
			l.tickets[t.ID] = t
		}
	}
	for _, m := range r.Matches {
		if m != nil {
			l.matches[m.ID] = m
		}
	}
	return l
}

// revise returns a player's record for changing.
func (l *ledger) revise(id string, now time.Time) *store.Player {
	a := l.players[id]
	if !a.revised {
		a = account{store.Revise(a.Player, id, now), true}
		l.players[id] = a
		l.batch.Players = append(l.batch.Players, a.Player)
	}
	return a.Player
}

// enter adds changes to the batch, with all that follows from them for players.
func (l *ledger) enter(d *Decided, c *Change) {
	l.batch.Changes = append(l.batch.Changes, d.Updates...)
	var ready *store.Match // a match's change comes before those of its tickets
	for _, u := range d.Updates {
		if u.Match != nil {
			ready = u.Match
			l.matches[u.Match.ID] = u.Match
			continue
		}
		if l.tickets[u.Ticket.ID] != nil {
			l.tickets[u.Ticket.ID] = u.Ticket
		}
		if !u.Ticket.State.Final() {
			continue
		}
		for i := range u.Ticket.Players {
			p := l.revise(u.Ticket.Players[i].ID, c.At)
			p.Ticket = ""
			noteEnd(p, u.Ticket, i)
			if u.Ticket.State == domain.TicketMatched {
				seat(p, &u.Ticket.Seats[i], ready, c.Queue)
				for _, id := range l.erased[ready.ID] {
					p.Forget(id)
				}
			}
		}
	}
	for _, o := range d.Offences {
		p := l.revise(o.Player, c.At)
		if o.Excused {
			excuse(p, o.Queue, c.Queue, c.At)
		} else {
			Penalise(p, o, c.Queue, c.At)
		}
	}
}

// seat notes a player's match, and protects them if they are off their role in it.
func seat(p *store.Player, s *domain.TicketSeat, m *store.Match, q *domain.Queue) {
	p.Match = m.ID
	if q.Rematch.Last > 0 || s.Side != "" || q.ChoicesKept() > 0 {
		remember(p, s, m, q)
	}
	if s.Role == "" {
		return
	}
	p.Protection *= q.Protection.Keep
	if p.Protection < leastProtection {
		p.Protection = 0
	}
	switch s.Fit {
	case domain.FitSecondary:
		p.Protection += q.Protection.Secondary
	case domain.FitAutofill:
		p.Protection += q.Protection.Autofill
	}
}

// remember keeps whom a player met, on which side, and what their match chose, as far as the rules ask.
func remember(p *store.Player, s *domain.TicketSeat, m *store.Match, q *domain.Queue) {
	kept := p.In(m.Queue)
	past := store.Past{}
	if kept.Past != nil {
		past = *kept.Past
	}
	if q.Rematch.Last == 0 {
		past.Recent = nil
	} else { // one more than the rules look at, since an abort takes the latest away
		earlier := past.Recent[:min(len(past.Recent), q.Rematch.Last)]
		past.Recent = slices.Concat([]search.PastMatch{met(p.ID, s.Team, m)}, earlier)
	}
	if s.Side != "" {
		past.Sides = past.Sides.With(s.Side)
	}
	choices := slices.Concat([]map[string]string{m.Chosen}, past.Chosen)
	past.Chosen = choices[:min(len(choices), q.ChoicesKept())]
	kept.Past = &past
	p.Keep(kept)
}

// met returns the others in a match, as a player of one team saw them.
func met(player string, team int, m *store.Match) (others search.PastMatch) {
	for otherTeam, other := range m.Seats {
		if otherTeam != team {
			others.Opponents = append(others.Opponents, other.ID)
		} else if other.ID != player {
			others.Allies = append(others.Allies, other.ID)
		}
	}
	return others
}
