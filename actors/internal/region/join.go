package region

import (
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// Joiners go through a ready check and placement as a new match does. Until they
// are seated, their match's record says nothing of them, and their tickets say it all.

// restAfterRefusal is how long an offer waits once its server had no room, so that its joiners can find another match.
const restAfterRefusal = 5 * time.Second

func newJoin(id string, r *running) *forming {
	r.join = &forming{id: id, into: r, record: &store.Match{Match: domain.Match{ID: r.record.ID, Site: r.record.Site}}}
	return r.join
}

// beginJoin holds a line-up's tickets, and asks their players only once the match is known to be running still.
func (c *Core) beginJoin(r *running, lineup search.Lineup) {
	f := newJoin(c.setup.NewID('j'), r)
	c.enlist(f, lineup)
	settle := func(c *Core, _ roster.Proposal, v roster.Verdict) (call.Reply, error) {
		if v.Err == nil {
			c.askAll(f)
			return nil, nil
		}
		for _, t := range f.tickets {
			c.enqueue(t)
		}
		delete(c.running, r.record.ID)
		return nil, nil
	}
	c.propose(&roster.WhileReady{Match: r.record.ID}, settle)
}

// joined returns a running match as it is with its joiners seated.
func (c *Core) joined(f *forming) (*store.Match, map[string]*store.Ticket) {
	s := c.reseat(f.into.record, map[string]*store.Ticket{})
	maps.Copy(s.tickets, f.into.tickets)
	for _, t := range f.tickets {
		s.tickets[t.record.ID] = t.record
		s.add(c, t.record, t.seats, c.now)
	}
	m := s.done(c)
	m.Backfill = offerAfter(&m.Match, len(f.joining()))
	return m, s.tickets
}

// seatJoiners ends a join. If a result got there first, its tickets search again.
func (c *Core) seatJoiners(f *forming, server domain.Server) {
	r := f.into
	before := make([]*store.Ticket, len(f.tickets))
	for i, t := range f.tickets {
		before[i] = t.record
	}
	m, tickets := c.joined(f)
	if len(server.Connection) == 0 {
		server.Connection = m.Connection
	}
	c.reviseMatch(f, domain.MatchReady, func(*store.Match) {})
	change := m.After(r.record)
	decided := c.staged.Updates
	change.Updated = true
	c.staged.Updates = []store.Change{change}
	c.seatAll(f.tickets, &m.Match, server)
	p := &roster.WhileReady{Match: m.ID, Decided: roster.Decided{Updates: c.staged.Updates}}
	c.staged.Updates = decided
	r.record = m
	r.tickets = tickets
	if m.Backfill == nil {
		delete(c.running, m.ID)
	}
	c.propose(p, func(c *Core, _ roster.Proposal, v roster.Verdict) (call.Reply, error) {
		if v.Err == nil {
			c.ready.Joined += len(f.joining())
			if c.ticked != nil {
				c.ticked.Updated = append(c.ticked.Updated, &m.Match)
			}
			return nil, nil
		}
		delete(c.running, m.ID)
		for i, t := range f.tickets {
			t.record = before[i]
			c.keep(t)
			c.sendBack(t, m.ID, domain.ReasonOfferEnded)
		}
		return nil, errMissed
	})
}

// resumeJoins goes on with those of a loaded region.
// Tickets whose match no longer offers their seats are left as they are.
func (c *Core) resumeJoins(tickets []*ticket) (joins []*forming) {
	for _, t := range tickets {
		join := t.record.Join
		r := c.running[t.record.MatchID]
		if join == nil || r == nil {
			continue
		}
		if r.join == nil {
			f := newJoin(join.ID, r)
			f.record.State = domain.MatchState(t.record.State)
			f.record.AcceptBy = t.record.AcceptBy
			f.record.PlaceBy = join.PlaceBy
			joins = append(joins, f)
		}
		r.join.add(t)
		t.seats = join.Seats
	}
	return joins
}

func (f *forming) joining() (players []string) {
	for _, t := range f.tickets {
		players = slices.Concat(players, t.playersBut(func(string) bool { return false }))
	}
	return players
}
