package roster

import (
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Admit proposes a new ticket, which is stamped as one. Its id must be free, and its players too.
type Admit struct {
	Ticket *store.Ticket
	// Unnamed is nil if the sender chose the id.
	Unnamed *Unnamed
}

func (a Admit) want(w *wants, c *Change) {
	w.tickets = append(w.tickets, a.Ticket.ID)
	w.entrants(a.Ticket, c)
	a.Unnamed.want(w, c)
}

func (a Admit) judge(l *ledger, c *Change) Verdict {
	t := a.Ticket
	if earlier := l.earlier(t.ID, a.Unnamed, c.At); earlier != nil {
		return Verdict{Earlier: earlier}
	} else if err := l.refusal(t, t.QueuedAt, c); err != nil {
		return Verdict{Err: err}
	}
	t = l.enrol(t, t.QueuedAt, c)
	l.tickets[t.ID] = t
	l.batch.Changes = append(l.batch.Changes, store.Change{Ticket: t, New: true})
	return Verdict{Tickets: []*store.Ticket{t}}
}

// Refuse is a region's own refusal of a new ticket. A repeat adds nothing, so it is still answered.
type Refuse struct {
	Ticket  string
	Unnamed *Unnamed
	Err     *domain.Error
}

func (r Refuse) want(w *wants, c *Change) {
	w.tickets = append(w.tickets, r.Ticket)
	r.Unnamed.want(w, c)
}

func (r Refuse) judge(l *ledger, c *Change) Verdict {
	if earlier := l.earlier(r.Ticket, r.Unnamed, c.At); earlier != nil {
		return Verdict{Earlier: earlier}
	}
	return Verdict{Err: r.Err}
}

// refusal says why one of the players who are not on a ticket yet may not be, in any of its queues.
func (l *ledger) refusal(t *store.Ticket, now time.Time, c *Change) *domain.Error {
	for seen := range t.InEach() {
		err := l.refusalIn(seen, now, c.rulesFor(seen))
		if err != nil && err.Ticket != "" { // which is so in any queue
			return err
		} else if err != nil {
			return t.RefusedBy(seen.Queue, err)
		}
	}
	return nil
}

func (l *ledger) refusalIn(t *store.Ticket, now time.Time, q *domain.Queue) *domain.Error {
	for i := range t.Players {
		p := l.players[t.Players[i].ID].Player
		if p == nil || p.Ticket == t.ID {
			continue
		}
		until := p.BarredUntil(t.Queue)
		if p.Ticket == "" && now.Before(until) {
			err := domain.ErrPenalised.Errorf("player %q has a cooldown, and may queue again at %s",
				p.ID, until.Format(time.RFC3339))
			err.Player, err.Until = p.ID, until
			return err
		}
		if err := l.busy(p, q); err != nil {
			return err
		}
	}
	return nil
}

// playsIn counts a given match from its placement on, since no ticket holds its players until it is ready.
func playsIn(m *store.Match, player string) bool {
	if m == nil {
		return false
	}
	underWay := m.State == domain.MatchReady || m.Given && m.State == domain.MatchPlacing
	return underWay && slices.Contains(slices.Concat(m.PlayerIDs()...), player)
}

// enrol claims a ticket's players. It returns the ticket, or a copy with what their records add to their standings.
func (l *ledger) enrol(proposed *store.Ticket, now time.Time, c *Change) *store.Ticket {
	return proposed.Map(func(seen *store.Ticket) *store.Ticket { return l.enrolIn(seen, now, c.rulesFor(seen)) })
}

func (l *ledger) enrolIn(proposed *store.Ticket, now time.Time, q *domain.Queue) *store.Ticket {
	t := proposed
	for i := range t.Players {
		p := l.revise(t.Players[i].ID, now)
		standing := t.Standing(i)
		p.Ticket = t.ID
		p.Queued = p.Queued || !standing.Rated && q.Rating != domain.RatingNone
		standing.Protection = p.Protection
		standing.Past = p.In(t.Queue).Past
		if standing == t.Standing(i) {
			continue
		}
		if t == proposed {
			t = new(*proposed)
			t.Standings = make([]store.Standing, len(t.Players))
			copy(t.Standings, proposed.Standings)
		}
		t.Standings[i] = standing
	}
	return t
}
