package region

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Abort ends a match that has no result, unrated. Those at fault get a cooldown.
type Abort struct {
	call.Returns[*domain.Match]
	alone
	Match   string   `json:"match"`
	AtFault []string `json:"at_fault,omitempty"`
	// Requeue lets the blameless search again, with their waits kept.
	Requeue bool `json:"requeue,omitempty"`
}

func init() { call.Register[*Abort]("abort") }

func (m *Abort) want(_ *Core, w *Wants) {
	w.matches = append(w.matches, m.Match)
	w.seated = true
}

func (m *Abort) step(c *Core) (call.Reply, error) {
	was := c.known.matches[m.Match]
	if was == nil {
		return nil, errMissed
	} else if err := checkPlayed(&was.Match, "at_fault", m.AtFault); err != nil {
		return nil, err
	}
	m = &Abort{Match: m.Match, AtFault: slices.Compact(slices.Sorted(slices.Values(m.AtFault))), Requeue: m.Requeue}
	repeated := func() bool {
		return len(m.AtFault) == 0 || was.Reason == domain.ReasonDodged && slices.Equal(was.AtFault, m.AtFault)
	}
	offences := c.offences(m.AtFault, was.ID, domain.ReasonDodged)
	switch f := c.forming[m.Match]; {
	case f != nil:
		c.staged.Offences = append(c.staged.Offences, offences...)
		f.blamed.atFault = m.AtFault
		c.abort(f, domain.ReasonDodged, m.blame)
		return &f.record.Match, nil
	case was.State == domain.MatchAborted && repeated():
		return &was.Match, nil
	case was.State != domain.MatchReady:
		return nil, domain.ErrWrongState.Errorf("match %q is %s already", was.ID, was.State)
	}
	for _, id := range ticketsOf(&was.Match) {
		if t := c.known.tickets[id]; t != nil {
			c.advance(t.EndedAt) // this clock may be behind that of the owner who matched it
		}
	}
	next := *was
	next.State = domain.MatchAborted
	next.Reason = domain.ReasonDodged
	next.EndedAt = c.now
	next.AtFault = m.AtFault
	next.Backfill = nil
	decided := roster.Decided{Updates: []store.Change{next.After(was)}, Offences: offences}
	p := &roster.Abort{WhileReady: roster.WhileReady{Match: was.ID, Decided: decided}}
	for _, id := range ticketsOf(&was.Match) {
		if t := c.known.tickets[id]; t != nil && t.MatchID == was.ID {
			p.Tickets = append(p.Tickets, m.abortedTicket(c, t, &was.Match))
		}
	}
	c.propose(p, func(c *Core, _ roster.Proposal, v roster.Verdict) (call.Reply, error) {
		c.forget(was.ID)
		if v.Err != nil {
			return nil, v.Err
		}
		c.recent.aborted(&next)
		for _, t := range v.Tickets {
			c.announce(t)
			c.receive(t, t.Seq)
		}
		return &next.Match, nil
	})
	return nil, nil
}

// checkPlayed refuses an id that is of nobody who is, or was, in a match.
func checkPlayed(m *domain.Match, field string, ids []string) error {
	for i, id := range ids {
		is := func(s domain.Seat) bool { return s.ID == id }
		inTeam := func(t domain.Team) bool { return slices.ContainsFunc(t.Players, is) || slices.ContainsFunc(t.Left, is) }
		if !slices.ContainsFunc(m.Teams, inTeam) {
			return domain.ErrInvalid.Errorf("%q is not in this match", id).In(fmt.Sprintf("%s[%d]", field, i))
		}
	}
	return nil
}

// blame is for a match that was still forming, whose tickets need no successors.
func (m *Abort) blame(t *ticket) string {
	if guilty := t.playersBut(func(id string) bool { return !slices.Contains(m.AtFault, id) }); len(guilty) > 0 {
		return fmt.Sprintf("Its match was aborted because of %s.", strings.Join(guilty, ", "))
	} else if !m.Requeue {
		return "Its match was aborted."
	}
	return ""
}

func (m *Abort) abortedTicket(c *Core, t *store.Ticket, match *domain.Match) roster.Aborted {
	a := roster.Aborted{Was: t, Told: *t}
	a.Told.LastAbort = &domain.Abort{MatchID: match.ID, Reason: domain.ReasonDodged, At: c.now}
	a.Told.Connection, a.Told.PlayerConnections = nil, nil // they lead nowhere now
	blameless := 0
	for _, seat := range match.Seats {
		if seat.Ticket == t.ID && !slices.Contains(m.AtFault, seat.ID) {
			blameless++
		}
	}
	fitted, misfit := c.refit(t)
	hasQueue := misfit == "" || len(t.Others) > 0
	if m.Requeue && blameless == len(t.Players) && hasQueue {
		a.Successor = c.successor(fitted, a.Told.LastAbort)
	}
	return a
}

// successor returns a ticket with a matched one's wait, and its place in line unless the region has been loaded since.
func (c *Core) successor(t *store.Ticket, why *domain.Abort) *store.Ticket {
	next := &store.Ticket{
		Ticket: domain.Ticket{
			TicketRequest: t.TicketRequest, State: domain.TicketSearching, QueuedAt: t.QueuedAt, Estimate: t.Estimate,
			LastAbort: why, FirstTicketID: cmp.Or(t.FirstTicketID, t.ID), LeftQueues: t.LeftQueues,
		},
		Standings: t.Standings, Others: t.Others, Seq: t.Seq, Epoch: c.fence.Epoch,
		Played: t.Played + c.now.Sub(t.EndedAt),
	}
	next.ID = c.setup.NewID('t')
	if t.Epoch != c.fence.Epoch {
		next.Seq = c.nextSeq()
	}
	next.After(nil)
	return next
}
