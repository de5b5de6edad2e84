package roster

import (
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// WhileReady proposes changes that hold only if a match is still running, since a result may finish it at any time.
type WhileReady struct {
	Match string
	Decided
}

func (p *WhileReady) want(w *wants, _ *Change) {
	w.matches = append(w.matches, p.Match)
	w.running = append(w.running, p.Match)
	w.decided(&p.Decided)
}

func (p *WhileReady) judge(l *ledger, c *Change) Verdict {
	if m := l.matches[p.Match]; m == nil || m.State != domain.MatchReady {
		return Verdict{Err: domain.ErrWrongState.Errorf("match %q has ended", p.Match)}
	}
	l.enter(&p.Decided, c)
	return Verdict{}
}

// Abort proposes the end of a running match, and successors to its tickets.
type Abort struct {
	WhileReady
	Tickets []Aborted
}

// Aborted is a ticket whose match is being aborted.
type Aborted struct {
	Was *store.Ticket
	// Told is its next state, not yet stamped.
	Told store.Ticket
	// Successor, if there is one, is queued unless one of its players has been erased or has gone on to something else.
	Successor *store.Ticket
}

func (p *Abort) want(w *wants, c *Change) {
	p.WhileReady.want(w, c)
	for _, t := range p.Tickets {
		w.playersOf(t.Was)
	}
}

func (p *Abort) judge(l *ledger, c *Change) Verdict {
	v := p.WhileReady.judge(l, c)
	if v.Err != nil {
		return v
	}
	for _, t := range p.Tickets {
		if l.unseat(t.Was, c) && t.Successor != nil && l.refusal(t.Successor, c.At, c) == nil {
			next := l.enrol(t.Successor, c.At, c)
			l.batch.Changes = append(l.batch.Changes, store.Change{Ticket: next, New: true})
			v.Tickets = append(v.Tickets, next)
			t.Told.NextTicketID = next.ID
		}
		l.batch.Changes = append(l.batch.Changes, t.Told.After(t.Was))
	}
	return v
}

// unseat lets a ticket's players forget a match that they never played,
// and reports whether it was the latest of them all.
func (l *ledger) unseat(t *store.Ticket, c *Change) (all bool) {
	all = true
	for i := range t.Players {
		if p := l.players[t.Players[i].ID].Player; p == nil || p.Match != t.MatchID {
			all = false
			continue
		}
		p := l.revise(t.Players[i].ID, c.At)
		before := t.Standing(i)
		kept := p.In(t.Queue)
		kept.Past = p.PastBefore(t, i)
		p.Protection = before.Protection
		p.Keep(kept)
	}
	return all
}

// Reseat proposes other players for a searching ticket. Next is stamped.
type Reseat struct{ Was, Next *store.Ticket }

func (p Reseat) want(w *wants, c *Change) {
	w.playersOf(p.Was)
	w.entrants(p.Next, c)
}

func (p Reseat) judge(l *ledger, c *Change) Verdict {
	if err := l.refusal(p.Next, c.At, c); err != nil {
		return Verdict{Err: err}
	}
	for i := range p.Was.Players {
		player := l.revise(p.Was.Players[i].ID, c.At)
		player.Ticket = ""
		if !p.Next.HasPlayer(player.ID) {
			noteRemoval(player, p.Was, i, c.At)
		}
	}
	next := l.enrol(p.Next, c.At, c)
	l.batch.Changes = append(l.batch.Changes, store.Change{Ticket: next})
	return Verdict{Tickets: []*store.Ticket{next}}
}
