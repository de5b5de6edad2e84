package roster

import (
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// repeatsFor is how long after a ticket matched a request without an id may still be a repeat of it.
const repeatsFor = 30 * time.Second

// Unnamed describes a request whose sender gave it no id, so that only its body can show it to be a repeat.
type Unnamed struct {
	// Player is its first.
	Player string
	// SameBody reports whether the request is a ticket's, but for the id.
	SameBody func(*store.Ticket) bool
}

func (u *Unnamed) want(w *wants, c *Change) {
	if u == nil {
		return
	}
	if w.unnamed == nil {
		w.unnamed = map[string]time.Time{}
	}
	w.players = append(w.players, u.Player)
	w.unnamed[u.Player] = c.At
}

// mayRepeatMatched reports whether a player has an unnamed request, and may have been matched just before it.
// A match changes the records of its players, so an older record spares the reads. A live ticket
// does not, since the same commit may take them off it.
func (w *wants) mayRepeatMatched(p *store.Player) bool {
	at, asks := w.unnamed[p.ID]
	return asks && at.Sub(p.Seen) <= repeatsFor
}

// repeatable lists the tickets that [ledger.repeatable] may need, given the players and their matches.
func (w *wants) repeatable(r Records) (tickets []string) {
	if len(w.unnamed) == 0 {
		return nil
	}
	for _, p := range r.Players {
		if p != nil && p.Ticket != "" && !w.unnamed[p.ID].IsZero() {
			tickets = append(tickets, p.Ticket)
		}
	}
	for _, m := range r.Matches {
		if m == nil || m.State != domain.MatchReady {
			continue
		}
		for _, s := range m.Everyone() {
			if _, asks := w.unnamed[s.ID]; asks {
				tickets = append(tickets, s.Ticket)
			}
		}
	}
	return tickets
}

// earlier returns the ticket that has a request's id, or else the one that an unnamed request repeats, or nil.
func (l *ledger) earlier(id string, u *Unnamed, now time.Time) *store.Ticket {
	if named := l.tickets[id]; named != nil || u == nil {
		return named
	}
	if latest := l.repeatable(u.Player, now); latest != nil && u.SameBody(latest) {
		return latest
	}
	return nil
}

// repeatable returns a player's live ticket, or else the one that has just put them in an unfinished match, or nil.
func (l *ledger) repeatable(player string, now time.Time) *store.Ticket {
	p := l.players[player].Player
	if p == nil {
		return nil
	}
	if p.Ticket != "" {
		return l.tickets[p.Ticket]
	}
	m := l.matches[p.Match]
	t := l.tickets[ticketIn(m, player)]
	if t == nil || now.Sub(t.EndedAt) > repeatsFor {
		return nil
	}
	// A party that has left its match altogether is asking for another.
	if !slices.ContainsFunc(t.Players, func(p domain.Player) bool { return playsIn(m, p.ID) }) {
		return nil
	}
	return t
}

// ticketIn names the ticket that brought a player into a match, which may be nil. It is empty if none did.
func ticketIn(m *store.Match, player string) string {
	if m == nil {
		return ""
	}
	for _, s := range m.Everyone() {
		if s.ID == player {
			return s.Ticket
		}
	}
	return ""
}
