package roster

import (
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Give proposes a match of given teams. Its id must be free, and its players too.
type Give struct {
	ID string
	// Match is stamped as new. It is nil if the region refuses it with Err, which a repeat is spared.
	Match *store.Match
	Err   *domain.Error
}

func (g Give) want(w *wants, c *Change) {
	w.matches = append(w.matches, g.ID)
	if g.Match == nil {
		return
	}
	w.playing = w.playing || c.Queue.RefuseInMatch
	for _, seat := range g.Match.Seats {
		w.players = append(w.players, seat.ID)
	}
}

func (g Give) judge(l *ledger, c *Change) Verdict {
	if earlier := l.matches[g.ID]; earlier != nil {
		return Verdict{EarlierMatch: earlier}
	}
	if g.Match == nil {
		return Verdict{Err: g.Err}
	}
	for _, seat := range g.Match.Seats {
		if err := l.busy(l.players[seat.ID].Player, c.Queue); err != nil {
			return Verdict{Err: err}
		}
	}
	for _, seat := range g.Match.Seats {
		noteGiven(l.revise(seat.ID, c.At), g.ID)
	}
	l.matches[g.ID] = g.Match
	l.batch.Changes = append(l.batch.Changes, store.Change{Match: g.Match, New: true})
	return Verdict{}
}

// busy says what else a player, who may be unknown, is doing that keeps them out of a queue's matches.
func (l *ledger) busy(p *store.Player, q *domain.Queue) (err *domain.Error) {
	switch {
	case p == nil:
	case p.Ticket != "":
		err = domain.ErrPlayerBusy.Errorf("player %q is already queued on ticket %q", p.ID, p.Ticket)
		err.Player, err.Ticket = p.ID, p.Ticket
	case q.RefuseInMatch && playsIn(l.matches[p.Match], p.ID):
		err = domain.ErrPlayerBusy.Errorf("player %q is still in match %q", p.ID, p.Match)
		err.Player, err.Match = p.ID, p.Match
	}
	return err
}
