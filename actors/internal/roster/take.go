package roster

import (
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Take proposes that one region alone may change some tickets which search several queues. It gets all or none.
// This is what keeps such a ticket out of two matches: the first to be stored changes its revision, and so
// refuses the rest. It has no event, since nothing has happened to the tickets yet.
type Take struct {
	// Tickets are as the region has them.
	Tickets []*store.Ticket
}

func (p Take) want(w *wants, _ *Change) {
	for _, t := range p.Tickets {
		w.tickets = append(w.tickets, t.ID)
	}
}

// judge gives the tickets as they are taken, or with a refusal those that have changed.
func (p Take) judge(l *ledger, _ *Change) (v Verdict) {
	for _, t := range p.Tickets {
		if !t.SameRevision(l.tickets[t.ID]) {
			v.Err = domain.ErrWrongState.Errorf("ticket %q has changed", t.ID)
			v.Tickets = append(v.Tickets, t)
		}
	}
	if v.Err != nil {
		return v
	}
	for _, t := range p.Tickets {
		taken := *t
		taken.Taken = true
		change := taken.After(t)
		change.Quiet = true
		l.batch.Changes = append(l.batch.Changes, change)
		l.tickets[t.ID] = &taken
		v.Tickets = append(v.Tickets, &taken)
	}
	return v
}
