package roster

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// leastProtection is where a fading protection ends.
const leastProtection = 0.1

// A ledger is the records that a group touches, and the batch that it makes of them.
type ledger struct {
	accounts map[string]*account
	tickets  map[string]*store.Ticket // under the applicants' ids
	batch    store.Batch
}

type account struct {
	id      string
	player  *store.Player // nil if there is none
	ratings *store.Ratings
	revised bool
}

// openLedger reads players before tickets. A twin of a request that commits in
// between is then seen as the same ticket, and not as a busy player.
func openLedger(ctx context.Context, from store.Store, group []*Change) (*ledger, error) {
	players, rated, ids, changes := wanted(group)
	records, err := from.Players(ctx, players...)
	if err != nil {
		return nil, err
	}
	l := &ledger{accounts: make(map[string]*account, len(players)), tickets: make(map[string]*store.Ticket, len(ids))}
	l.batch.Changes, l.batch.Players = make([]store.Change, 0, changes), make([]*store.Player, 0, len(players))
	accounts := make([]account, len(players))
	for i, id := range players {
		accounts[i], l.accounts[id] = account{id: id, player: records[i]}, &accounts[i]
	}
	ratings, err := from.Ratings(ctx, rated...)
	if err != nil {
		return nil, err
	}
	for i, id := range rated {
		l.accounts[id].ratings = ratings[i]
	}
	tickets, err := from.Tickets(ctx, ids...)
	for _, t := range tickets {
		if t != nil {
			l.tickets[t.ID] = t
		}
	}
	return l, err
}

// wanted lists the players that a group touches, those whose rating it needs, and its new tickets.
func wanted(group []*Change) (players, rated, tickets []string, changes int) {
	for _, c := range group {
		more := len(c.Updates) + len(c.Admit)
		changes, players, tickets = changes+more, slices.Grow(players, more+more/4), slices.Grow(tickets, len(c.Admit))
		for _, u := range c.Updates {
			if u.Ticket != nil && u.Ticket.State.Final() {
				for _, p := range u.Ticket.Players {
					players = append(players, p.ID)
				}
			}
		}
		for _, a := range c.Admit {
			tickets = append(tickets, a.ID)
			for _, p := range a.Players {
				if players = append(players, p.ID); p.MMR == nil || c.Queue.Rating == domain.RatingOpenSkill {
					rated = append(rated, p.ID)
				}
			}
		}
	}
	return players, rated, tickets, changes
}

// revise returns a player's record for changing.
func (l *ledger) revise(a *account, now time.Time) *store.Player {
	if !a.revised {
		a.player, a.revised = store.Revise(a.player, a.id, now), true
		l.batch.Players = append(l.batch.Players, a.player)
	}
	return a.player
}

func (l *ledger) apply(c *Change) {
	l.batch.Fences = append(l.batch.Fences, c.Fence)
	if c.At.After(l.batch.At) {
		l.batch.At = c.At
	}
	l.batch.Changes = append(l.batch.Changes, c.Updates...)
	for _, u := range c.Updates {
		if u.Ticket != nil && u.Ticket.State.Final() {
			for _, p := range u.Ticket.Players {
				l.revise(l.accounts[p.ID], c.At).Ticket = ""
			}
		} else if u.Match != nil && u.Match.State == domain.MatchReady {
			l.seat(u.Match, c)
		}
	}
	for _, id := range c.Penalise {
		penalise(l.revise(l.accounts[id], c.At), c.Queue.Cooldown, c.At)
	}
	c.Verdicts = make([]Verdict, len(c.Admit))
	for i, a := range c.Admit {
		c.Verdicts[i] = l.admit(a, c)
	}
}

// seat notes each player's match, and protects those who are off their role in it.
func (l *ledger) seat(m *store.Match, c *Change) {
	for _, team := range m.Teams {
		for i := range team.Players {
			seat := &team.Players[i]
			p := l.revise(l.accounts[seat.ID], c.At)
			if p.Match = m.ID; seat.Role == "" {
				continue
			}
			if p.Protection *= c.Queue.Protection.Keep; p.Protection < leastProtection {
				p.Protection = 0
			}
			switch seat.Fit {
			case domain.FitSecondary:
				p.Protection += c.Queue.Protection.Secondary
			case domain.FitAutofill:
				p.Protection += c.Queue.Protection.Autofill
			}
		}
	}
}

func penalise(p *store.Player, rules domain.CooldownRules, now time.Time) {
	if now.Sub(p.PenalisedUntil) > rules.Forget {
		p.Offences = 0
	}
	growth := min(math.Pow(rules.Growth, float64(p.Offences)), math.MaxInt64)
	p.Offences, p.PenalisedUntil = p.Offences+1, now.Add(time.Duration(min(float64(rules.First)*growth, float64(rules.Max))))
}
