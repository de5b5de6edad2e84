package rater

import (
	"slices"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func init() {
	call.Register[*SetRatings]("set_ratings")
	call.Register[*DropRatings]("drop_ratings")
	call.Register[*Erase]("erase")
}

// SetRatings replaces ratings in one pool. One with no games keeps the stored count.
type SetRatings struct {
	call.Returns[call.Done]
	Pool    string                `json:"pool"`
	Ratings []domain.PlayerRating `json:"ratings"`
}

func (m *SetRatings) needs() (matches, players []string) {
	for _, r := range m.Ratings {
		players = append(players, r.ID)
	}
	return nil, players
}

func (m *SetRatings) serve(l *ledger) (call.Reply, error) {
	q := judge(l.rules, m.Pool, "")
	for _, r := range m.Ratings {
		a := l.accounts[r.ID]
		before, known := store.RatingOf(a.player, a.ratings, m.Pool)
		if !known {
			before.MMR = r.MMR
		}
		if r.Games == 0 {
			r.Games = before.Games
		}
		l.rate(a, q, r.Rating, domain.RatingChange{Player: r.ID, Pool: m.Pool, At: l.batch.At, Before: before.MMR, After: r.MMR})
	}
	return call.Done{}, nil
}

// DropRatings takes some players out of a pool, with their history and their start there.
type DropRatings struct {
	call.Returns[call.Done]
	Pool    string   `json:"pool"`
	Players []string `json:"players"`
}

func (*DropRatings) erases() {}

func (m *DropRatings) needs() (matches, players []string) { return nil, m.Players }

func (m *DropRatings) serve(l *ledger) (call.Reply, error) {
	inPool := func(s store.Start) bool { return store.PoolKey(s.Pool) == store.PoolKey(m.Pool) }
	for _, id := range m.Players {
		a := l.accounts[id]
		if a.ratings.In(m.Pool) != nil {
			l.batch.Erasures = append(l.batch.Erasures, store.Erasure{Player: id, Pool: m.Pool})
		}
		if a.player != nil && slices.ContainsFunc(a.player.Starts, inPool) {
			p := l.revise(a)
			p.Starts = slices.DeleteFunc(slices.Clone(p.Starts), inPool)
		}
	}
	return call.Done{}, nil
}

// Erase forgets all of a player but their claim on a ticket that they have queued since.
type Erase struct {
	call.Returns[call.Done]
	Player string `json:"player"`
	// Met has the players whose records may name this one.
	Met []string `json:"met,omitempty"`
}

func (*Erase) erases() {}

func (m *Erase) needs() (matches, players []string) { return nil, append([]string{m.Player}, m.Met...) }

func (m *Erase) serve(l *ledger) (call.Reply, error) {
	p := l.revise(l.accounts[m.Player])
	*p = store.Player{ID: p.ID, Version: p.Version, Replaces: p.Replaces, Seen: p.Seen, Ticket: p.Ticket}
	l.batch.Erasures = append(l.batch.Erasures, store.Erasure{Player: m.Player})
	for _, id := range m.Met {
		if a := l.accounts[id]; a.player != nil && slices.Contains(a.player.Met(), m.Player) {
			l.revise(a).Forget(m.Player)
		}
	}
	return call.Done{}, nil
}
